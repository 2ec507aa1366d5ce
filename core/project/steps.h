#pragma once

#include "core/edit/edit_table.h"
#include "core/project/load.h"
#include "core/project/memo.h"
#include "core/project/pipeline.h"
#include "core/quality/intent.h"

#include <tuple>

// What the pipeline's own sources share: each step's inputs, and the place where its values are kept.
namespace understudy {

/// A step's value, or why there is none.
template <class Value>
struct Attempt {
    std::shared_ptr<const Value> value;
    Diagnostics diagnostics;
    std::optional<Error> error;

    /// Passes the diagnostics on, and throws the error.
    void report(Diagnostics& into) const {
        into.append(diagnostics);
        if (error)
            throw Error(*error);
    }
};

/// `make` takes the diagnostics, and returns a Value or an optional one.
template <class Value, class Make>
Attempt<Value> attempt(Make make) {
    Attempt<Value> outcome;
    try {
        if (std::optional<Value> value = make(outcome.diagnostics))
            outcome.value = std::make_shared<Value>(std::move(*value));
    } catch (const Error& error) {
        outcome.error = error;
    }
    return outcome;
}

/// The value itself when nobody else has it, and otherwise a copy. Every step makes its value as a mutable object.
template <class Value>
Value usedUp(std::shared_ptr<const Value>&& given) {
    const std::shared_ptr<Value> value = std::const_pointer_cast<Value>(std::exchange(given, nullptr));
    if (value.use_count() == 1)
        return std::move(*value);
    return *value;
}

/// `make()`, by way of `steps` unless that is null.
template <class Steps, class Key, class Value, class Make>
std::shared_ptr<const Value> remembered(Steps* steps, Memo<Key, Value> Steps::*memo, std::type_identity_t<Key> key,
                                        int revision, Make make) {
    if (steps != nullptr)
        return (steps->*memo).get(key, revision, make);
    key = Key(); // It shares the inputs, which `make` may want to use up.
    return std::make_shared<Value>(make());
}

using TakePtr = std::shared_ptr<const Take>;
using SurfacePtr = std::shared_ptr<const BodySurface>;
using ContentsPtr = std::shared_ptr<const FileContents>;
using RetargetKey = std::tuple<TakePtr, SurfacePtr, TakePtr, SurfacePtr, RetargetSettings, Driving>;

/// A take after a list of edits, or after those before the one that failed.
struct Edited {
    TakePtr take;
    std::vector<FrameMark> marks;
    Diagnostics diagnostics;
    std::optional<Error> error;
    std::optional<std::size_t> failedEdit;
};

/// A source after its own edits.
struct Prepared {
    LoadedPtr source;
    Edited edited; ///< Without its take, which is in `source`.
};

/// All that a surface fitted to a skin depends on.
struct SkinKey {
    std::shared_ptr<const SkinnedMesh> mesh;
    std::vector<JointIndex> roles;
    std::vector<float> poses; ///< The rest pose and the T-pose.

    bool operator==(const SkinKey&) const = default;
};

struct Baseline;

struct Pipeline::FileSteps {
    Memo<AssetRef, Attempt<FileContents>> contents;
    Memo<std::tuple<ContentsPtr, Overrides>, std::optional<double>> floors;
    Memo<std::tuple<std::shared_ptr<const SkinnedMesh>, std::vector<std::string>>, SkinnedMesh> meshes;
    Memo<SkinKey, Attempt<BodySurface>> skins;
};

struct Pipeline::PerformerSteps {
    Memo<AssetRef, Attempt<Performer>> performers;
};

struct Pipeline::ClipSteps {
    Memo<AssetRef, Attempt<FileContents>> contents;
    Memo<std::tuple<AssetRef, Overrides, Purpose, std::vector<std::string>>, Loaded> understood;
    Memo<std::tuple<TakePtr, std::filesystem::path, AssetRef>, Attempt<BodySurface>> fitted;
    Memo<std::tuple<TakePtr, SurfaceRecipe>, Loaded> loaded;
    Memo<std::tuple<LoadedPtr, EditList>, Prepared> prepared;
    Memo<RetargetKey, Attempt<RetargetResult>> retargeted;
    Memo<std::tuple<std::shared_ptr<const Prepared>, std::shared_ptr<const Attempt<RetargetResult>>, EditList>, Result>
        results;

    Memo<RetargetKey, Attempt<RetargetResult>> copied;
    Memo<std::tuple<TakePtr, SurfacePtr>, std::vector<Intent>> intents;
    Memo<std::tuple<std::shared_ptr<const RetargetResult>, SurfacePtr, SurfacePtr, EditList>, Baseline> baselines;
    Memo<std::tuple<ResultPtr, SurfacePtr, SurfacePtr>, std::optional<QualityReport>> quality;
    Memo<std::tuple<ResultPtr, LoadedPtr, Extras>, Analysis> analyses;

    Memo<std::tuple<SceneItem, SceneItem, ClipRecipe>, ClipSummary> summaries;
};

inline Body bodyOf(const Loaded& loaded) {
    return {loaded.take->character, loaded.properSurface.get()};
}

/// fitSurface, to the whole body of a take that needs one.
std::optional<BodySurface> fitWholeSurface(const Take& take, const SurfaceRecipe& recipe, Diagnostics& diagnostics,
                                           const Performer* performer);
/// Gives `loaded` such a surface.
void setSurface(Loaded& loaded, SurfacePtr surface);

/// Passes on what the further takes say, and throws their errors.
CastMember castMemberOf(const Loaded& source, const Loaded& target, const Driving& driving,
                        const RetargetSettings& settings, Diagnostics& diagnostics);

RetargetKey retargetKey(const Loaded& source, const Loaded& target, const RetargetSettings& settings,
                        const Driving& driving);
Attempt<RetargetResult> attemptRetarget(const Loaded& source, const Loaded& target, const RetargetSettings& settings,
                                        const Driving& driving, const Progress& progress);

/// The steps of a result on either side of the retarget: the source's edits; what has been said so far; the last edits.
Prepared prepare(LoadedPtr source, const EditList& edits, bool keepGoing, const Progress& progress);
Result begunResult(const Prepared& prepared, const Attempt<RetargetResult>* moved);
void finishResult(Result& result, Take take, const EditList& edits, EditContext context, bool keepGoing);

/// With `keepGoing`, a failure still gives a take, at the cost of a copy of the input.
Edited attemptEdits(Take take, EditList edits, const EditContext& context, bool keepGoing);

/// The enabled edits of the groups that `keep` likes.
EditList editsWhere(EditList edits, const std::function<bool(EditGroup)>& keep);

} // namespace understudy
