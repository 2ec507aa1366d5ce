#include "core/rig/presets.h"

#include "core/rig/joint_name.h"

#include <sstream>

namespace understudy {
namespace {

struct PresetFile {
    const char* name;
    const char* text;
};

std::string withSide(std::string pattern, std::string_view side) {
    if (const std::size_t star = pattern.find('*'); star != std::string::npos)
        pattern.replace(star, 1, side);
    return pattern;
}

NamePreset parsePreset(const PresetFile& file) {
    constexpr EnumArray<Side, std::string_view> sideKeys{{"left", "right"}};
    constexpr std::string_view equals = " = ";
    NamePreset preset{file.name, file.name, {}};
    EnumArray<Side, std::string> sideWords;
    std::istringstream lines(file.text);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t split = line.find(equals);
        if (line.starts_with('#') || split == std::string::npos)
            continue;
        const std::string key = line.substr(0, split);
        const std::string value = line.substr(split + equals.size());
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
