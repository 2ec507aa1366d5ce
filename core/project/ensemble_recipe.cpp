#include "core/project/ensemble_steps.h"

#include <fmt/format.h>

// Whom each of a clip's settings and edits reaches, when it has several performers.
namespace understudy {
namespace {

template <class... Kinds>
bool isOneOf(const Edit& edit) {
    return (std::holds_alternative<Kinds>(edit) || ...);
}

/// True for an edit that would move or time each performer in a way of their own.
bool partsPerformers(const Edit& edit) {
    using namespace edits;
    if (kindOf(edit).group == EditGroup::Placement)
        return !isOneOf<TravelToRoot, TravelToHips>(edit);
    return isOneOf<Join, Loop, Follow, Mirror, CompleteCycle>(edit);
}

EditList editsOfPerformer(EditList shared, const EditList& own, bool isLead) {
    for (EditEntry& entry : shared)
        entry.enabled = entry.enabled && !partsPerformers(entry.edit) && (isLead || !isPosing(entry));
    shared.insert(shared.end(), own.begin(), own.end());
    return shared;
}

/// Exchanges the posing edits of `shared` with `own`.
void exchangePosing(EditList& shared, EditList& own) {
    const auto posing = std::stable_partition(shared.begin(), shared.end(), std::not_fn(isPosing));
    EditList leaving(posing, shared.end());
    shared.erase(posing, shared.end());
    shared.insert(shared.end(), own.begin(), own.end());
    own = std::move(leaving);
}

} // namespace

bool isPosing(const EditEntry& entry) {
    return kindOf(entry.edit).group == EditGroup::Posing;
}

bool isEnsemble(const ClipRecipe& clip) {
    return clip.performers.size() > 1 || !clip.props.empty() || !clip.scene.asset.empty() ||
           clip.lead().offset != Offset();
}

std::optional<std::size_t> firstPartingEdit(const EditList& edits) {
    const auto found = std::ranges::find_if(
        edits, [](const EditEntry& entry) { return entry.enabled && partsPerformers(entry.edit); });
    return found == edits.end() ? std::nullopt : std::optional<std::size_t>(found - edits.begin());
}

Error partingError(const Edit& edit) {
    return Error(fmt::format("the edit \"{}\" works on one figure, and would part it from the clip's other performers, "
                             "props or scene; leave it out, and place them with offsets",
                             kindOf(edit).name));
}

ClipRecipe recipeOfPerformer(const ClipRecipe& clip, int performer) {
    const Casting& casting = clip.performers.at(performer);
    ClipRecipe recipe{.name = clip.name,
                      .performers = {casting},
                      .sourceEdits = editsOfPerformer(clip.sourceEdits, casting.own.sourceEdits, performer == 0),
                      .retarget = clip.retarget,
                      .edits = editsOfPerformer(clip.edits, casting.own.edits, performer == 0)};
    if (performer > 0) {
        recipe.retarget.pairs = casting.own.pairs;
        recipe.retarget.corrections = casting.own.corrections;
    }
    return recipe;
}

bool canChangeLead(const ClipRecipe& clip) {
    const auto posesLast = [](const EditList& list) {
        return timeEdits({std::ranges::find_if(list, isPosing), list.end()}).empty();
    };
    return posesLast(clip.sourceEdits) && posesLast(clip.edits);
}

void makeLead(ClipRecipe& clip, int performer) {
    assert(performer > 0 && performer < std::ssize(clip.performers) && canChangeLead(clip));
    OwnSettings& own = clip.performers[performer].own;
    exchangePosing(clip.sourceEdits, own.sourceEdits);
    exchangePosing(clip.edits, own.edits);
    std::swap(clip.retarget.pairs, own.pairs);
    std::swap(clip.retarget.corrections, own.corrections);
    std::swap(clip.lead().own, own);
    std::swap(clip.lead(), clip.performers[performer]);
}

} // namespace understudy
