#pragma once

#include "core/solve/result.h"

namespace understudy {

/// One part's share in where a palm, elbow, foot or knee goes: a vector from the skin, in the pose's world.
struct Displacement {
    Limb limb = Limb::LeftArm;
    Vec3 fromSkin;
    Vec3 toPoint;
    float weight = 0; ///< 0 to 1.
};

/// The weighted vectors of a posed body, performer or character, for drawing. The body has a surface.
std::vector<Displacement> displacements(const Body& body, const WorldPose& pose);

} // namespace understudy
