#pragma once

#include "core/rig/character.h"

namespace understudy {

/// The joints at which a foot's toes bend together: the one that has the role, and those of any separate toes beside
/// it. Empty for a foot with no toes.
std::vector<JointIndex> toeJoints(const Character& character, Side side);

} // namespace understudy
