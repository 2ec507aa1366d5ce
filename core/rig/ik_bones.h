#pragma once

#include "core/rig/character.h"

namespace understudy {

/// Keeps the bones that an engine's IK reads, such as Unreal's ik_foot_l and ik_hand_gun, on the hands, feet, elbows
/// and knees that they stand for. They hang outside the limbs, so nothing else would move them.
void moveIkBones(const Character& character, Clip& clip);

} // namespace understudy
