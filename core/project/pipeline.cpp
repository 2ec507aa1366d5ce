#include "core/edit/loops.h"
#include "core/import/doubts.h"
#include "core/project/contact_edits.h"
#include "core/project/ensemble.h"
#include "core/project/holding.h"
#include "core/project/joining.h"
#include "core/project/load.h"
#include "core/project/retargeting.h"
#include "core/project/world.h"
#include "core/retarget/constraints.h"
#include "core/retarget/eye_gaze.h"

// A clip is made in three steps, each of which fills more of one MadeClip: its sources are staged, they are retargeted,
// and the results are finished.
namespace understudy {
namespace {

void keepFirstError(std::optional<Error>& first, const std::optional<Error>& next) {
    if (!first)
        first = next;
}

EditScript withJoined(EditScript script, const std::vector<ResultPtr>& joined) {
    for (std::size_t i = 0; i < std::min(script.size(), joined.size()); ++i)
        script[i].joined = joined[i];
    return script;
}

Shot shotOf(const MadeClip& made, Diagnostics& diagnostics) {
    const auto bodyOf = [&](const Loaded& loaded, Party party) {
        warnOfDoubts(*loaded.take, party, diagnostics);
        return Body{loaded.take->character, loaded.wholeSurface.get()};
    };
    Shot shot{.scene = made.scene ? made.scene->character.mesh : nullptr, .floor = made.floor};
    for (const Result& one : made.cast) {
        std::vector<Performance> takes{{bodyOf(*one.source, Party::Source), one.source->take->clip, one.driving.drive}};
        for (const PartSource& part : one.driving.parts) {
            part.source->report(diagnostics);
            takes.push_back({bodyOf(*part.source, Party::Source), part.source->take->clip, part.drive});
        }
        shot.cast.push_back({std::move(takes), bodyOf(one.played(), Party::Target), one.settings});
    }
    for (const PlayedProp& prop : made.props)
        shot.props.push_back({prop.source->character.mesh, prop.source->clip});
    return shot;
}

AttemptPtr<ShotResult> retargetStep(const StepCache& steps, const MadeClip& made, const Progress& progress) {
    // The key has takes and not their Loaded, so that copied rotations outlast a change of a surface.
    std::vector<std::shared_ptr<const void>> inputs{made.scene};
    std::vector<std::tuple<RetargetSettings, Driving>> choices;
    for (const Result& one : made.cast) {
        inputs.insert(inputs.end(), {one.source->take, one.played().take});
        if (one.settings.method == Method::Contacts)
            inputs.insert(inputs.end(), {one.source->wholeSurface, one.played().wholeSurface});
        choices.emplace_back(one.settings, one.driving);
    }
    for (const PlayedProp& prop : made.props)
        inputs.push_back(prop.source);
    return steps.get(Step::Retarget, std::tuple(std::move(inputs), std::move(choices), made.floor),
                     [&] { return retargetCast(made, progress); });
}

class ClipMaker {
public:
    ClipMaker(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip, const MakeOptions& options,
              const Progress& progress)
        : pipeline_(pipeline), project_(project), clip_(clip), options_(options), progress_(progress),
          keeps_(pipeline.remembers() || options.toAnalyse) {
        for (int i = 0; i < std::ssize(clip.performers); ++i)
            recipes_.push_back(recipeOfPerformer(clip, i));
    }

