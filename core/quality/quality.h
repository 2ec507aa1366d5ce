#pragma once

#include "core/quality/intent.h"
#include "core/quality/report.h"
#include "core/quality/skin.h"

namespace understudy {

/// Measures `clip`, which has a frame for each intent, on its character's skin. It leaves out Measure::Unreached, which
/// only the solver knows, Measure::Snap, the departures of gesture.h, and those of company.h. `copied`, if there is
/// one, is the same take by copied rotations, which shows how far an arm has already given way to the body.
Quality measureQuality(const Skin& skin, const Clip& clip, std::span<const Intent> intents,
                       const Progress& progress = {}, const Clip* copied = nullptr);

/// Measure::Snap in each frame. `copied` is the same take by copied rotations, with the same frames and joints.
std::vector<Reading> readSnaps(const Skin& skin, const Clip& clip, const Clip& copied);

} // namespace understudy
