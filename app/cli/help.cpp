#include "app/cli/help.h"

#include "core/builtin/builtin.h"
#include "core/io/formats/formats.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace understudy::cli {
namespace {

std::string spelling(const Option& option) {
    const std::string flag =
        fmt::format("{}--{}", option.letter == 0 ? "" : fmt::format("-{}, ", option.letter), option.name);
    if (option.use == Option::Use::Settings)
        return flag + "[=OPTIONS]";
    return option.valueName.empty() ? flag : flag + " " + option.valueName;
}

std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char letter : text) {
        if (letter == '\n')
            escaped += "\n.br\n\\&";
        else if (letter == '\\')
            escaped += "\\e";
        else if (letter == '-')
            escaped += "\\-";
        else
            escaped += letter;
    }
    return escaped;
}

std::string roffEntry(std::string_view term, std::string_view help) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(help));
}

std::string roffOptions(const OptionGroup& group) {
    std::string text;
    for (const Option& option : group.options)
        text += roffEntry(spelling(option), option.help);
    return text;
}

/// A command's first group is its own. The others are shared, and the manual lists them once.
std::string roffCommand(const Command& command) {
    std::string text = fmt::format(".SS {}\n{}\n", roff(synopsis(command)), roff(command.description));
    for (const Argument& argument : command.arguments)
        text += roffEntry(argument.name, argument.help);
    std::vector<std::string_view> shared;
    for (const OptionGroup& group : command.groups) {
        if (&group == &command.groups.front())
            text += roffOptions(group);
        else
            shared.push_back(group.title);
    }
    if (!shared.empty())
        text += fmt::format(".PP\nIt also takes the options under: {}.\n", fmt::join(shared, "; "));
    text += ".PP\n.EX\n";
    for (const std::string& example : command.examples)
        text += roff(fmt::format("{} {}", programName, example)) + "\n";
    return text + ".EE\n";
}

} // namespace

std::string versionText() {
    return fmt::format("{} {}", programName, UNDERSTUDY_VERSION);
}

std::string synopsis(const Command& command) {
    std::string line = fmt::format("{} {}", programName, command.name);
    for (const Argument& argument : command.arguments)
        line += " " + argument.name;
    for (const OptionGroup& group : command.groups)
        for (const Option& option : group.options)
            if (option.use == Option::Use::Required)
                line += option.letter == 0 ? " " + spelling(option)
                                           : fmt::format(" -{} {}", option.letter, option.valueName);
    return command.groups.empty() ? line : line + " [OPTIONS]";
}

std::string manualPage(std::span<const Command> commands) {
    std::string text = fmt::format(".TH UNDERSTUDY\\-CLI 1 \"\" \"Understudy {}\" \"User Commands\"\n.nh\n.ad l\n"
                                   ".SH NAME\nunderstudy\\-cli \\- {}\n.SH SYNOPSIS\n.nf\n",
                                   UNDERSTUDY_VERSION, tagline);
    for (const Command& command : commands)
        text += roff(synopsis(command)) + "\n";
    text += fmt::format(".fi\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
                        roff(fmt::format("{} With --help, a command lists its options.", conventions)));
    for (const Command& command : commands)
        text += roffCommand(command);

    text += ".SH SHARED OPTIONS\n";
    std::set<std::string_view> listed;
    for (const Command& command : commands)
        for (const OptionGroup& group : command.groups)
            if (&group != &command.groups.front() && listed.insert(group.title).second)
                text += fmt::format(".SS {}\n{}", roff(group.title), roffOptions(group));
    return text + ".SH SEE ALSO\n.BR understudy (1)\n";
}

std::string takeHelp() {
    return fmt::format("A take: a file that ends in {}, {}, or one of the built-in {}.",
                       fmt::join(endingsOf(FileKind::Motion), ", "), fmt::join(endingsOf(FileKind::Character), ", "),
                       fmt::join(builtinClipNames(), ", "));
}

std::string characterHelp() {
    return fmt::format("A BVH skeleton, a character that ends in {}, or one of the built-in {}.",
                       fmt::join(endingsOf(FileKind::Character), ", "), fmt::join(builtinCharacterNames(), ", "));
}

} // namespace understudy::cli
