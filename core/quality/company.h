#pragma once

#include "core/base/progress.h"
#include "core/quality/intent.h"
#include "core/quality/report.h"

// Measures between one figure and the other performers, the props and the scene of its clip.
namespace understudy {

/// One of those. All clips of a list have the same frames, but the scene's, which is empty.
struct Mover {
    const Skin* skin = nullptr;
    const Clip* clip = nullptr;
};

/// A part of the first figure of a list that rests on another of the list.
struct Hold {
    SkinPart part = SkinPart::Trunk;
    std::size_t other = 0;
    SkinParts touched; ///< The other's.
};

/// Those of each frame in which the skin is measured, by frame.
using HoldTrack = std::vector<std::vector<Hold>>;

/// What the first of `performed` rests on: hands on anything, its trunk on another's, and its feet and seat on the
/// scene.
HoldTrack readHolds(std::span<const Mover> performed, const Progress& progress = {});

/// Gives `quality` the Measure::HoldError and Measure::OtherOverlap of the first of `cast`, which plays that list.
void measureCompany(std::span<const Mover> cast, const HoldTrack& holds, Quality& quality,
                    const Progress& progress = {});

} // namespace understudy
