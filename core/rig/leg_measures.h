#pragma once

#include "core/rig/legs.h"
#include "core/rig/rig_outline.h"

namespace understudy {

/// With the toes, the sole and the length that follow from its joints.
Leg measuredLeg(const RigOutline& outline, Leg leg, const Vec3& forward);

/// measureLegs(), on an outline that is at hand.
std::optional<LeggedBody> measureBody(const Skeleton& skeleton, const RigOutline& outline, LeggedBody body);

} // namespace understudy
