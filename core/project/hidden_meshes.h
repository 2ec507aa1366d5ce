#pragma once

#include "core/project/project.h"

namespace understudy {

/// The names of a mesh's parts, once each, in their order. `mesh` may be null.
std::vector<std::string> meshNames(const SkinnedMesh* mesh);

/// Without the parts of those names, and the textures that only they use. Throws Error for a name that it lacks.
SkinnedMesh withoutMeshes(const SkinnedMesh* mesh, std::span<const std::string> names);

/// The project's own, with the names of the meshes that are hidden in the figures that it exports.
ExportSettings exportSettingsOf(const Project& project);

} // namespace understudy
