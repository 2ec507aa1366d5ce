#include "core/import/axes/lean.h"
#include "core/project/ensemble_analysis.h"
#include "core/project/ensemble_steps.h"

namespace understudy {
namespace {

/// With a scene the characters stand in the performers' world, and otherwise on height 0.
float floorOfResults(const SharedWorld& world) {
    return world.scene ? world.floor : 0;
}

/// The prop on its new track, in the units and axes in which the lead is written.
Take movedProp(const Take& prop, const Clip& track, const FileSpace& space, float floor) {
    Take moved = prop;
    moved.character.skeleton = Skeleton(prop.character.skeleton.joints(), space);
    moved.character.floor = floor;
    moved.clip = track;
    return moved;
}

void keepFirstError(std::optional<Error>& first, const std::optional<Error>& next) {
    if (!first)
        first = next;
}

} // namespace

/// The steps from one clip's files to its Ensemble.
class Pipeline::EnsembleMaker {
public:
    EnsembleMaker(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip, const Progress& progress)
        : pipeline_(pipeline), steps_(*pipeline.ensembles_), revision_(pipeline.revision_), project_(project),
          clip_(clip), progress_(progress) {
        for (int i = 0; i < std::ssize(clip.performers); ++i)
            recipes_.push_back(recipeOfPerformer(clip, i));
    }

    EnsemblePtr make() {
        const WorldInputs inputs = load();
        if (begun_.error)
            return std::make_shared<Ensemble>(std::move(begun_));
        const auto world = steps_.worlds.get(inputs, revision_, [&] {
            return attempt<SharedWorld>(
                [&](Diagnostics& said) { return makeWorld(inputs, said, progress_.part(0.3F, 0.3F)); });
        });
        const EnsembleSteps::SolvePtr solved = world->value ? solve(world) : nullptr;
        std::vector<LoadedPtr> targets;
        for (const Player& player : begun_.players)
            targets.push_back(player.target);
        std::vector<EditList> edits;
        for (const ClipRecipe& recipe : recipes_)
            edits.push_back(recipe.edits);
        return steps_.ensembles.get({world, solved, targets, edits, clip_.sourceEdits, clip_.edits}, revision_,
                                    [&] { return finish(*world, solved); });
    }

private:
    WorldInputs load() {
        const auto leanOf = [&](const TakePtr& take) {
            return *steps_.leans.get(take, revision_, [&] {
                return guessLean(take->character.skeleton, take->character.roles, take->clip).lean;
            });
        };
        const SharedReading reading = readInOneWorld(pipeline_, project_, clip_, leanOf, progress_.part(0, 0.15F));
        begun_.diagnostics = reading.diagnostics;
        WorldInputs inputs{.scene = meshInput(clip_.scene), .lean = reading.lean};
        for (std::size_t i = 0; i < recipes_.size(); ++i) {
            const SceneItem* character = project_.character(recipes_[i]);
            const LoadedPtr target = character != nullptr ? pipeline_.load(*character) : nullptr;
            progress_.report(0.15F + 0.15F * static_cast<float>(i + 1) / static_cast<float>(recipes_.size()));
            begun_.players.push_back({reading.takes[i], target});
            for (const LoadedPtr& loaded : {reading.takes[i], target})
                if (loaded)
                    keepFirstError(begun_.error, loaded->error ? loaded->error : loaded->surfaceError);
            inputs.performers.push_back({reading.takes[i], recipes_[i].lead().offset, recipes_[i].sourceEdits});
        }
        for (const PropRecipe& prop : clip_.props) {
            const TrackPtr track = steps_.tracks.get(prop.track, revision_, [&] {
                return attempt<Asset>([&](Diagnostics& said) { return readAsset(prop.track, said); });
            });
            inputs.props.push_back({prop.track, track, meshInput(prop.mesh), prop.offset});
        }
        return inputs;
    }

    MeshInput meshInput(const MeshRef& ref) const {
        if (ref.asset.empty())
            return {};
        return {ref, steps_.meshes.get(ref.asset, revision_, [&] {
                    return attempt<SkinnedMesh>([&](Diagnostics& said) { return readMesh(ref.asset, said); });
                })};
    }

    /// Null when nobody has a character, or when a failed edit has left the performers out of step.
    EnsembleSteps::SolvePtr solve(const EnsembleSteps::WorldPtr& made) {
        const SharedWorld& world = *made->value;
        if (std::ranges::none_of(begun_.players, [](const Player& player) { return player.target != nullptr; }) ||
            std::ranges::any_of(world.performers, [](const Prepared& one) { return one.edited.error.has_value(); }))
            return nullptr;
        for (std::size_t i = 0; i < recipes_.size(); ++i) {
            const LoadedPtr& source = world.performers[i].source;
            const LoadedPtr& target = begun_.players[i].target;
            parts_.push_back({source,
                              target ? target : source,
                              {recipes_[i].lead().drive, pipeline_.loadParts(project_, recipes_[i])},
                              recipes_[i].retarget});
        }
        return steps_.solves.get({made, parts_}, revision_, [&] {
            return attempt<ShotResult>([&](Diagnostics& said) {
                Shot shot{.scene = world.scene ? world.scene->character.mesh : nullptr, .floor = floorOfResults(world)};
                for (const Engagement& part : parts_)
                    shot.cast.push_back(castMemberOf(*part.source, *part.target, part.driving, part.settings, said));
                for (const TakePtr& prop : world.props)
                    shot.props.push_back({prop->character.mesh, prop->clip});
                return retarget(shot, said, progress_.part(0.3F, 0.95F));
            });
        });
    }

