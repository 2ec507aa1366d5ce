#pragma once

#include "core/project/project.h"
#include "ui/document/item_id.h"

// Changes to who and what is in the active clip, for Document::change. No two of a clip's performers have the same take
// or the same character, as each of these is one figure on the stage.
namespace understudy::ui {

/// The performer who has this take or character, or noItem.
int performerWith(const ClipRecipe& clip, ItemId id);

/// Gives a performer a take or a character. Another performer who had it gets theirs in exchange.
void castItem(ClipRecipe& clip, int performer, ItemId id);

/// Adds a performer with a take that the clip, which has a lead, does not have yet. Where the lead has a character they
/// get a spare one, or a new one. A clip that only stood for that take goes.
void addPerformer(Project& project, int take);
/// There is another. The take and the character stay in the project.
void removePerformer(ClipRecipe& clip, int performer);

/// Makes a performer of each of the people in the lead's take.
void castEveryone(Project& project, int people);
/// Adds the partner, the prop or the scene that go with the lead's take, if it is a built-in.
void addBuiltinCompany(Project& project);

} // namespace understudy::ui
