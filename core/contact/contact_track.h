#pragma once

#include "core/rig/character.h"

namespace understudy {

/// What touches what in one frame.
struct FrameContacts {
    EnumArray<Side, bool> heel; ///< Planted on the floor.
    EnumArray<Side, bool> toe;
    EnumArray<Side, bool> hand; ///< On the body or the other hand.
};

/// One entry for each frame of a clip.
using ContactTrack = std::vector<FrameContacts>;

/// Heel and toe plants, from the feet's speed and height. Hands are left false, as they need a body surface.
/// All false for a character with no feet.
ContactTrack detectFootPlants(const Character& character, const Clip& clip);

} // namespace understudy
