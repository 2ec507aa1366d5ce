#pragma once

#include "core/anim/clip.h"
#include "core/base/progress.h"
#include "core/quality/skin_part.h"

#include <bitset>

namespace understudy {

class Skin;

using SkinParts = std::bitset<enumCount<SkinPart>>;

enum class Hands : std::uint8_t {
    Apart,
    Grip, ///< Together, as on one handle.
    PalmOnPalm
};

/// What the performer does in one frame, and so what the character should.
struct Intent {
    EnumArray<Side, SkinParts> touched; ///< The parts on which each hand rests: several, where they meet.
    EnumArray<Side, bool> standing;     ///< The foot bears weight, even if it slides in the take.
    EnumArray<Side, bool> onFloor;      ///< And it does so on the floor itself.
    Hands hands = Hands::Apart;
    float wristsApart = 0; ///< Metres, on a body 175 cm tall.
};

/// One for each frame, read from the performer's own skin and not from what the solver found.
std::vector<Intent> readIntents(const Skin& performer, const Clip& motion, const Progress& progress = {});

Intent mirrored(const Intent& intent);

} // namespace understudy
