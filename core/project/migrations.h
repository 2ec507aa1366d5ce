#pragma once

#include "core/project/json_node.h"
#include "core/project/project.h"

// Reads project files of earlier versions.
namespace understudy::stored {

/// Version 1 had one recipe for all takes, and exported the active one. Each take becomes a clip with that recipe.
/// `members` are those at the top of the file, and the project's takes and characters have been read.
void migrateRecipe(Members& members, Project& project);

/// In version 2, contact corrections did not follow the source's edits. This marks a clip in which that matters.
void migrateCorrections(ClipRecipe& clip);

} // namespace understudy::stored