    MadeClipPtr make() const {
        MadeClipPtr staged = stage();
        const MadeClipPtr stagedKey = pipeline_.remembers() ? staged : nullptr;
        MadeClip made = usedUp(std::move(staged));
        std::vector<std::tuple<LoadedPtr, Driving, RetargetSettings>> casting;
        for (std::size_t i = 0; i < made.cast.size(); ++i) {
            cast(made.cast[i], recipes_[i], made.error);
            casting.emplace_back(made.cast[i].target, made.cast[i].driving, made.cast[i].settings);
        }
        AttemptPtr<ShotResult> solved;
        if (canRetarget(made))
            solved = retargetStep(pipeline_.steps(), made, progress_.part(0.3F, 0.9F));
        const std::vector<ResultPtr> joined = joinedBy(&ClipRecipe::edits);
        return pipeline_.steps().get(Step::Finish,
                                     std::tuple(stagedKey, solved, casting, listsOf(&ClipRecipe::edits), joined),
                                     [&] { return finish(std::move(made), std::move(solved), joined); });
    }

private:
    /// The clip's own list, and then each performer's.
    std::vector<EditList> listsOf(EditList ClipRecipe::*list) const {
        std::vector<EditList> lists{clip_.*list};
        for (const ClipRecipe& recipe : recipes_)
            lists.push_back(recipe.*list);
        return lists;
    }

    std::vector<ResultPtr> joinedBy(EditList ClipRecipe::*list) const {
        const float done = list == &ClipRecipe::edits ? 0.9F : 0.2F;
        return makeJoined(pipeline_, project_, recipes_.front(), list, options_, progress_.part(done, done));
    }

    MadeClipPtr stage() const {
        const Progress reading = progress_.part(0, 0.2F);
        MadeClip made;
        WorldInputs inputs;
        if (isEnsemble(clip_))
            inputs = readInOneWorld(pipeline_, project_, clip_, made.diagnostics, reading);
        else
            inputs.takes.push_back(pipeline_.load(sourceOf(project_, clip_),
                                                  {purposeOf(project_, clip_), options_.withSurfaces}, reading));
        const std::vector<ResultPtr> joined = joinedBy(&ClipRecipe::sourceEdits);
        return pipeline_.steps().get(Step::Stage, std::tuple(inputs, listsOf(&ClipRecipe::sourceEdits), joined), [&] {
            if (begin(std::exchange(inputs, {}), made))
                editSources(made, joined);
            return std::move(made);
        });
    }

    /// False, and leaves no sources, when they cannot all be had.
    bool begin(const WorldInputs& inputs, MadeClip& made) const {
        const bool read = std::ranges::all_of(inputs.takes, [](const LoadedPtr& one) { return one->take != nullptr; });
        for (const LoadedPtr& take : inputs.takes) {
            made.cast.push_back({.loaded = keeps_ ? take : nullptr});
            made.diagnostics.append(take->diagnostics);
            keepFirstError(made.error, take->failure());
        }
        try {
            if (read)
                lineUp(inputs, made);
            return read;
        } catch (const Error& error) {
            keepFirstError(made.error, error);
            for (Result& one : made.cast)
                one.source = nullptr;
            made.props.clear();
            return false;
        }
    }

    /// The lead's list, with cues where other figures are to follow it.
    EditScript leadsScript(const Take& lead, const EditList& edits, Diagnostics& diagnostics) const {
        return hasCompany(clip_) ? recordCues(lead, edits, diagnostics, {}) : scriptOf(edits);
    }

    static TakePtr editedProp(Take prop, const EditScript& leads) {
        const auto reachesProps = [](const Edit& edit) {
            return kindOf(edit).group == EditGroup::Time || placesFigure(edit);
        };
        return attemptEdits(std::move(prop), editsWhere(leads, reachesProps)).take;
    }

    void editSources(MadeClip& made, const std::vector<ResultPtr>& joined) const {
        Result& lead = made.cast.front();
        const EditScript leads = leadsScript(*lead.source->take, recipes_.front().sourceEdits, lead.diagnostics);
        for (std::size_t i = 0; i < made.cast.size(); ++i)
            if (!recipes_[i].sourceEdits.empty())
                editSource(made.cast[i], withJoined(scriptOf(recipes_[i].sourceEdits, leads), joined));
        for (PlayedProp& prop : made.props)
            prop.source = editedProp(usedUp(std::move(prop.source)), leads);
    }

