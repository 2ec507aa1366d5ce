#include "core/project/migrations.h"

#include "core/project/stored_clips.h"

namespace understudy::stored {

void migrateRecipe(Members& members, Project& project) {
    const auto active = [&](std::string_view name, const std::vector<SceneItem>& items) {
        int index = items.empty() ? noItem : 0;
        members.always(name, within(index, noItem, static_cast<double>(items.size()) - 1));
        return index;
    };
    ClipRecipe recipe;
    recipe.lead() = {active("active_take", project.takes), active("active_character", project.characters)};
    members.always("retarget", recipe.retarget);
    members.always("edits", recipe.edits);
    project.clips.assign(recipe.lead().take == noItem ? 1 : 0, recipe);
    project.activeClip = std::max(recipe.lead().take, 0);
    for (int take = 0; take < std::ssize(project.takes); ++take) {
        project.clips.push_back(recipe);
        project.clips.back().lead().take = take;
        project.clips.back().exported = take == recipe.lead().take;
    }
}

void migrateCorrections(ClipRecipe& clip) {
    const auto corrects = [](const Casting& performer) { return !performer.own.corrections.empty(); };
    clip.correctsEditedTake = !clip.sourceEdits.empty() &&
                              (!clip.retarget.corrections.empty() || std::ranges::any_of(clip.performers, corrects));
}

} // namespace understudy::stored
