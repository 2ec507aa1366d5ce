#pragma once

#include "core/solve/terms/plant_hold.h"

namespace understudy {

/// What an animal's paw needs beyond holdPlants(), as its steps are low and a few frames long: it does not swivel
/// while it is planted, and does not scrape the floor between plants.
void holdPaw(const SolvedFrames& solved, std::span<const EndState> states, std::span<const PlantRun> runs,
             const HoldSettings& settings, std::span<EndGoal> goals);

} // namespace understudy
