#pragma once

#include "core/base/diagnostics.h"
#include "core/humanoid/character.h"

namespace understudy {

/// Writes a .glb (or .vrm) atomically, with each clip that is not empty as an animation. When `character.file` is a
/// glTF, glb or VRM file, the result is that file with the animations added and all else kept; otherwise it holds
/// the skeleton, the skin and the materials. Throws Error.
void writeGlb(const std::filesystem::path& file, const Character& character, std::span<const Clip> clips,
              Diagnostics& diagnostics);

} // namespace understudy
