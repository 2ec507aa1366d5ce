#pragma once

#include "core/base/diagnostics.h"
#include "core/rig/character.h"

namespace understudy {

/// Writes several characters into a .glb atomically, with one animation that moves them all. Each is written anew
/// below a node that is named as its clip is, and each mesh once. The clips are used up. `reduce` is as in GlbOptions.
void writeGlbScene(const std::filesystem::path& file, std::span<Take> members, const std::string& animation,
                   Diagnostics& diagnostics, std::optional<double> reduce = {});

} // namespace understudy
