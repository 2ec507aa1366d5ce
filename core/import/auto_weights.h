#pragma once

#include "core/base/diagnostics.h"
#include "core/rig/character.h"

namespace understudy {

/// `character` with an unrigged mesh as its skin. The mesh may be in any unit, Y or Z up, and in the skeleton's rest
/// pose, a T-pose or an A-pose; what was found is noted against `meshFile`. A rest pose that no skin could be folded
/// into gives way to the mesh's pose.
Character withSkin(Character character, SkinnedMesh mesh, const std::filesystem::path& meshFile,
                   Diagnostics& diagnostics);

} // namespace understudy
