#pragma once

#include "core/math/transform.h"

namespace understudy {

/// The three joints of a limb, in one space.
struct LimbPoints {
    Vec3 root;
    Vec3 middle;
    Vec3 end;
};

/// The unit axis about which the limb bends now: across its own plane, or `hinge` when it is nearly straight.
Vec3 bendAxis(const LimbPoints& limb, const Vec3& hinge);

/// Turns to put in front of the two bones' rotations, in the space of the points.
struct TwoBoneTurns {
    Quat upper = Quat::Identity();
    Quat lower = Quat::Identity();
};

struct TwoBoneLimits {
    float maxBend = radians(155); ///< From straight. A limb that is bent further may stay so.
    /// The share of full reach over which the limb eases into being straight, so that it never snaps. A limb that is
    /// already straighter may stay so.
    float softness = 0.02F;
};

/// Brings the end to `goal`, or as near as the limits let it, with the least turn of the bend plane. `hinge` is the
/// axis about which the lower bone bends, right-handed; it decides only when the limb is nearly straight. A goal at
/// the end's own place changes nothing. A limb overstretched by up to 15 degrees bends forward, and may miss by 2% of
/// its length as it passes through straight; one bent further back stays bent back.
TwoBoneTurns solveTwoBone(const LimbPoints& limb, const Vec3& hinge, const Vec3& goal,
                          const TwoBoneLimits& limits = {});

} // namespace understudy
