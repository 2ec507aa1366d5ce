#pragma once

#include "core/contact/contact.h"

#include <vector>

namespace understudy {

/// What the contacts method does after copying rotations.
enum class Stage : std::uint8_t {
    Touches,     ///< Hands, elbows, feet and knees keep their place by the body.
    HandToHand,  ///< Claps and two-handed grips.
    Orientation, ///< Palms and soles keep their angle to what they touch.
    PushOut,     ///< Arms leave the character's own body.
    FootPlants,  ///< Planted heels and toes stay put.
    Floor,       ///< The body meets the floor and stays above it.
    Smoothing,   ///< The corrections, never the motion, are smoothed over time.
    Fingers,     ///< Fingers relax, grip, pinch and lie on the skin.
    Count
};

/// "touches", "hand-to-hand", "orientation", "push-out", "foot-plants", "floor", "smoothing", "fingers".
std::string_view stageName(Stage stage);

struct StageSetting {
    bool enabled = true;
    float strength = 1; ///< 0 to 1.

    float effect() const { return enabled ? strength : 0; }
    bool operator==(const StageSetting&) const = default;
};

/// What the user has chosen for one actor.
struct SolveSettings {
    EnumArray<Stage, StageSetting> stages;
    EnumArray<Limb, bool> limbs{{true, true, true, true}}; ///< The limbs that may move.
    std::vector<ContactCorrection> corrections;            ///< Later ones overrule earlier ones.
};

} // namespace understudy
