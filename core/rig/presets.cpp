#include "core/rig/presets.h"

#include "core/base/key_values.h"
#include "core/rig/joint_name.h"

namespace understudy {
namespace {

struct PresetFile {
    const char* name;
    const char* text;
};

std::string withSide(std::string_view text, std::string_view side) {
    std::string pattern(text);
    if (const std::size_t star = pattern.find('*'); star != std::string::npos)
        pattern.replace(star, 1, side);
    return pattern;
}

NamePreset parsePreset(const PresetFile& file) {
    constexpr EnumArray<Side, std::string_view> sideKeys{{"left", "right"}};
    NamePreset preset{file.name, file.name, {}};
    EnumArray<Side, std::string> sideWords;
    for (const auto& [key, value] : keyValuesOf(file.text)) {
        if (key == "title")
            preset.title = value;
        for (const Side side : allOf<Side>()) {
            if (key == sideKeys[side])
                sideWords[side] = value;
            else if (const std::optional<Role> role = roleFromName(withSide(key, sideKeys[side])))
                preset.joints[*role] = withSide(value, sideWords[side]);
        }
    }
    return preset;
}

} // namespace

const std::vector<NamePreset>& namePresets() {
    static const std::vector<NamePreset> presets = [] {
        const std::vector<PresetFile> files{
#include "preset_files.inc"
        };
        std::vector<NamePreset> parsed(files.size());
        std::ranges::transform(files, parsed.begin(), parsePreset);
        return parsed;
    }();
    return presets;
}

const NamePreset* findNamePreset(std::string_view name) {
    for (const NamePreset& preset : namePresets())
        if (nameKey(preset.name) == nameKey(name))
            return &preset;
    return nullptr;
}

} // namespace understudy
