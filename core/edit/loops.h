#pragma once

#include "core/rig/character.h"

// A loop comes in two forms. An open one (Clip::loops) stops a frame short of its start, as a player that steps
// through frames wants it. A closed one ends on its first pose, as a player that blends between timed keys wants it.
namespace understudy {

/// True for a closed loop: the last frame is the first again, but for travel over the ground.
bool endsAsItStarts(const Character& character, const Clip& clip);

/// The frame after an open loop's last: its first, moved on by the cycle's travel.
LocalPose closingPose(const Character& character, const Clip& clip);

/// The closed form of an open loop, with `closing` as one more frame.
Clip closedWith(const Clip& open, LocalPoseView closing);

} // namespace understudy
