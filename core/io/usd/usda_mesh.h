#pragma once

#include "core/anim/skinned_mesh.h"

#include <filesystem>

namespace understudy::usda {

/// Writes each texture into `textures/` below `folder`, under a name made from its content, so that the takes of one
/// character share them. Returns their paths from `folder`.
std::vector<std::string> saveTextures(const SkinnedMesh& mesh, const std::filesystem::path& folder);

/// The children of the prim at `root` that hold each part, bound to its child Skeleton, and its material.
std::string meshPrims(std::string_view root, const SkinnedMesh& mesh, const FileSpace& space,
                      const std::vector<std::string>& texturePaths);

/// The greatest weighted distance of a vertex from its joints, in metres. No pose takes it further from their box.
float skinReach(const SkinnedMesh& mesh, const Skeleton& skeleton);

} // namespace understudy::usda
