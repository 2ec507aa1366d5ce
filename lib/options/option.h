#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// One table of options, which are the library's settings and the command line's flags.
namespace understudy::options {

/// Takes an option's text, which is empty for a switch. Throws UsageError.
using Setter = std::function<void(std::string_view)>;

struct Option {
    enum class Use : std::uint8_t {
        Optional,
        Required,
        First,   ///< Applied before the others, wherever it stands.
        Settings ///< A switch that may be given settings, as in --loop=shortest=1.
    };

    std::string name; ///< Without its dashes.
    /// Empty for a switch. The shell completes FILE, DIR, CHARACTER and "one|of|these". With several words, as in
    /// "TRACK MESH OUT", the option takes that many values, and `set` gets each in turn.
    std::string valueName;
    std::string help;
    Setter set;
    Use use = Use::Optional;
    char letter = 0;
};

struct OptionGroup {
    std::string title;
    std::vector<Option> options;
};

/// A fault in one option. what() names its flag, and the library gives the name and the reason apart.
struct OptionError : UsageError {
    OptionError(const std::string& name, const std::string& why, std::string nearName = {})
        : UsageError("--" + name + ": " + why), option(name), reason(why), meant(std::move(nearName)) {}

    std::string option;
    std::string reason;
    std::string meant; ///< For an unknown option: a known one with nearly its name, if there is any.
};

/// Calls `work`, and makes any UsageError that it throws an OptionError.
void inNameOf(const Option& option, const std::function<void()>& work);

} // namespace understudy::options
