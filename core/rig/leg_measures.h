#pragma once

#include "core/rig/legs.h"
#include "core/rig/rig_outline.h"

namespace understudy {

/// With the toes, the sole and the length that follow from its joints.
Leg measuredLeg(const RigOutline& outline, Leg leg, const Vec3& forward);

/// Completes a body of which the legs' joints and sides are known, and perhaps the spine, the neck and the tail.
/// Empty when its legs hang from different roots.
std::optional<LeggedBody> measureBody(const Skeleton& skeleton, const RigOutline& outline, LeggedBody body);

} // namespace understudy
