#pragma once

#include "core/project/editing.h"
#include "core/quality/report.h"
#include "core/retarget/shot.h"

// What the pipeline works out from a project. None of it changes once made, so an equal pointer is an equal value.
namespace understudy {

struct Thing;

using TakePtr = std::shared_ptr<const Take>;

/// A take or a character, read and understood.
struct Loaded {
    std::shared_ptr<const Take> take;           ///< Null when `error` is set.
    std::shared_ptr<const BodySurface> surface; ///< With the user's edits. Null for a body that can have none.
    /// That of the body with its stand-ins, which a retarget uses. A part of a body has this alone.
    std::shared_ptr<const BodySurface> wholeSurface;
    std::vector<std::string> clipNames; ///< The file's animations.
    bool positionsAlone = false;        ///< The file holds points, whether or not a body was found in them.
    Diagnostics diagnostics;
    std::optional<Error> error;
    std::optional<Error> surfaceError;  ///< The take can still be shown, but not exported.
    int people = 1;                     ///< In the file, where one of them was chosen.
    std::vector<std::string> meshNames; ///< With those that are hidden.

    const std::optional<Error>& failure() const { return error ? error : surfaceError; }
    /// Passes the diagnostics on, and throws the failure.
    void report(Diagnostics& into) const;
    /// Gives it a surface that fitWholeSurface() made, or null.
    void setSurface(std::shared_ptr<const BodySurface> fitted);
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

/// One performer of a clip: their take, edited, then on a character or on its own skeleton, and then edited again.
/// `loaded`, `source` and `retargeted` are let go unless the pipeline remembers, or the clip is to be analysed.
struct Result {
    LoadedPtr loaded; ///< The take as it was read, with its own frames and place.
    LoadedPtr source; ///< As the retarget got it: lined up, and after the source's edits. Null after a failure.
    LoadedPtr target; ///< Null for a performer with no character.
    Driving driving;
    RetargetSettings settings;         ///< Its corrections are in the frames of `source`.
    std::vector<EditStep> sourceSteps; ///< What each of the source's edits did.
    /// Before the edits, in the frames of `source`. Null without a character, or when retargeting failed.
    /// A pipeline that does not remember leaves its clip empty where `take` has that motion.
    std::shared_ptr<const RetargetResult> retargeted;
    EditScript edits;
    /// After the edits, or after those before `failedEdit`. Null when retargeting failed.
    TakePtr take;
    std::vector<std::shared_ptr<const Thing>> things; ///< What is attached to it.
    /// The take before the layer that a drag would change. Null without one, or unless the pipeline remembers.
    TakePtr settled;
    std::vector<EditStep> steps; ///< What each of those edits did.
    TimeMap time;                ///< From the frames of `take` to those of `source`.
    std::vector<FrameMark> marks;
    Diagnostics diagnostics;
    std::optional<Error> error;
    std::optional<std::size_t> failedEdit;       ///< The entry of ClipRecipe::edits that `error` is about.
    std::optional<std::size_t> failedSourceEdit; ///< Or that of ClipRecipe::sourceEdits.

    /// The performer's character, or their own take when they have none.
    const Loaded& played() const { return target ? *target : *source; }
};
using ResultPtr = std::shared_ptr<const Result>;

/// A take that has the frames of the result's source, played through the result's map of time.
TakePtr timedAs(const TakePtr& take, const Result& result);

/// A prop, as a take of one joint that carries its mesh.
struct PlayedProp {
    TakePtr source; ///< Among the performers, in step with the results.
    TakePtr result; ///< Among the characters; null when retargeting failed.
};

/// What the pipeline makes of a clip. Each list is in the order of the recipe's.
struct MadeClip {
    std::vector<Result> cast;
    std::vector<PlayedProp> props; ///< Empty when any file failed to load.
    TakePtr scene;                 ///< Its mesh on one joint, with no motion; or null.
    std::optional<float> floor;    ///< On which all the characters stand; none where a lone one keeps its own.
    Diagnostics diagnostics;       ///< Of reading the takes, and of lining them up.
    std::optional<Error> error;    ///< The first, wherever else it stands too.

    /// False when edits have moved the results away from where the scene is.
    bool staysInScene() const {
        return std::ranges::none_of(cast.front().edits, [](const CuedEdit& one) { return one.moves != nullptr; });
    }
};
using MadeClipPtr = std::shared_ptr<const MadeClip>;

inline ResultPtr resultOf(const MadeClipPtr& made, std::size_t performer) {
    return {made, &made->cast.at(performer)};
}

/// What to work out beside the motion. Each costs time.
struct Extras {
    bool quality = false;
    bool contacts = false;
    bool ghost = false;
    bool afterOnly = false; ///< Leaves the quality's `before` empty, which saves half of the measuring.

    bool operator==(const Extras&) const = default;
};

/// The extras of a result, each for the frames of its take.
struct Analysis {
    std::shared_ptr<const Clip> ghost; ///< Copied rotations on the skeleton of the result's take, or null.
    ContactTrack contacts;
    std::optional<QualityReport> quality; ///< When both bodies have a mesh or a surface.
};

/// What a list of clips says of each.
struct ClipSummary {
    std::string readName; ///< Of its animation.
    int frames = 0;
    double seconds = 0; ///< Of a loop, its whole cycle.
    bool loops = false; ///< Open or closed.
    std::optional<Error> error;
    std::optional<QualityReport> quality; ///< Its `before` may be empty.
};

} // namespace understudy
