#pragma once

#include "core/rig/character.h"

namespace understudy {

/// The skin of the hand joint and of all below it, in reference space. With no finger roles it moves as one piece,
/// spread or curled as it was modelled. Empty when there is no mesh.
std::vector<Vec3> rigidHandSkin(const Character& character, Side side);

/// The centre of a ball that fills the part of `skin` that reaches furthest along `direction`, which has length 1.
/// `skin` is not empty.
Vec3 outermostBall(std::span<const Vec3> skin, const Vec3& direction, float radius);

} // namespace understudy
