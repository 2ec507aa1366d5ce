#include "core/ik/two_bone.h"

#include "core/math/rotation.h"

#include <cmath>

namespace understudy {

[[gnu::flatten]] Vec3 bendAxis(const LimbPoints& limb, const Vec3& hinge) {
    // Near straight, and past it, the limb's own plane is noise or back to front, so the hinge takes over.
    const Vec3 along = directionOr(limb.middle - limb.root, Vec3::UnitY());
    const Vec3 normal = along.cross(directionOr(limb.end - limb.middle, along));
    const Vec3 anatomical = directionOr(across(hinge, along), along.unitOrthogonal());
    const float doubt = 1 - smoothStep(0.15F, 0.45F, normal.norm());
    const float backward = std::max(-normal.dot(anatomical), 0.0F);
    return directionOr(normal + anatomical * (doubt * (0.15F + backward) + 1e-4F), anatomical);
}

[[gnu::flatten]] float bendAngle(const LimbPoints& limb, const Vec3& axis) {
    const Vec3 upper = limb.middle - limb.root;
    const Vec3 lower = across(limb.end - limb.middle, axis);
    return std::atan2(upper.cross(lower).dot(axis), upper.dot(lower));
}

TwoBoneTurns solveTwoBone(const LimbPoints& limb, const Vec3& hinge, const Vec3& goal, const TwoBoneLimits& limits) {
    const Vec3 upper = limb.middle - limb.root;
    const Vec3 lower = limb.end - limb.middle;
    const float a = upper.norm();
    const float b = lower.norm();
    const Vec3 wanted = goal - limb.root;
    if (a < 1e-6F || b < 1e-6F) {
        const Quat aim = rotationBetween(upper + lower, wanted);
        return {aim, aim};
    }

    const float present = (upper + lower).norm();
    const float easeFrom = std::max(present, (a + b) * (1 - limits.softness));
    const float room = std::max(a + b - easeFrom, 1e-7F);
    float reach = wanted.norm();
    if (reach > easeFrom)
        reach = easeFrom + room * (1 - std::exp((easeFrom - reach) / room));
    reach = std::max(reach, std::min(present, std::sqrt(a * a + b * b + 2 * a * b * std::cos(limits.maxBend))));

    const Vec3 axis = bendAxis(limb, hinge);
    // Turning the lower bone about `axis` leaves its part along that axis alone.
    const Vec3 inPlane = across(lower, axis);
    const float bendNow = bendAngle(limb, axis);
    const float cosine = (reach * reach - a * a - b * b) / (2 * a * std::max(inPlane.norm(), 1e-6F));
    float bend = std::acos(std::clamp(cosine, -1.0F, 1.0F));
    if (bendNow < 0) // An overstretched joint passes through straight as it is bent further.
        bend = bendNow + std::abs(bend + bendNow) - 2 * bendNow * smoothStep(0, 0.5F, bend + bendNow);
    const Quat bending = rotationAbout(axis, bend - bendNow);
    const Quat aim = rotationBetween(upper + bending * lower, wanted);
    return {aim, aim * bending};
}

} // namespace understudy
