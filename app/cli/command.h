#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// One table of commands and options, from which CLI11's subcommands, the man page and completion are made.
namespace understudy::cli {

enum class Exit : std::uint8_t { Success, BadInput, BadUsage };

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

struct Argument {
    std::string name; ///< The last one may have "..." for several, and brackets for none.
    std::string help;
    Setter set;
};

struct Command {
    std::string name;
    std::string summary;
    std::string description;
    std::vector<std::string> examples; ///< Each without the program's name.
    std::vector<Argument> arguments;
    std::vector<OptionGroup> groups;
    std::function<Exit()> run; ///< After the setters, with which it shares its state.
};

/// Every command, in the order of the help, each with fresh state.
std::vector<Command> allCommands();

} // namespace understudy::cli
