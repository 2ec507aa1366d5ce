#pragma once

#include "core/anim/terrain.h"
#include "core/base/diagnostics.h"
#include "core/locomotion/track.h"
#include "core/locomotion/walking_body.h"

namespace understudy {

/// The ground that a body meets along a track: a scene, and the floor at height 0 where that has nothing.
class GroundTrack {
public:
    /// `scene` may be null; it and the body outlive this. Warns of ground that the body cannot keep to.
    GroundTrack(const WalkingBody& body, const Track& track, const Terrain* scene, Diagnostics& diagnostics);

    bool level() const { return scene_ == nullptr; }
    /// What the body would step on at a place near where it is in that frame.
    GroundPoint at(const Vec2& place, double frame) const;
    /// The slope that the body keeps to, as a motion of its standing pose.
    Transform underBody(int frame) const;
    /// Metres up or down for each metre along the track, with stairs taken as a ramp.
    float steepness(int frame) const { return level() ? 0 : steepness_[frame]; }
    /// The same track, taken more slowly where it is steep.
    Track slowedOnSlopes(const Track& track) const;

private:
    void follow(const Track& track, Diagnostics& diagnostics);
    Vec3 planeUnder(const Stance& stance, int frame) const;

    const WalkingBody& body_;
    const Terrain* scene_;
    bool loops_;
    std::vector<float> heights_; ///< Under the middle of the body.
    std::vector<float> steepness_;
    std::vector<Vec3> planes_; ///< The rise to its left, the height, and the rise ahead.
};

} // namespace understudy
