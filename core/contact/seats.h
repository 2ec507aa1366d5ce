#pragma once

#include "core/rig/rig.h"

namespace understudy {

/// The stretches in which a two-legged body sits on something above the floor: its hips are still, and lower and
/// further behind its feet than it could hold them without a seat.
std::vector<FrameRange> detectSeats(const Character& character, const Rig& rig, const Clip& clip);

} // namespace understudy
