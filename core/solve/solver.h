#pragma once

#include "core/base/progress.h"
#include "core/solve/actor.h"
#include "core/solve/scenery.h"
#include "core/solve/solved_frames.h"

namespace understudy {

/// Fills each actor's result and each prop's track. They share one world, and their takes have the same frames.
/// `period` is that of a loop that has been unrolled, or 0.
/// Returns the frames that it solved.
SolvedFrames solveContacts(std::span<Actor* const> actors, Scenery& scenery, int period, const Progress& progress);

} // namespace understudy
