#pragma once

#include "core/anim/terrain.h"
#include "core/base/diagnostics.h"
#include "core/locomotion/body_motion.h"

namespace understudy {

/// Makes a body walk, with no take. Any thread may use it.
class Walker {
public:
    /// `speed` is in metres a second, and chooses the gait. The body outlives this.
    Walker(const WalkingBody& body, float speed);
    Walker(const Walker&) = delete;
    Walker& operator=(const Walker&) = delete;

    const Gait& gait() const { return gait_; }
    /// A frame for each of the track's, starting `phase` of the way through a cycle. `scene` may be null.
    Clip along(const Track& track, float phase, const Terrain* scene, Diagnostics& diagnostics) const;

private:
    const WalkingBody& body_;
    Gait gait_;
    BodyMotion bodyMotion_;
    LocalPose standing_; ///< With relaxed fingers.
};

} // namespace understudy
