#include "core/edit/loops.h"
#include "core/import/doubts.h"
#include "core/io/assimp/import.h"
#include "core/project/ensemble_steps.h"
#include "core/project/routes.h"

namespace understudy {
namespace {

/// Keys stay with their own list, but a marker on the source is one on the result too.
std::vector<FrameMark> markersToCarry(std::vector<FrameMark> marks) {
    std::erase_if(marks, [](const FrameMark& mark) { return mark.kind != FrameMark::Kind::Marker; });
    for (FrameMark& mark : marks)
        mark.entry = FrameMark::noEntry;
    return marks;
}

/// All but what cannot change a summary.
SceneItem withoutLooks(SceneItem item) {
    item.colour.reset();
    item.visible = true;
    return item;
}

} // namespace

Prepared prepare(LoadedPtr source, const EditList& edits, bool keepGoing, const Progress& progress) {
    if (edits.empty())
        return {std::move(source)};
    Loaded loaded = usedUp(std::move(source));
    const Skeleton before = loaded.take->character.skeleton;
    Edited edited = attemptEdits(usedUp(std::move(loaded.take)), edits, {.progress = progress}, keepGoing);
    loaded.take = std::move(edited.take);
    if (loaded.take && loaded.properSurface && !sameRig(before, loaded.take->character.skeleton)) {
        Diagnostics none;
        std::optional<BodySurface> refitted = fitWholeSurface(*loaded.take, {}, none, nullptr);
        setSurface(loaded, refitted ? std::make_shared<BodySurface>(std::move(*refitted)) : nullptr);
    }
    return {std::make_shared<Loaded>(std::move(loaded)), std::move(edited)};
}

Result begunResult(const Prepared& prepared, const Attempt<RetargetResult>* moved) {
    Result result{.marks = markersToCarry(prepared.edited.marks),
                  .diagnostics = prepared.edited.diagnostics,
                  .error = prepared.edited.error,
                  .failedSourceEdit = prepared.edited.failedEdit};
    if (moved != nullptr) {
        result.diagnostics.append(moved->diagnostics);
        if (!result.error)
            result.error = moved->error;
    }
    return result;
}

void finishResult(Result& result, Take take, const EditList& edits, EditContext context, bool keepGoing) {
    context.marks = &result.marks;
    Edited edited = attemptEdits(std::move(take), edits, context, keepGoing);
    result.take = std::move(edited.take);
    result.marks = std::move(edited.marks);
    result.diagnostics.append(edited.diagnostics);
    if (!result.error) {
        result.error = edited.error;
        result.failedEdit = edited.failedEdit;
    }
}

Take editTake(Take take, const EditList& edits, Diagnostics& diagnostics, EditContext context) {
    context.loadTake = [&](const std::filesystem::path& file) {
        return loadTake({assetNamed(toUtf8(file))}, diagnostics);
    };
    context.loadPath = [&](const edits::Route& route) { return readRoute(route, diagnostics); };
    context.loadMesh = [&](const std::filesystem::path& file) { return importMesh(file, diagnostics); };
    return applyEdits(std::move(take), edits, diagnostics, context);
}

Edited attemptEdits(Take take, EditList edits, const EditContext& context, bool keepGoing) {
    Edited edited;
    const auto apply = [&](Take input) {
        edited.diagnostics = {};
        edited.marks = context.marks != nullptr ? *context.marks : std::vector<FrameMark>();
        EditContext own = context;
        own.marks = &edited.marks;
        try {
            edited.take = std::make_shared<Take>(editTake(std::move(input), edits, edited.diagnostics, own));
        } catch (const EditError& error) {
            edited.error = Error(error.where(), error.cause());
            edited.failedEdit = error.entry();
            edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(error.entry()), edits.end());
        }
    };
    while (keepGoing && !edits.empty() && !edited.take)
        apply(take);
    if (!edited.take)
        apply(std::move(take));
    return edited;
}

EditList editsWhere(EditList edits, const std::function<bool(EditGroup)>& keep) {
    std::erase_if(edits, [&](const EditEntry& entry) { return !entry.enabled || !keep(kindOf(entry.edit).group); });
    return edits;
}