    Result resultOf(std::size_t i, const SharedWorld& world, const EnsembleSteps::SolvePtr& solved) const {
        const Prepared& prepared = world.performers[i];
        Result result = begunResult(prepared, nullptr);
        result.source = prepared.source;
        const EditContext context{.progress = progress_.part(1, 1),
                                  .motionFile = prepared.source->take->character.file};
        if (solved && solved->value) {
            result.driving = parts_[i].driving;
            if (begun_.players[i].target)
                result.retargeted = {solved->value, &solved->value->cast[i]};
            Take take{parts_[i].target->take->character, solved->value->cast[i].clip};
            take.character.floor = floorOfResults(world);
            finishResult(result, std::move(take), recipes_[i].edits, context, true);
        } else if (solved) {
            result.error = solved->error;
        } else if (!begun_.players[i].target) {
            finishResult(result, *prepared.source->take, recipes_[i].edits, context, true);
        }
        if (i == 0)
            refusePartingEdits(result);
        return result;
    }

    void refusePartingEdits(Result& result) const {
        if (result.error)
            return;
        if (const auto before = result.failedSourceEdit = firstPartingEdit(clip_.sourceEdits))
            result.error = partingError(clip_.sourceEdits[*before].edit);
        else if (const auto after = result.failedEdit = firstPartingEdit(clip_.edits))
            result.error = partingError(clip_.edits[*after].edit);
    }

    Ensemble finish(const Attempt<SharedWorld>& made, const EnsembleSteps::SolvePtr& solved) const {
        Ensemble ensemble = begun_;
        ensemble.diagnostics.append(made.diagnostics);
        ensemble.error = made.error;
        if (!made.value)
            return ensemble;
        const SharedWorld& world = *made.value;
        if (solved)
            ensemble.diagnostics.append(solved->diagnostics);
        for (std::size_t i = 0; i < recipes_.size(); ++i) {
            ensemble.players[i].result = std::make_shared<Result>(resultOf(i, world, solved));
            keepFirstError(ensemble.error, ensemble.players[i].result->error);
        }
        const auto inStep = [timing = timeEdits(recipes_.front().edits)](Take take) {
            return attemptEdits(std::move(take), timing, {}, true).take;
        };
        const TakePtr lead = ensemble.players.front().result->take;
        for (std::size_t i = 0; i < world.props.size(); ++i) {
            const Take& prop = *world.props[i];
            ensemble.props.push_back({inStep(prop)});
            if (!lead)
                continue;
            const Clip& track = solved ? solved->value->props[i] : prop.clip;
            ensemble.props[i].result =
                inStep(movedProp(prop, track, lead->character.skeleton.space(), lead->character.floor));
        }
        ensemble.scene = world.scene;
        return ensemble;
    }

    const Pipeline& pipeline_;
    EnsembleSteps& steps_;
    int revision_;
    const Project& project_;
    const ClipRecipe& clip_;
    const Progress& progress_;
    std::vector<ClipRecipe> recipes_;
    std::vector<Engagement> parts_;
    Ensemble begun_;
};

EnsemblePtr Pipeline::ensemble(const Project& project, const ClipRecipe& clip, const Progress& progress) const {
    const Pipeline own = clips_ ? *this : remembering();
    return EnsembleMaker(own, project, clip, progress).make();
}

std::shared_ptr<const ClipSummary> Pipeline::summariseEnsemble(const Project& project, const ClipRecipe& clip,
                                                               const Progress& progress) const {
    std::vector<SceneItem> items;
    for (const Casting& performer : clip.performers) {
        items.push_back(project.takes.at(performer.take));
        for (const PartTake& part : performer.parts)
            items.push_back(project.takes.at(part.take));
        if (performer.character != noItem)
            items.push_back(project.characters.at(performer.character));
    }
    return remembered(ensembles_.get(), &EnsembleSteps::summaries, {clip, items}, revision_, [&]() -> ClipSummary {
        const Pipeline own = remembering();
        const EnsemblePtr made = own.ensemble(project, clip, progress.part(0, 0.6F));
        if (made->error)
            return {.error = made->error};
        const Player& lead = made->players.front();
        const auto analysis =
            analyseEnsemble(own, *made, clip, {.quality = true}, Measured::Lead, progress.part(0.6F, 1));
        return summaryOf(*lead.loaded, *lead.result, analysis.get());
    });
}

void Pipeline::EnsembleSteps::dropBefore(int revision) {
    tracks.dropBefore(revision);
    meshes.dropBefore(revision);
    leans.dropBefore(revision);
    worlds.dropBefore(revision);
    solves.dropBefore(revision);
    ensembles.dropBefore(revision);
}

} // namespace understudy
