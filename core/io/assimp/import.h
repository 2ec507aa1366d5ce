#pragma once

#include "core/base/diagnostics.h"
#include "core/rig/asset.h"

namespace understudy {

/// A glTF, glb, VRM, FBX or Collada file, in metres with Y up. The rest pose is the bind pose, scales are baked in,
/// and joint names are unique. `clipName` picks one of Asset::clipNames; when it is empty the longest is taken.
/// Throws Error, also when the file is so damaged that the importer crashes or hangs on it.
Asset importCharacter(const std::filesystem::path& file, std::string_view clipName, Diagnostics& diagnostics);

/// The same, with every animation in `clips` and none in the asset. One that is damaged is empty, with a warning.
Asset importAnimations(const std::filesystem::path& file, std::vector<Clip>& clips, Diagnostics& diagnostics);

/// The triangles of an OBJ, PLY or STL file (or any of the above), as the file places them and with no weights.
SkinnedMesh importMesh(const std::filesystem::path& file, Diagnostics& diagnostics);

} // namespace understudy
