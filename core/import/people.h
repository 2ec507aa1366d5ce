#pragma once

#include "core/rig/asset.h"

// Files that hold several people.
namespace understudy {

/// The topmost joint of each person in the asset, in the file's order. Empty unless there are several, each a whole
/// humanoid that moves apart from the others.
std::vector<JointIndex> peopleIn(const Asset& asset);

/// The joints from `top` down, with their motion and skin, where they were in the world.
Asset personAt(const Asset& asset, JointIndex top);

} // namespace understudy
