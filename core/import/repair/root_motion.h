#pragma once

#include "core/rig/character.h"

namespace understudy {

/// Which parts of its translation a take's body lacks. Both are false without two legs, or with a single frame.
struct Pinning {
    bool height = false;
    bool travel = false;
};
Pinning findPinning(const Take& take);

/// For each frame, the shift that gives the body what it lacks: the height that puts its lowest point on `floor`, and
/// the travel that keeps the point that bears it still. In flight it is taken to skim the floor.
std::vector<Vec3> groundingShifts(const Take& take, Pinning pinning, float floor);

/// Moves the body by one shift in each frame.
void shiftBody(const std::vector<Vec3>& shifts, Take& take);

} // namespace understudy
