#pragma once

#include "core/locomotion/walking_body.h"

namespace understudy {

/// Where a paw's joint is to be in one frame.
struct PawGoal {
    Transform world;
    float reach = 0; ///< Metres from it within which the body must bring its hip.
};

/// For each leg, a goal for each frame.
using PawGoals = std::vector<std::vector<PawGoal>>;

/// Lowers the body smoothly wherever a goal would be out of reach, and bends each leg to its goal.
void placePaws(const WalkingBody& body, const PawGoals& goals, Clip& clip);

} // namespace understudy
