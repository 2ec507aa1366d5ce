#include "core/ik/two_bone.h"

#include "core/ik/bend.h"

namespace understudy {

[[gnu::flatten]] Vec3 bendAxis(const LimbPoints& limb, const Vec3& hinge) {
    return bendAxis<Vec3>(limb.middle - limb.root, limb.end - limb.middle, hinge);
}

TwoBoneTurns solveTwoBone(const LimbPoints& limb, const Vec3& hinge, const Vec3& goal, const TwoBoneLimits& limits) {
    const auto [upper, lower] =
        twoBoneTurns<Vec3>(limb.middle - limb.root, limb.end - limb.middle, hinge, goal - limb.root, limits);
    return {upper, lower};
}

} // namespace understudy
