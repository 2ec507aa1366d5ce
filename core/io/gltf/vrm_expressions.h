#pragma once

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace understudy::gltf {

struct PresetNames {
    std::string_view vrm0; ///< As Unity spells it. A file has it in lower case.
    std::string_view vrm1;
};

inline constexpr std::array<PresetNames, 17> presetNames{{{"Neutral", "neutral"},
                                                          {"Joy", "happy"},
                                                          {"Angry", "angry"},
                                                          {"Sorrow", "sad"},
                                                          {"Fun", "relaxed"},
                                                          {"A", "aa"},
                                                          {"I", "ih"},
                                                          {"U", "ou"},
                                                          {"E", "ee"},
                                                          {"O", "oh"},
                                                          {"Blink", "blink"},
                                                          {"Blink_L", "blinkLeft"},
                                                          {"Blink_R", "blinkRight"},
                                                          {"LookUp", "lookUp"},
                                                          {"LookDown", "lookDown"},
                                                          {"LookLeft", "lookLeft"},
                                                          {"LookRight", "lookRight"}}};

/// These two leave a name as it is unless it is a preset's in the other version.
inline std::string_view vrm1ExpressionName(std::string_view name) {
    const auto preset =
        std::ranges::find_if(presetNames, [&](const PresetNames& one) { return equalsIgnoringCase(one.vrm0, name); });
    return preset == presetNames.end() ? name : preset->vrm1;
}

inline std::string_view vrm0ExpressionName(std::string_view name) {
    const auto preset = std::ranges::find(presetNames, name, &PresetNames::vrm1);
    return preset == presetNames.end() ? name : preset->vrm0;
}

} // namespace understudy::gltf
