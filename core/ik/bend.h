#pragma once

#include "core/ik/two_bone.h"
#include "core/math/rotation.h"
#include "core/math/wide_transform.h"

// The bend of an elbow or a knee, between its upper bone and its lower. They are plain vectors or wide ones.

namespace understudy {

/// The unit axis about which the limb bends now: across its own plane, or `hinge` when it is nearly straight.
template <class Vector>
Vector bendAxis(const Vector& upper, const Vector& lower, const Vector& hinge) {
    using Real = decltype(upper.norm());
    using std::max;
    // Near straight, and past it, the limb's own plane is noise or back to front, so the hinge takes over.
    const Vector along = directionOr(upper, Vector(0, 1, 0));
    const Vector normal = along.cross(directionOr(lower, along));
    Vector anatomical = across(hinge, along);
    if (anyLane(anatomical.squaredNorm() <= 1e-16F))
        anatomical = directionOr(anatomical, along.unitOrthogonal());
    anatomical = anatomical.normalized();
    const Real doubt = 1 - smoothStep(0.15F, 0.45F, normal.norm());
    const Real backward = max(-normal.dot(anatomical), Real(0));
    return directionOr(Vector(normal + anatomical * (doubt * (0.15F + backward) + 1e-4F)), anatomical);
}

/// Radians from straight about that axis; negative when it is overstretched.
template <class Vector>
auto bendAngle(const Vector& upper, const Vector& lower, const Vector& axis) {
    using std::atan2;
    const Vector inPlane = across(lower, axis);
    return atan2(upper.cross(inPlane).dot(axis), upper.dot(inPlane));
}

/// The upper and the lower turn of solveTwoBone(), for a goal that is `wanted` from the root.
template <class Vector, class Real = decltype(Vector().norm())>
std::array<QuatOf<Real>, 2> twoBoneTurns(const Vector& upper, const Vector& lower, const Vector& hinge,
                                         const Vector& wanted, const TwoBoneLimits& limits = {}) {
    using std::abs, std::acos, std::clamp, std::exp, std::max, std::min, std::sqrt;
    constexpr float shortest = 1e-6F;
    const Real a = max(upper.norm(), Real(shortest));
    const Real b = max(lower.norm(), Real(shortest));
    const Real present = (upper + lower).norm();
    const Real easeFrom = max(present, (a + b) * (1 - limits.softness));
    const Real room = max(a + b - easeFrom, Real(1e-7F));
    Real reach = wanted.norm();
    if (anyLane(reach > easeFrom))
        reach = where(reach > easeFrom, easeFrom + room * (1 - exp((easeFrom - reach) / room)), reach);
    reach = max(reach, min(present, sqrt(a * a + b * b + 2 * a * b * std::cos(limits.maxBend))));

    const Vector axis = bendAxis(upper, lower, hinge);
    const Real bendNow = bendAngle(upper, lower, axis);
    // Turning the lower bone about `axis` leaves its part along that axis alone.
    const Real cosine = (reach * reach - a * a - b * b) / (2 * a * max(across(lower, axis).norm(), Real(shortest)));
    Real bend = acos(clamp(cosine, Real(-1), Real(1)));
    // An overstretched joint passes through straight as it is bent further.
    bend = where(bendNow < 0, bendNow + abs(bend + bendNow) - 2 * bendNow * smoothStep(0, 0.5F, bend + bendNow), bend);
    const QuatOf<Real> bending = rotationAbout(axis, where(min(a, b) > shortest, bend - bendNow, Real(0)));
    const QuatOf<Real> aim = rotationBetween(Vector(upper + bending * lower), wanted);
    return {aim, aim * bending};
}

} // namespace understudy
