#pragma once

#include "core/contact/plants.h"
#include "core/locomotion/paws.h"
#include "core/locomotion/track.h"

// Keeping a take's paws planted when its body is carried another way than it went.
namespace understudy {

/// How a take's paws meet the ground.
struct Footing {
    std::vector<std::vector<PlantedPivots>> plants; ///< For each leg and frame: its heel and its ball.
    Vec2 treadmill = Vec2::Zero(); ///< Metres a second at which a take that stays in place seems to travel.
};

/// `bodySpeed` is the take's own over the ground, in metres a second.
Footing findFooting(const WalkingBody& body, Clip clip, float bodySpeed);

/// Holds each paw still while it bears weight, and gives back the difference while it is in the air. `plants` are for
/// each leg and each frame of `clip`, and `turns` are the radians by which each frame was turned from the take's own.
void replant(const WalkingBody& body, const std::vector<std::vector<PlantedPivots>>& plants,
             const std::vector<float>& turns, Clip& clip);

} // namespace understudy
