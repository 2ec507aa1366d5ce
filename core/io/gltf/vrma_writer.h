#pragma once

#include "core/base/diagnostics.h"
#include "core/rig/character.h"

namespace understudy {

/// Writes a VRM animation atomically: the turns of the humanoid bones from the T-pose, the place of the hips, the
/// clip's curves as expressions, and gaze. For a VRM avatar the bones and the T-pose are those that its file states,
/// so a player shows it as we do. An empty clip gives one frame of the rest pose. Throws Error, also for a character
/// that lacks hips, arms or legs.
void writeVrma(const std::filesystem::path& file, const Character& character, const Clip& clip,
               Diagnostics& diagnostics);

} // namespace understudy
