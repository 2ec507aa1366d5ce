#pragma once

#include "core/trace/footage.h"
#include "core/vision/quad.h"

namespace understudy::vision {

/// What is kept of a marker from frame to frame, whatever its kind.
class Follower {
public:
    const Marker& marker() const { return marker_; }
    bool everSeen() const { return !marker_.sightings.empty(); }
    /// Where it was last seen.
    const Quad& outline() const { return outline_; }
    /// 0 when it was seen in this frame.
    int framesSinceSeen(int frame) const { return frame - marker_.sightings.back().frame; }
    /// True once it has gone further than its own size.
    bool hasMoved() const { return travel_ > sizeOf(outline_); }
    /// Greater for one that is large and clear, is often seen, and above all moves.
    float prominence() const;

protected:
    /// Pixels by which it will have moved from outline(), at this frame.
    Vec2 expectedShift(int frame) const;
    void record(Sighting sighting, const Quad& outline);

    Marker marker_;

private:
    Quad outline_{};
    Quad milestone_{}; ///< Travel is counted in steps from here, so that jitter adds none.
    Vec2 velocity_ = Vec2::Zero();
    float travel_ = 0;
    float sizeSum_ = 0;
};

} // namespace understudy::vision