EditList timeEdits(const EditList& edits) {
    return editsWhere(edits, [](EditGroup group) { return group == EditGroup::Time; });
}

RetargetKey retargetKey(const Loaded& source, const Loaded& target, const RetargetSettings& settings,
                        const Driving& driving) {
    if (settings.method == Method::Rotations)
        return {source.take, nullptr, target.take, nullptr, settings, driving};
    return {source.take, source.properSurface, target.take, target.properSurface, settings, driving};
}

CastMember castMemberOf(const Loaded& source, const Loaded& target, const Driving& driving,
                        const RetargetSettings& settings, Diagnostics& diagnostics) {
    CastMember member{{{bodyOf(source), source.take->clip, driving.drive}}, bodyOf(target), settings};
    for (const PartSource& part : driving.parts) {
        diagnostics.append(part.source->diagnostics);
        if (const std::optional<Error>& error = part.source->error ? part.source->error : part.source->surfaceError)
            throw Error(*error);
        member.takes.push_back({bodyOf(*part.source), part.source->take->clip, part.drive});
    }
    for (const Performance& take : member.takes)
        warnOfDoubts(take.source.character, Party::Source, diagnostics);
    warnOfDoubts(member.target.character, Party::Target, diagnostics);
    return member;
}

Attempt<RetargetResult> attemptRetarget(const Loaded& source, const Loaded& target, const RetargetSettings& settings,
                                        const Driving& driving, const Progress& progress) {
    return attempt<RetargetResult>([&](Diagnostics& diagnostics) {
        const Shot shot{{castMemberOf(source, target, driving, settings, diagnostics)}};
        return std::move(retarget(shot, diagnostics, progress).cast.front());
    });
}

Pipeline::Pipeline() : files_(std::make_shared<FileSteps>()), performers_(std::make_shared<PerformerSteps>()) {}

Pipeline Pipeline::remembering() const {
    Pipeline pipeline = *this;
    pipeline.clips_ = std::make_shared<ClipSteps>();
    pipeline.ensembles_ = std::make_shared<EnsembleSteps>();
    return pipeline;
}

Pipeline Pipeline::forOtherFiles() const {
    Pipeline pipeline;
    pipeline.performers_ = performers_;
    return pipeline;
}

Pipeline Pipeline::atRevision(int revision) const {
    Pipeline pipeline = *this;
    pipeline.revision_ = revision;
    return pipeline;
}

ResultPtr Pipeline::result(LoadedPtr source, const LoadedPtr& target, const ClipRecipe& recipe,
                           const Progress& progress, std::vector<PartSource> parts) const {
    if (target && isAutowalk(recipe))
        return result(target, nullptr, recipe, progress);
    ClipSteps* const steps = clips_.get();
    const Driving driving{recipe.lead().drive, std::move(parts)};
    const bool keeps = steps != nullptr;
    const EditContext context{.progress = progress.part(target ? 0.9F : 0.1F, 1),
                              .motionFile = source->take->character.file};
    auto prepared = remembered(steps, &ClipSteps::prepared, {source, recipe.sourceEdits}, revision_, [&] {
        return prepare(std::move(source), recipe.sourceEdits, keeps, progress.part(0, 0.1F));
    });
    std::shared_ptr<const Attempt<RetargetResult>> moved;
    if (target && prepared->source->take)
        moved = remembered(steps, &ClipSteps::retargeted,
                           retargetKey(*prepared->source, *target, recipe.retarget, driving), revision_, [&] {
                               return attemptRetarget(*prepared->source, *target, recipe.retarget, driving,
                                                      progress.part(0.1F, 0.9F));
                           });
    return remembered(steps, &ClipSteps::results, {prepared, moved, recipe.edits}, revision_, [&] {
        Result result = begunResult(*prepared, moved.get());
        TakePtr own = prepared->source->take;
        std::shared_ptr<const RetargetResult> retargeted = moved ? moved->value : nullptr;
        if (keeps) {
            result.source = prepared->source;
            result.driving = driving;
            result.retargeted = retargeted;
        }
        prepared = nullptr;
        moved = nullptr;
        const std::vector<FrameRange> repaired = own ? own->repaired : std::vector<FrameRange>();
        if (target)
            own = nullptr;
        if (retargeted)
            finishResult(result, {target->take->character, usedUp(std::move(retargeted)).clip, repaired}, recipe.edits,
                         context, keeps);
        else if (own && recipe.edits.empty())
            result.take = std::move(own);
        else if (own)
            finishResult(result, usedUp(std::move(own)), recipe.edits, context, keeps);
        return result;
    });
}

