#pragma once

#include "core/project/json_node.h"
#include "core/project/project.h"

// How a project file holds a clip: its performers, props and scene, its retarget settings and its edits.
namespace understudy::stored {

void transfer(const Node& node, FrameRange& range);
void transfer(const Node& node, RetargetSettings& settings);
void transfer(const Node& node, EditEntry& entry);
void transfer(const Node& node, ClipRecipe& clip);

} // namespace understudy::stored
