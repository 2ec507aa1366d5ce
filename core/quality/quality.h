#pragma once

#include "core/quality/intent.h"
#include "core/quality/report.h"
#include "core/quality/skin.h"

namespace understudy {

/// Measures `clip`, which has a frame for each intent, on its character's skin. It leaves out Measure::Unreached, which
/// only the solver knows, Measure::Snap, and those of company.h.
Quality measureQuality(const Skin& skin, const Clip& clip, std::span<const Intent> intents,
                       const Progress& progress = {});

/// Measure::Snap in each frame. `copied` is the same take by copied rotations, with the same frames and joints.
std::vector<Reading> readSnaps(const Skin& skin, const Clip& clip, const Clip& copied);

} // namespace understudy
