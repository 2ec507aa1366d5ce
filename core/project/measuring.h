#pragma once

#include "core/project/contact_edits.h"
#include "core/project/results.h"
#include "core/quality/intent.h"
#include "core/quality/skin.h"

// How the pipeline puts a result before core/quality.
namespace understudy {

/// Copied rotations, timed and placed as the result is, and their figures.
struct Baseline {
    TakePtr take;
    FrameOrigins origins;
    std::optional<Skin> skin;
    Quality quality;
};

/// `edited` is the character of `body`, but edits may have changed its rig.
std::optional<Skin> skinOf(const Take& edited, const Loaded& body);

/// One for each frame of the take. Empty for a performer with no skin.
std::vector<Intent> intentsOf(const Loaded& source, const Progress& progress);

/// Its take is null for a character that has no skin.
Baseline measureBaseline(const Loaded& target, const Clip& copied, const EditScript& placing,
                         std::span<const Intent> intents, const Progress& progress);

/// Measures `output` as it is after its edits. Empty when they have left it no humanoid.
std::optional<QualityReport> measureResult(const Result& output, const Clip& copied, const Baseline& baseline,
                                           std::span<const Intent> intents, const Progress& progress);

/// Empty when the edits leave every frame where it was.
FrameOrigins originsOf(const Result& output);

} // namespace understudy
