#pragma once

#include "core/rig/rig.h"

namespace understudy {

/// Which of a limb's two pivots stand still on the ground in a frame.
using PlantedPivots = std::array<bool, 2>;

struct Plants {
    std::vector<std::vector<PlantedPivots>> limbs; ///< For each limb of the rig, and each frame.
    std::vector<std::vector<Vec3>> paths;          ///< Of each limb's first pivot.
    /// Metres a second at which the ground slides by under a clip that walks or runs in place; otherwise zero.
    Vec3 groundVelocity = Vec3::Zero();
};

/// Finds the stances of feet, also where they slide in the take or stand on a step, and of palms on the floor, a
/// rail or a wall.
Plants detectPlants(const Character& character, const Rig& rig, const Clip& clip);

/// Where each limb's two pivots are in each frame.
std::vector<std::array<std::vector<Vec3>, 2>> pivotPaths(const Character& character, std::span<const LimbChain> limbs,
                                                         const Clip& clip);

} // namespace understudy
