#pragma once

#include "core/locomotion/track.h"

namespace understudy {

/// Points on the floor, in metres. It is closed when the last is the first again.
using Polyline = std::vector<Vec2>;

bool isClosed(const Polyline& line);

/// A centripetal Catmull-Rom spline through the points, which has no loops or cusps of its own.
Polyline curveThrough(const Polyline& points);

/// A polyline as a body of some size can walk it: with its noise removed and its corners rounded.
class Path {
public:
    /// Corners are rounded over about `turnRadius` metres. Throws Error for a line that has no length.
    Path(const Polyline& line, float turnRadius);

    bool closed() const { return samples_.loops; }
    /// Metres. A turn that is tighter than the radius counts as long as one of that radius, so that a body slows for
    /// it.
    double length() const { return distances_.back(); }
    /// Beyond its ends it goes round again, or else straight on.
    Stance at(double distance) const;
    /// The whole path at a steady speed, in metres a second. Throws Error for more frames than a clip can have.
    Track trackAt(double speed, double frameTime) const;

private:
    Track samples_;
    std::vector<double> distances_; ///< To each sample; of a closed path, also to the first again.
};

} // namespace understudy
