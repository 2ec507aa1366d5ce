#include "ui/document/cast_changes.h"

#include "core/builtin/builtin.h"
#include "core/project/ensemble.h"

namespace understudy::ui {
namespace {

int Casting::*placeOf(ItemKind kind) {
    return kind == ItemKind::Take ? &Casting::take : &Casting::character;
}

/// One that the clip does not use. A new one is the lead's again; or beside a mannequin, one of another build.
int spareCharacter(Project& project) {
    for (int i = 0; i < std::ssize(project.characters); ++i)
        if (performerWith(project.clip(), {ItemKind::Character, i}) == noItem)
            return i;
    SceneItem item = *project.character();
    item.colour.reset();
    if (!item.asset.builtin.empty())
        item = SceneItem{AssetRef{.builtin = item.asset.builtin == "short" ? "tall" : "short"}};
    project.characters.push_back(std::move(item));
    return static_cast<int>(project.characters.size()) - 1;
}

void dropUntouchedClipsOf(Project& project, int take) {
    for (int i = static_cast<int>(project.clips.size()) - 1; i >= 0; --i) {
        const ClipRecipe& clip = project.clips[i];
        if (clip.lead().take != take || isEnsemble(clip) || !clip.edits.empty() || !clip.sourceEdits.empty() ||
            !clip.retarget.corrections.empty() || !clip.lead().animation.empty())
            continue;
        project.clips.erase(project.clips.begin() + i);
        project.activeClip -= project.activeClip > i ? 1 : 0;
    }
}

} // namespace

int performerWith(const ClipRecipe& clip, ItemId id) {
    const auto found = std::ranges::find(clip.performers, id.index, placeOf(id.kind));
    return !id.valid() || found == clip.performers.end() ? noItem : static_cast<int>(found - clip.performers.begin());
}

void castItem(ClipRecipe& clip, int performer, ItemId id) {
    const auto place = placeOf(id.kind);
    Casting& casting = clip.performers.at(performer);
    if (const int other = performerWith(clip, id); other != noItem)
        clip.performers[other].*place = casting.*place;
    casting.*place = id.index;
}

void addPerformer(Project& project, int take) {
    assert(project.take() && performerWith(project.clip(), {ItemKind::Take, take}) == noItem);
    dropUntouchedClipsOf(project, take);
    const int character = project.character() ? spareCharacter(project) : noItem;
    project.clip().performers.push_back({take, character});
    project.takes[take].visible = project.take()->visible;
    if (character != noItem)
        project.characters[character].visible = true;
}

void removePerformer(ClipRecipe& clip, int performer) {
    assert(clip.performers.size() > 1);
    if (performer == 0) {
        for (EditList* list : {&clip.sourceEdits, &clip.edits})
            std::erase_if(*list, isPosing);
        makeLead(clip, ++performer);
    }
    clip.performers.erase(clip.performers.begin() + performer);
}

void castEveryone(Project& project, int people) {
    const int first = project.clip().lead().take;
    project.takes[first].asset.person = 1;
    for (int person = 2; person <= people; ++person) {
        project.takes.push_back(project.takes[first]);
        project.takes.back().asset.person = person;
        addPerformer(project, static_cast<int>(project.takes.size()) - 1);
        project.clip().performers.back().animation = project.clip().lead().animation;
    }
}

void addBuiltinCompany(Project& project) {
    const BuiltinCompany company = builtinCompany(project.take()->asset.builtin);
    if (company.people > 1)
        castEveryone(project, company.people);
    if (const AssetRef prop{.builtin = std::string(company.prop)}; !prop.empty())
        project.clip().props.push_back({prop, {prop}});
    project.clip().scene.asset.builtin = company.scene;
}

} // namespace understudy::ui