    void editSource(Result& result, const EditScript& script) const {
        Loaded loaded = usedUp(std::move(result.source));
        const Skeleton before = loaded.take->character.skeleton;
        Edited edited = attemptEdits(usedUp(std::move(loaded.take)), script, {.progress = progress_.part(0.2F, 0.3F)},
                                     pipeline_.remembers());
        holdSource(edited, script);
        loaded.take = std::move(edited.take);
        if (loaded.take && loaded.wholeSurface && !sameRig(before, loaded.take->character.skeleton)) {
            Diagnostics none;
            std::optional<BodySurface> refitted = fitWholeSurface(*loaded.take, {}, none);
            loaded.setSurface(refitted ? std::make_shared<BodySurface>(std::move(*refitted)) : nullptr);
        }
        result.source = loaded.take ? std::make_shared<Loaded>(std::move(loaded)) : nullptr;
        result.sourceSteps = std::move(edited.steps);
        result.marks = markersToCarry(std::move(edited.marks));
        result.diagnostics.append(edited.diagnostics);
        result.error = edited.error;
        result.failedSourceEdit = edited.failedEdit;
    }

    void cast(Result& result, const ClipRecipe& recipe, std::optional<Error>& error) const {
        result.settings = recipe.retarget;
        if (!clip_.correctsEditedTake && !recipe.retarget.corrections.empty())
            result.settings.corrections = followingTime(recipe.retarget.corrections, timeOf(result.sourceSteps));
        result.driving.drive = recipe.lead().drive;
        if (!retargets(project_, recipe))
            return;
        result.target = pipeline_.character(*project_.character(recipe), options_.withSurfaces);
        keepFirstError(error, result.target->failure());
        for (const PartTake& part : recipe.lead().parts)
            result.driving.parts.push_back(
                {pipeline_.load(project_.takes.at(part.take), {Purpose::Retarget}), part.drive});
    }

    /// The window shows what it can of a clip with an error, unless a failed edit has left its figures out of step.
    bool canRetarget(const MadeClip& made) const {
        const auto isReady = [&](const Result& one) {
            return one.source && one.played().take && (!one.error || !hasCompany(clip_));
        };
        return (!made.error || pipeline_.remembers()) && std::ranges::all_of(made.cast, isReady) &&
               std::ranges::any_of(made.cast, [](const Result& one) { return one.target != nullptr; });
    }

    /// True when the lone performer's take will have the body's motion as it was solved, so that one clip can be both.
    bool staysAsSolved(const Result& lead) const {
        const auto isConstrained = [](const Joint& joint) { return joint.constraint.has_value(); };
        return !pipeline_.remembers() && !hasCompany(clip_) && recipes_.front().edits.empty() &&
               std::ranges::none_of(lead.played().take->character.skeleton.joints(), isConstrained);
    }

    /// Gives each performer their take before the edits, and lets go of all else unless it is to be kept.
    void takeOver(MadeClip& made, std::shared_ptr<const ShotResult> solved) const {
        const bool retargeted = solved != nullptr;
        const bool keepsOneClip = keeps_ && retargeted && staysAsSolved(made.cast.front());
        for (std::size_t i = 0; i < made.cast.size(); ++i)
            if (keeps_ && retargeted && !keepsOneClip && made.cast[i].target)
                made.cast[i].retargeted = {solved, &solved->cast[i]};
        ShotResult moved = retargeted ? usedUp(std::move(solved)) : ShotResult();
        for (std::size_t i = 0; i < made.cast.size(); ++i) {
            Result& one = made.cast[i];
            if (retargeted) {
                Take take{one.played().take->character, std::exchange(moved.cast[i].clip, {}),
                          one.source->take->repaired};
                if (keepsOneClip)
                    one.retargeted = std::make_shared<RetargetResult>(std::move(moved.cast[i]));
                take.character.floor = made.floor.value_or(take.character.floor);
                if (hasCompany(clip_) ||
                    purposeOf(project_, clip_) == Purpose::Retarget) // A file's own clip stays as it is.
                    followConstraints(take);
                followGaze(take);
                one.take = std::make_shared<Take>(std::move(take));
            } else if (one.source && !one.target) {
                one.take = one.source->take;
            }
            if (!keeps_)
                one.source = nullptr;
        }
        for (std::size_t i = 0; i < made.props.size() && made.cast.front().take; ++i)
            made.props[i].result =
                retargeted ? std::make_shared<Take>(Take{made.props[i].source->character, std::move(moved.props[i])})
                           : made.props[i].source;
    }

