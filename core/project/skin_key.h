#pragma once

#include "core/rig/character.h"

namespace understudy {

/// What is worked out from a skin depends on this alone.
struct SkinKey {
    std::filesystem::path file;
    std::vector<std::size_t> parts; ///< Hashes, as each clip of a rig whose joints were hung anew has its own mesh.
    std::vector<JointIndex> roles;
    std::vector<float> poses; ///< The rest pose and the T-pose.

    bool operator==(const SkinKey&) const = default;
};

/// The character has a mesh.
SkinKey skinKeyOf(const Character& character);

} // namespace understudy
