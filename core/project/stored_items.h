#pragma once

#include "core/project/json_node.h"
#include "core/project/project.h"

// How a project file holds a take or a character: where it is, and how it is to be read and understood.
namespace understudy::stored {

void transfer(const Node& node, std::filesystem::path& file);
void transfer(const Node& node, UpAxis& up);
void transfer(const Node& node, Role& role);
void transferPositive(Members& members, std::string_view name, std::optional<double>& value, bool reading);
void transfer(const Node& node, AssetRef& ref);
void transfer(const Node& node, SceneItem& item);

} // namespace understudy::stored