    /// A pipeline that remembers keeps the take as it is before its last layer, so that a drag redoes only that.
    Edited applyEditsOf(Result& result, const EditContext& context) const {
        const std::optional<std::size_t> layer = pipeline_.remembers() ? lastLayer(result.edits) : std::nullopt;
        if (!layer)
            return attemptEdits(usedUp(std::move(result.take)), result.edits, context, pipeline_.remembers());
        const EditScript earlier(result.edits.begin(), result.edits.begin() + static_cast<std::ptrdiff_t>(*layer));
        const auto settled =
            pipeline_.steps().get(Step::Settle, std::tuple(result.source, result.target, result.retargeted, earlier),
                                  [&] { return attemptEdits(usedUp(std::move(result.take)), earlier, context); });
        result.settled = settled->take;
        return settled->error ? *settled : continueEdits(*settled, result.edits, context);
    }

    void editResult(Result& result, const std::filesystem::path& motionFile, bool retargeted) const {
        if (result.edits.empty())
            return;
        const EditContext context{
            .progress = progress_.part(retargeted ? 0.9F : 0.3F, 1), .marks = &result.marks, .motionFile = motionFile};
        Edited edited = applyEditsOf(result, context);
        result.marks = std::move(edited.marks);
        result.steps = std::move(edited.steps);
        result.time = timeOf(result.steps);
        result.diagnostics.append(edited.diagnostics);
        if (!result.error) {
            result.error = edited.error;
            result.failedEdit = edited.failedEdit;
        }
        result.take = std::move(edited.take);
        if (retargeted && result.take && !result.take->character.rigEdited) {
            Take take = usedUp(std::move(result.take));
            followConstraints(take);
            result.take = std::make_shared<Take>(std::move(take));
        }
    }

    /// A prop is written in the units and axes of the lead.
    static void editProps(MadeClip& made) {
        const Result& lead = made.cast.front();
        for (PlayedProp& prop : made.props) {
            if (prop.result && lead.take) {
                Take take = usedUp(editedProp(*prop.result, lead.edits));
                take.character.skeleton =
                    Skeleton(take.character.skeleton.joints(), lead.take->character.skeleton.space());
                take.character.floor = lead.take->character.floor;
                prop.result = std::make_shared<Take>(std::move(take));
            }
            prop.source = timedAs(prop.source, lead);
        }
    }

    MadeClip finish(MadeClip made, AttemptPtr<ShotResult> solved, const std::vector<ResultPtr>& joined) const {
        Result& lead = made.cast.front();
        std::vector<std::filesystem::path> motionFiles;
        for (const Result& one : made.cast)
            motionFiles.push_back(one.source ? one.source->take->character.file : std::filesystem::path());
        Attempt<ShotResult> shot = solved ? usedUp(std::move(solved)) : Attempt<ShotResult>();
        lead.diagnostics.append(shot.diagnostics);
        keepFirstError(lead.error, shot.error);
        const bool retargeted = shot.value != nullptr;
        takeOver(made, std::move(shot.value));

        const EditScript leads =
            lead.take ? leadsScript(*lead.take, recipes_.front().edits, lead.diagnostics) : EditScript();
        std::vector<TakePtr> unedited;
        for (std::size_t i = 0; i < made.cast.size(); ++i) {
            made.cast[i].edits = withJoined(scriptOf(recipes_[i].edits, leads), joined);
            unedited.push_back(needsUneditedTake(made.cast[i].edits) ? made.cast[i].take : nullptr);
            if (made.cast[i].take)
                editResult(made.cast[i], motionFiles[i], retargeted);
        }
        editProps(made);
        for (std::size_t i = 0; i < made.cast.size(); ++i)
            holdResult(made.cast[i], unedited[i], made.props, pipeline_.steps());
        if (!lead.error)
            refusePartingEdits(clip_, lead);
        for (const Result& one : made.cast)
            keepFirstError(made.error, one.error);
        return made;
    }

