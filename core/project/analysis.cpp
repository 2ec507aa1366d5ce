#include "core/project/measuring.h"

namespace understudy {
namespace {

EditList withoutPosing(const EditList& edits) {
    return editsWhere(edits, [](EditGroup group) { return group != EditGroup::Posing; });
}

/// Placed and timed as the output is, but without the user's corrections to its poses.
std::shared_ptr<const Clip> ghostOf(const Character& character, const std::shared_ptr<const RetargetResult>& copied,
                                    const EditList& edits, const Take& output, const Progress& progress) {
    const EditList placing = withoutPosing(edits);
    if (placing.empty())
        return {copied, &copied->clip};
    const TakePtr ghost = attemptEdits({character, copied->clip}, placing, {.progress = progress}, true).take;
    if (ghost->character.skeleton.size() != output.character.skeleton.size())
        return nullptr;
    return {ghost, &ghost->clip};
}

/// The performer's, which the solve kept, where frames and sides are still the performer's; otherwise found in the
/// output itself.
ContactTrack contactsOf(const Result& output, const Loaded& body, const EditList& edits, const Progress& progress) {
    const auto outdates = [](const EditEntry& entry) {
        return changesFrames(entry) || (entry.enabled && std::holds_alternative<edits::Mirror>(entry.edit));
    };
    if (output.retargeted && !output.retargeted->contacts.empty() && std::ranges::none_of(edits, outdates))
        return output.retargeted->contacts;
    const Take& take = *output.take;
    if (!body.surface || take.clip.empty() || !canHaveSurface(take.character))
        return detectFootPlants(take.character, take.clip);
    std::optional<BodySurface> refitted;
    if (!sameRig(body.take->character.skeleton, take.character.skeleton))
        refitted = makeSurface(take.character, take.clip);
    Diagnostics saidBefore;
    const Body self{take.character, refitted ? &*refitted : body.surface.get()};
    return retarget(self, take.clip, self, {}, saidBefore, progress).contacts;
}

std::optional<QualityReport> qualityOf(Pipeline::ClipSteps& steps, int revision, const ResultPtr& output,
                                       const Loaded& target, const EditList& edits,
                                       const std::shared_ptr<const RetargetResult>& copied, const Progress& progress) {
    const Loaded& source = *output->source;
    const auto intents = steps.intents.get({source.take, source.surface}, revision,
                                           [&] { return intentsOf(source, progress.part(0, 0.2F)); });
    if (intents->empty())
        return std::nullopt;
    const EditList placing = withoutPosing(edits);
    const auto baseline = steps.baselines.get({copied, source.surface, target.surface, placing}, revision, [&] {
        return measureBaseline(target, copied->clip, placing, *intents, progress.part(0.2F, 0.6F));
    });
    if (!baseline->take)
        return std::nullopt;
    return *steps.quality.get({output, source.surface, target.surface}, revision, [&] {
        return measureResult(*output, target, edits, originsOf(*output, target, edits), copied->clip, *baseline,
                             *intents, progress.part(0.6F, 1));
    });
}

} // namespace

std::shared_ptr<const Analysis> Pipeline::analyse(const ResultPtr& output, const LoadedPtr& target,
                                                  const ClipRecipe& recipe, const Extras& extras,
                                                  const Progress& progress) const {
    assert(clips_ && output->source && output->take);
    const Loaded& source = *output->source;
    std::shared_ptr<const Attempt<RetargetResult>> copied;
    if ((extras.ghost || extras.quality) && output->retargeted) {
        RetargetSettings rotations = recipe.retarget;
        rotations.method = Method::Rotations;
        rotations.stages = {};
        rotations.corrections.clear();
        copied = clips_->copied.get(retargetKey(source, *target, rotations, output->driving), revision_, [&] {
            return attemptRetarget(source, *target, rotations, output->driving, progress.part(0, 0.2F));
        });
    }
    std::optional<QualityReport> quality;
    if (extras.quality && copied && copied->value)
        quality =
            qualityOf(*clips_, revision_, output, *target, recipe.edits, copied->value, progress.part(0.2F, 0.9F));
    return clips_->analyses.get({output, target, extras}, revision_, [&] {
        const Progress rest = progress.part(0.9F, 1);
        Analysis analysis;
        if (extras.contacts)
            analysis.contacts = contactsOf(*output, target ? *target : source, recipe.edits, rest);
        if (extras.ghost && copied && copied->value)
            analysis.ghost = ghostOf(target->take->character, copied->value, recipe.edits, *output->take, rest);
        if (extras.contacts && output->retargeted)
            analysis.origins = originsOf(*output, *target, recipe.edits);
        analysis.quality = quality;
        return analysis;
    });
}

} // namespace understudy
