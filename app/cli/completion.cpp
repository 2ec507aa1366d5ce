#include "app/cli/completion.h"

#include "app/cli/help.h"
#include "core/builtin/builtin.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy::cli {
namespace {

/// What a shell offers for an option's value.
struct Offer {
    std::string words; ///< Between spaces.
    bool files = false;
};

Offer offerFor(const Option& option) {
    if (option.valueName == "CHARACTER")
        return {fmt::to_string(fmt::join(builtinCharacterNames(), " ")), true};
    if (option.valueName.find('|') == std::string::npos)
        return {"", option.valueName == "FILE" || option.valueName == "DIR"};
    std::string words = option.valueName;
    std::ranges::replace(words, '|', ' ');
    return {words};
}

std::vector<const Option*> optionsOf(const Command& command) {
    std::vector<const Option*> options;
    for (const OptionGroup& group : command.groups)
        for (const Option& option : group.options)
            options.push_back(&option);
    return options;
}

/// The first clause of a help text, without the characters that a shell's quoting or completion syntax would read.
std::string shellHint(std::string_view help) {
    std::string hint(help.substr(0, std::min(help.find(". "), help.find_first_of(";:(\n"))));
    std::erase_if(hint, [](char letter) { return std::string_view("'\\[]").find(letter) != std::string_view::npos; });
    return hint;
}

std::string bashCase(const Command& command) {
    std::string flags = "--help";
    std::string values;
    for (const Option* option : optionsOf(command)) {
        flags += " --" + option->name;
        if (const Offer offer = offerFor(*option); !offer.words.empty())
            values += fmt::format("        --{}) words='{}' ;;\n", option->name, offer.words);
    }
    return fmt::format("    {})\n        case $previous in\n{}        *) [[ $current == -* ]] && words='{}' ;;\n"
                       "        esac ;;\n",
                       command.name, values, flags);
}

std::string zshCase(const Command& command) {
    std::string text = fmt::format("  {}) _arguments '--help[Show the options]'", command.name);
    for (const Option* option : optionsOf(command)) {
        const Offer offer = offerFor(*option);
        const std::string value =
            option->valueName.empty() ? "" : ":value:" + (offer.files ? "_files" : "(" + offer.words + ")");
        text += fmt::format(" \\\n    '*--{}[{}]{}'", option->name, shellHint(option->help), value);
    }
    return text + " \\\n    '*:file:_files' ;;\n";
}

} // namespace

std::string bashCompletion(std::span<const Command> commands) {
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += command.name + " ";
        cases += bashCase(command);
    }
    return fmt::format(R"sh(# shellcheck shell=bash
_understudy_cli() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=''
    case ${{COMP_WORDS[1]}} in
{}    esac
    ((COMP_CWORD == 1)) && words='{}--help --version'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _understudy_cli {}
)sh",
                       cases, names, programName);
}

std::string zshCompletion(std::span<const Command> commands) {
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += fmt::format(" '{}[{}]'", command.name, shellHint(command.summary));
        cases += zshCase(command);
    }
    return fmt::format("#compdef {}\nif ((CURRENT == 2)); then\n  _values command{}\n  return\nfi\n"
                       "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
                       programName, names, cases);
}

std::string fishCompletion(std::span<const Command> commands) {
    std::string text;
    for (const Command& command : commands) {
        text += fmt::format("complete -c {} -n __fish_use_subcommand -f -a {} -d '{}'\n", programName, command.name,
                            shellHint(command.summary));
        for (const Option* option : optionsOf(command)) {
            const Offer offer = offerFor(*option);
            const std::string value =
                option->valueName.empty() ? "" : fmt::format(" {} -a '{}'", offer.files ? "-r" : "-x", offer.words);
            text += fmt::format("complete -c {} -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n", programName,
                                command.name, option->name, value, shellHint(option->help));
        }
    }
    return text;
}

} // namespace understudy::cli
