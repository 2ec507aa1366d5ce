#pragma once

#include "core/quality/intent.h"
#include "core/quality/report.h"
#include "core/quality/skin.h"

// Measures of whether the performer's gesture survives.
namespace understudy {

/// How the hands of a performer are together, in `frame` of `motion`, which `posed` shows.
Hands readHands(const PosedSkin& posed, const Clip& motion, int frame);

/// Metres on a body 175 cm tall; 0 for one that lacks a hand.
float wristsApart(const Skin& skin, LocalPoseView pose);

/// Measure::HandSides and Measure::GripGap, where the performer's hands are together.
Reading readHandSides(const PosedSkin& posed, const Intent& intent);
Reading readGripGap(const PosedSkin& posed, const Intent& intent);

/// The measures that say how far a clip departs from copied rotations.
inline constexpr std::array departures{Measure::Posture, Measure::Gaze, Measure::GripHeight};

/// One of those in each frame. `copied` has the frames and joints of `clip`.
std::vector<Reading> readDeparture(Measure measure, const Character& character, const Clip& clip, const Clip& copied,
                                   std::span<const Intent> intents);

} // namespace understudy