    const Pipeline& pipeline_;
    const Project& project_;
    const ClipRecipe& clip_;
    MakeOptions options_;
    const Progress& progress_;
    bool keeps_;
    std::vector<ClipRecipe> recipes_; ///< One for each performer.
};

} // namespace

Attempt<ShotResult> retargetCast(const MadeClip& made, const Progress& progress) {
    return attempt<ShotResult>(
        [&](Diagnostics& messages) { return retarget(shotOf(made, messages), messages, progress); });
}

MadeClipPtr Pipeline::make(const Project& project, const ClipRecipe& clip, const MakeOptions& options,
                           const Progress& progress) const {
    return ClipMaker(*this, project, clip, options, progress).make();
}

bool retargets(const Project& project, const ClipRecipe& clip) {
    return project.character(clip) != nullptr && !isAutowalk(clip);
}

Purpose purposeOf(const Project& project, const ClipRecipe& clip) {
    if (!retargets(project, clip))
        return Purpose::Keep;
    AssetRef take = project.take(clip) != nullptr ? project.take(clip)->asset : AssetRef();
    take.clip = project.character(clip)->asset.clip;
    return take == project.character(clip)->asset && !isEnsemble(clip) ? Purpose::Keep : Purpose::Retarget;
}

ClipSummary summaryOf(const MadeClip& made, const Analysis* analysis) {
    const Result& lead = made.cast.front();
    ClipSummary summary{.readName = lead.loaded->take ? lead.loaded->take->clip.name : "", .error = made.error};
    if (lead.take) {
        const Clip& motion = lead.take->clip;
        summary.frames = motion.frameCount();
        summary.seconds = motion.duration() + (motion.loops ? motion.frameTime() : 0);
        summary.loops = motion.loops || endsAsItStarts(lead.take->character, motion);
    }
    if (analysis != nullptr)
        summary.quality = analysis->quality;
    return summary;
}

std::shared_ptr<const ClipSummary> Pipeline::summarise(const Project& project, const ClipRecipe& clip,
                                                       const Progress& progress) const {
    ClipRecipe recipe = clip; // Without what only the list of clips shows.
    recipe.name.clear();
    recipe.exported = true;
    recipe.ignoredProblems.clear();
    std::vector<ClipRecipe> recipes{recipe};
    for (const int joined : joinedClips(project, clip))
        recipes.push_back(project.clips[joined]);
    std::vector<SceneItem> items;
    for (const ClipRecipe& one : recipes)
        for (const Casting& performer : one.performers) {
            if (performer.take != noItem)
                items.push_back(withoutLooks(project.takes.at(performer.take)));
            if (performer.character != noItem)
                items.push_back(withoutLooks(project.characters.at(performer.character)));
            for (const PartTake& part : performer.parts)
                items.push_back(withoutLooks(project.takes.at(part.take)));
        }
    return steps_.get(Step::Summarise, std::tuple(recipes, items), [&] {
        const Pipeline own(steps_.renewed(StepScope::Clip));
        const MadeClipPtr made = own.make(project, clip, {project.character(clip) != nullptr}, progress.part(0, 0.6F));
        const auto analysis = made->cast.front().take ? own.analyse(made, {.quality = true, .afterOnly = true},
                                                                    Measured::Lead, progress.part(0.6F, 1))
                                                      : nullptr;
        return summaryOf(*made, analysis.get());
    });
}

} // namespace understudy
