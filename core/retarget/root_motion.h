#pragma once

#include "core/rig/character.h"

namespace understudy {

/// Takes a point p of the performer's world to placement * (p * scale) + stands[frame] in the character's.
struct WorldMap {
    Transform placement;
    float scale = 1;
    float riseScale = 1;      ///< In place of `scale`, for changes of the ground's height.
    std::vector<Vec3> stands; ///< Empty for a character that is alone.
};

/// Where the take travels by a root bone and the target has one, slides the target's along the path of the source's.
/// No other joint moves in the world.
void carryRootMotion(const Character& source, const Clip& motion, const Character& target, const WorldMap& map,
                     Clip& result);

} // namespace understudy
