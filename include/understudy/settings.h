#pragma once

#include "understudy/take.h"

#include <variant>

// A setting is an option of the command line without its dashes, such as {"method", {"rotations"}} or
// {"trim", {"10:200"}}, so one manual serves both. Edits apply in the order given, and a setting may be repeated.
namespace understudy::api {

/// A take, or text that names a file or a built-in.
using Source = std::variant<std::string, Take>;

struct Setting {
    std::string name;
    /// None for a switch. A take can stand for a partner, a character, a prop's track or an overlay.
    std::vector<Source> values;
};
using Settings = std::vector<Setting>;

/// The functions that have settings.
enum class Operation : std::uint8_t { Load, Edit, Retarget, Save, Live, ConvertFile, RetargetFiles };

struct SettingInfo {
    std::string name;
    std::string values; ///< A word for each value, as in "TRACK MESH OUT" or "glb|fbx"; empty for a switch.
    std::string help;
    bool required = false;
    bool mayHaveValue = false; ///< A switch that may be given options, as "loop" may be given "search=no".
    char letter = 0;           ///< Its short form on the command line, if any.
};

struct SettingGroup {
    std::string title;
    std::vector<SettingInfo> settings;
};

UNDERSTUDY_API std::vector<SettingGroup> settingsOf(Operation operation);

} // namespace understudy::api
