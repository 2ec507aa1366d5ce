#pragma once

#include "core/retarget/actor.h"

namespace understudy {

/// Fills each actor's result. They share one world, and their takes have the same frames. `period` is that of a loop
/// that has been unrolled, or 0.
void solveContacts(std::span<Actor* const> actors, int period, const Progress& progress);

} // namespace understudy
