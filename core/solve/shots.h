#pragma once

#include "core/rig/body_plan.h"

namespace understudy {

/// Marks each frame to which the performer leaps, as after a leading T-pose. `cuts` has one entry for each frame.
void markCuts(const Character& performer, const BodyPlan& plan, const Clip& motion, std::vector<bool>& cuts);

/// The frames between those cuts.
std::vector<FrameRange> shotsBetween(const std::vector<bool>& cuts);

} // namespace understudy
