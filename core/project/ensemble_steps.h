#pragma once

#include "core/project/ensemble.h"
#include "core/project/steps.h"

// What the sources that make an Ensemble share.
namespace understudy {

using TrackPtr = std::shared_ptr<const Attempt<Asset>>;
using MeshPtr = std::shared_ptr<const Attempt<SkinnedMesh>>;

/// A mesh's file, read.
struct MeshInput {
    MeshRef ref;
    MeshPtr mesh; ///< Null for an empty `ref`.

    bool operator==(const MeshInput&) const = default;
};

struct PropInput {
    AssetRef ref;
    TrackPtr track;
    MeshInput mesh;
    Offset offset;

    bool operator==(const PropInput&) const = default;
};

struct PerformerInput {
    LoadedPtr take;
    Offset offset;
    EditList edits;

    bool operator==(const PerformerInput&) const = default;
};

/// All that the performers' world is made of.
struct WorldInputs {
    std::vector<PerformerInput> performers;
    std::vector<PropInput> props;
    MeshInput scene;
    Vec2 lean = Vec2::Zero(); ///< By which the takes were levelled.

    bool operator==(const WorldInputs&) const = default;
};

/// Performers and props in one space and on the same frames, after the source's edits.
struct SharedWorld {
    std::vector<Prepared> performers;
    std::vector<TakePtr> props;
    TakePtr scene;
    float floor = 0;
};

/// Throws Error.
SharedWorld makeWorld(const WorldInputs& inputs, Diagnostics& diagnostics, const Progress& progress);

/// A prop in the world of the performers' takes, with its own frames. Throws Error.
Take propTake(const PropInput& prop, const WorldInputs& world, Diagnostics& diagnostics);
Take sceneTake(const WorldInputs& world, Diagnostics& diagnostics);
/// The mesh of a file or a built-in. Throws Error.
SkinnedMesh readMesh(const AssetRef& ref, Diagnostics& diagnostics);

/// What one performer brings to the solve.
struct Engagement {
    LoadedPtr source;
    LoadedPtr target;
    Driving driving;
    RetargetSettings settings;

    bool operator==(const Engagement&) const = default;
};

/// The place of the first enabled edit that cannot be applied to an ensemble, and what to say of it.
std::optional<std::size_t> firstPartingEdit(const EditList& edits);
Error partingError(const Edit& edit);

struct Pipeline::EnsembleSteps {
    using WorldPtr = std::shared_ptr<const Attempt<SharedWorld>>;
    using SolvePtr = std::shared_ptr<const Attempt<ShotResult>>;

    Memo<AssetRef, Attempt<Asset>> tracks;
    Memo<AssetRef, Attempt<SkinnedMesh>> meshes;
    Memo<TakePtr, Vec2> leans;
    Memo<WorldInputs, Attempt<SharedWorld>> worlds;
    Memo<std::tuple<WorldPtr, std::vector<Engagement>>, Attempt<ShotResult>> solves;
    Memo<std::tuple<WorldPtr, SolvePtr, std::vector<LoadedPtr>, std::vector<EditList>, EditList, EditList>, Ensemble>
        ensembles;
    /// By the clip and the items of its takes and characters. Those of a clip that is not on show outlast the rest.
    Memo<std::tuple<ClipRecipe, std::vector<SceneItem>>, ClipSummary> summaries;

    /// All but the summaries.
    void dropBefore(int revision);
};

/// The clip's takes, read with the units, up axis and lean of one world. Those that failed have their error.
struct SharedReading {
    std::vector<LoadedPtr> takes;
    Vec2 lean = Vec2::Zero();
    Diagnostics diagnostics;
};
/// `leanOf` guesses how far a take's world leans.
SharedReading readInOneWorld(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip,
                             const std::function<Vec2(const TakePtr&)>& leanOf, const Progress& progress);

} // namespace understudy
