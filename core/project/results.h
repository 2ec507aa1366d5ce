#pragma once

#include "core/edit/edit_list.h"
#include "core/quality/report.h"
#include "core/retarget/shot.h"

// What the pipeline works out from a project. None of it changes once made, so an equal pointer is an equal value.
namespace understudy {

/// A take or a character, read and understood.
struct Loaded {
    std::shared_ptr<const Take> take;           ///< Null when `error` is set.
    std::shared_ptr<const BodySurface> surface; ///< With the user's edits. Null for a body that can have none.
    /// That of its ProperBody, which a retarget uses. A part of a body has this alone.
    std::shared_ptr<const BodySurface> properSurface;
    std::vector<std::string> clipNames; ///< The file's animations.
    bool positionsAlone = false;        ///< The file holds points, whether or not a body was found in them.
    Diagnostics diagnostics;
    std::optional<Error> error;
    std::optional<Error> surfaceError;  ///< The take can still be shown, but not exported.
    int people = 1;                     ///< In the file, where one of them was chosen.
    std::vector<std::string> meshNames; ///< With those that are hidden.
};
using LoadedPtr = std::shared_ptr<const Loaded>;

/// A PartTake, loaded.
struct PartSource {
    LoadedPtr source;
    BodyRegions drive;

    bool operator==(const PartSource&) const = default;
};

/// What moves which regions of a character: the clip's take, and then each of `parts` over it.
struct Driving {
    BodyRegions drive;
    std::vector<PartSource> parts;

    bool operator==(const Driving&) const = default;
};

/// A clip's take, edited, then on one character or on its own skeleton, and then edited again.
struct Result {
    /// The take as the retarget got it: after ClipRecipe::sourceEdits.
    LoadedPtr source;
    Driving driving;
    /// Before the edits, in the frames of `source`. Null without a character, or when retargeting failed.
    std::shared_ptr<const RetargetResult> retargeted;
    /// After the edits, or after those before `failedEdit`. Null when retargeting failed.
    std::shared_ptr<const Take> take;
    std::vector<FrameMark> marks;
    Diagnostics diagnostics;
    std::optional<Error> error;
    std::optional<std::size_t> failedEdit;       ///< The entry of ClipRecipe::edits that `error` is about.
    std::optional<std::size_t> failedSourceEdit; ///< Or that of ClipRecipe::sourceEdits.
};
using ResultPtr = std::shared_ptr<const Result>;

/// What to work out beside the motion. Each costs time.
struct Extras {
    bool quality = false;
    bool contacts = false;
    bool ghost = false;

    bool operator==(const Extras&) const = default;
};

/// The extras of a result, each for the frames of its take.
struct Analysis {
    std::shared_ptr<const Clip> ghost; ///< Copied rotations on the skeleton of the result's take, or null.
    ContactTrack contacts;
    std::vector<int> origins; ///< The retarget's frames, as a FrameMap has them. They come with the contacts.
    std::optional<QualityReport> quality; ///< When both bodies have a mesh or a surface.
};

/// What a list of clips says of each.
struct ClipSummary {
    std::string readName; ///< Of its animation.
    int frames = 0;
    double seconds = 0; ///< Of a loop, its whole cycle.
    bool loops = false; ///< Open or closed.
    std::optional<Error> error;
    std::optional<QualityReport> quality;
};

} // namespace understudy
