#pragma once

#include "core/rig/role.h"

#include <string>
#include <vector>

namespace understudy {

/// One tool's joint names, from a file in resources/presets/.
struct NamePreset {
    std::string name;                    ///< The file's stem: "mixamo", "unreal", "vrm".
    std::string title;                   ///< For menus.
    EnumArray<Role, std::string> joints; ///< Empty for a role that the tool's rig lacks.
};

/// In order of name.
const std::vector<NamePreset>& namePresets();

/// In any case. Null when there is none of that name.
const NamePreset* findNamePreset(std::string_view name);

} // namespace understudy
