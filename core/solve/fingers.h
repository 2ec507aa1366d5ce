#pragma once

#include "core/solve/actor.h"
#include "core/solve/scenery.h"
#include "core/solve/solved_frames.h"

namespace understudy {

/// Changes the fingers in each actor's result, once the bodies are solved. A take with finger motion keeps its pinches
/// and stays out of the skin; one with none gets relaxed or gripping fingers.
void solveFingers(std::span<Actor* const> actors, const Scenery& scenery, const SolvedFrames& samples);

} // namespace understudy