Purpose purposeOf(const Project& project, const ClipRecipe& clip) {
    return project.character(clip) != nullptr && !isAutowalk(clip) ? Purpose::Retarget : Purpose::Keep;
}

ClipSummary summaryOf(const Loaded& source, const Result& result, const Analysis* analysis) {
    ClipSummary summary{.readName = source.take->clip.name, .error = result.error};
    if (result.take) {
        const Clip& motion = result.take->clip;
        summary.frames = motion.frameCount();
        summary.seconds = motion.duration() + (motion.loops ? motion.frameTime() : 0);
        summary.loops = motion.loops || endsAsItStarts(result.take->character, motion);
    }
    if (analysis != nullptr)
        summary.quality = analysis->quality;
    return summary;
}

std::shared_ptr<const ClipSummary> Pipeline::summarise(const Project& project, const ClipRecipe& clip,
                                                       const Progress& progress) const {
    if (isEnsemble(clip))
        return summariseEnsemble(project, clip, progress);
    const SceneItem source = withoutLooks(sourceOf(project, clip));
    const SceneItem* character = project.character(clip);
    ClipRecipe recipe = clip; // Without what the list alone changes.
    recipe.name.clear();
    recipe.exported = true;
    const auto make = [&]() -> ClipSummary {
        const Pipeline own = remembering();
        const LoadedPtr from =
            own.load(source, {purposeOf(project, clip), character != nullptr}, progress.part(0, 0.2F));
        const LoadedPtr onto = character != nullptr ? load(*character) : nullptr;
        if (!from->take || (onto && !onto->take))
            return {.error = from->take ? onto->error : from->error};
        const ResultPtr made = own.result(from, onto, recipe, progress.part(0.2F, 0.6F), own.loadParts(project, clip));
        const auto analysis =
            made->take ? own.analyse(made, onto, recipe, {.quality = true}, progress.part(0.6F, 1)) : nullptr;
        return summaryOf(*from, *made, analysis.get());
    };
    return remembered(clips_.get(), &ClipSteps::summaries,
                      {source, character != nullptr ? withoutLooks(*character) : SceneItem(), recipe}, revision_, make);
}

void Pipeline::dropOldPreviews() const {
    files_->contents.dropBefore(revision_);
    files_->meshes.dropBefore(revision_);
    files_->skins.dropBefore(revision_);
    clips_->contents.dropBefore(revision_);
    clips_->understood.dropBefore(revision_);
    clips_->fitted.dropBefore(revision_);
    clips_->loaded.dropBefore(revision_);
    clips_->prepared.dropBefore(revision_);
    clips_->retargeted.dropBefore(revision_);
    clips_->results.dropBefore(revision_);
    ensembles_->dropBefore(revision_);
    clips_->analyses.dropBefore(revision_ - 1);
    clips_->quality.dropBefore(revision_ - 1);
    files_->floors.dropBefore(revision_);
}

void Pipeline::dropOldAnalyses() const {
    clips_->copied.dropBefore(revision_);
    clips_->intents.dropBefore(revision_);
    clips_->baselines.dropBefore(revision_);
    clips_->quality.dropBefore(revision_);
    clips_->analyses.dropBefore(revision_);
}

void Pipeline::dropOldSummaries() const {
    clips_->summaries.dropBefore(revision_);
    ensembles_->summaries.dropBefore(revision_);
}

} // namespace understudy
