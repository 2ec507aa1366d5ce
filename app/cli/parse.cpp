#include "app/cli/command.h"
#include "app/cli/values.h"
#include "core/base/error.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <map>

namespace understudy::cli {
namespace {

struct Given {
    const Option* option = nullptr;
    std::string text;
};

using Declared = std::map<const CLI::Option*, const Option*>;

Declared declareOptions(CLI::App& parser, const Command& command) {
    Declared declared;
    for (const OptionGroup& group : command.groups)
        for (const Option& option : group.options) {
            const std::string names =
                option.letter == 0 ? "--" + option.name : fmt::format("-{},--{}", option.letter, option.name);
            CLI::Option* added = option.valueName.empty() ? parser.add_flag(names) : parser.add_option(names);
            added->take_all()->required(option.use == Option::Use::Required);
            declared[added] = &option;
        }
    return declared;
}

std::vector<Given> inGivenOrder(const CLI::App& parser, const Declared& declared) {
    std::vector<Given> given;
    std::map<const CLI::Option*, std::size_t> uses;
    for (const CLI::Option* parsed : parser.parse_order()) {
        const auto found = declared.find(parsed);
        if (found == declared.end())
            continue;
        const Option& option = *found->second;
        std::string text = parsed->results().at(uses[parsed]++);
        if (option.valueName.empty() && text == "true") // CLI11's word for a bare switch.
            text.clear();
        if (option.valueName.empty() && !text.empty() && option.use != Option::Use::Settings)
            throw UsageError(fmt::format("--{} takes no value", option.name));
        if (!option.valueName.empty() && text.empty())
            throw UsageError(fmt::format("--{} needs a value: {}", option.name, option.valueName));
        given.push_back({&option, std::move(text)});
    }
    std::stable_partition(given.begin(), given.end(),
                          [](const Given& one) { return one.option->use == Option::Use::First; });
    return given;
}

void refuseUnknownOptions(const CLI::App& parser, const Declared& declared) {
    for (const std::string& word : parser.remaining()) {
        if (word == "--")
            continue;
        std::vector<std::string> known;
        for (const auto& [parsed, option] : declared)
            known.push_back("--" + option->name);
        std::ranges::sort(known);
        throw UsageError(fmt::format("unknown option {}{}", word, suggestion(word.substr(0, word.find('=')), known)));
    }
}

/// An argument for several takes the words that those after it leave.
void setArguments(const std::vector<Argument>& arguments, const std::vector<std::string>& words) {
    std::size_t next = 0;
    std::size_t later = arguments.size();
    for (const Argument& argument : arguments) {
        --later;
        if (next == words.size() && argument.name.starts_with('['))
            return;
        const bool several = argument.name.find("...") != std::string::npos;
        do {
            if (next == words.size() || words[next].empty())
                throw UsageError(fmt::format("{} is missing", argument.name));
            argument.set(words[next++]);
        } while (several && next + later < words.size());
    }
    if (next < words.size())
        throw UsageError(fmt::format("'{}' is one argument too many", words[next]));
}

} // namespace

void parseWords(const Command& command, std::vector<std::string> words) {
    CLI::App parser;
    parser.set_help_flag();
    parser.allow_extras();
    parser.allow_windows_style_options(false);
    const Declared declared = declareOptions(parser, command);
    CLI::Option* arguments = parser.add_option("ARGUMENTS")->expected(0, -1)->allow_extra_args();

    std::ranges::reverse(words);
    try {
        parser.parse(words);
    } catch (const CLI::ParseError& error) {
        refuseUnknownOptions(parser, declared);
        throw UsageError(error.what());
    }
    refuseUnknownOptions(parser, declared);
    setArguments(command.arguments, arguments->results());
    for (const Given& given : inGivenOrder(parser, declared)) {
        try {
            given.option->set(given.text);
        } catch (const UsageError& error) {
            const std::string flag = "--" + given.option->name;
            throw error.cause().starts_with(flag) ? error : UsageError(fmt::format("{}: {}", flag, error.cause()));
        }
    }
}

} // namespace understudy::cli
