#pragma once

#include "core/rig/rig.h"

namespace understudy {

/// Marks each frame to which the performer leaps, as after a leading T-pose. `cuts` has one entry for each frame.
void markCuts(const Character& performer, const Rig& rig, const Clip& motion, std::vector<bool>& cuts);

/// The frames between those cuts.
std::vector<FrameRange> shotsBetween(const std::vector<bool>& cuts);

} // namespace understudy
