#include "core/project/steps.h"

namespace understudy {
namespace {

bool changesFrames(const EditEntry& entry) {
    const bool timing =
        kindOf(entry.edit).group == EditGroup::Time && !std::holds_alternative<edits::Marker>(entry.edit);
    return entry.enabled && (timing || std::holds_alternative<edits::CompleteCycle>(entry.edit));
}

/// Placed and timed as the output is, but without the user's corrections to its poses.
std::shared_ptr<const Clip> ghostOf(const Character& character, const std::shared_ptr<const RetargetResult>& copied,
                                    const EditList& edits, const Take& output, const Progress& progress) {
    const EditList placing = editsWhere(edits, [](EditGroup group) { return group != EditGroup::Posing; });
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

/// Moves the worst frames to where the edits carry them, as they do a marker, and drops those that are cut.
void carryWorstFrames(Quality& quality, const Take& retargeted, const EditList& edits) {
    std::vector<FrameMark> marks;
    for (const Figure& figure : quality)
        for (const WorstFrame& worst : figure.worstFrames)
            marks.push_back({.frame = worst.frame, .entry = FrameMark::noEntry, .key = marks.size()});
    marks = attemptEdits(retargeted, timeEdits(edits), {.marks = &marks}, true).marks;
    std::erase_if(marks, [](const FrameMark& mark) { return mark.entry != FrameMark::noEntry; });
    std::size_t key = 0;
    for (Figure& figure : quality) {
        for (WorstFrame& worst : figure.worstFrames) {
            const auto mark = std::ranges::find(marks, key++, &FrameMark::key);
            worst.frame = mark == marks.end() ? -1 : mark->frame;
        }
        std::erase_if(figure.worstFrames, [](const WorstFrame& worst) { return worst.frame < 0; });
    }
}

} // namespace

std::shared_ptr<const Analysis> Pipeline::analyse(const ResultPtr& output, const LoadedPtr& target,
                                                  const ClipRecipe& recipe, const Extras& extras,
                                                  const Progress& progress) const {
    assert(clips_ && output->source && output->take);
    const Loaded& source = *output->source;
    std::shared_ptr<const Attempt<RetargetResult>> copied;
    if (extras.ghost && output->retargeted) {
        RetargetSettings rotations = recipe.retarget;
        rotations.method = Method::Rotations;
        rotations.stages = {};
        rotations.corrections.clear();
        copied = clips_->copied.get(retargetKey(source, *target, rotations), revision_, [&] {
            return attemptRetarget(source, *target, rotations, progress.part(0, 0.2F));
        });
    }
    std::shared_ptr<const QualityReport> quality;
    if (extras.quality && output->retargeted && source.surface && target->surface)
        quality = clips_->quality.get({output->retargeted, source.surface, target->surface}, revision_, [&] {
            return measureQuality(bodyOf(source), source.take->clip, bodyOf(*target), recipe.retarget,
                                  *output->retargeted, progress.part(0.2F, 0.9F));
        });
    return clips_->analyses.get({output, target, extras}, revision_, [&] {
        const Progress rest = progress.part(0.9F, 1);
        Analysis analysis;
        if (extras.contacts)
            analysis.contacts = contactsOf(*output, target ? *target : source, recipe.edits, rest);
        if (copied && copied->value)
            analysis.ghost = ghostOf(target->take->character, copied->value, recipe.edits, *output->take, rest);
        if (quality)
            analysis.quality = *quality;
        if (quality && std::ranges::any_of(recipe.edits, changesFrames))
            carryWorstFrames(analysis.quality->after, {target->take->character, output->retargeted->clip},
                             recipe.edits);
        return analysis;
    });
}

} // namespace understudy
