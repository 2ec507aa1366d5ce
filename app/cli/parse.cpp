#include "app/cli/parse.h"

#include "app/cli/console.h"
#include "app/cli/help.h"
#include "core/base/text.h"
#include "lib/options/values.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <map>

namespace understudy::cli {
namespace {

constexpr std::size_t helpWidth = 100;
constexpr std::size_t optionColumn = 34;
constexpr std::size_t commandColumn = 14;

struct Given {
    const Option* option = nullptr;
    std::string text;
};

using Declared = std::map<const CLI::Option*, const Option*>;

/// CLI11 indents a description's lines, but does not break them.
std::string withLineBreaks(std::string_view words, std::size_t width = helpWidth) {
    std::string text(words);
    for (std::size_t start = 0; text.size() - start > width;) {
        std::size_t cut = std::min(text.find('\n', start), text.rfind(' ', start + width));
        if (cut < start || cut > start + width) { // One long word, such as a/b/c.
            cut = text.find_last_of("/|", start + width - 1) + 1;
            if (cut <= start)
                break;
            text.insert(cut, " ");
        }
        text[cut] = '\n';
        start = cut + 1;
    }
    return text;
}

/// CLI11's versions differ in their line of usage.
class ProgramFormatter : public CLI::Formatter {
public:
    ProgramFormatter() { column_width(commandColumn); }

    std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
        return fmt::format("Usage: {} [OPTIONS] [COMMAND]\n", programName);
    }
};

/// CLI11's help, with the command's examples ahead of its many options.
class CommandFormatter : public CLI::Formatter {
public:
    explicit CommandFormatter(const Command& command) : command_(command) {
        column_width(optionColumn);
        for (const char* ownWord : {"Positionals", "POSITIONALS"})
            label(ownWord, "Arguments");
    }

    std::string make_description(const CLI::App* /*app*/) const override {
        return withLineBreaks(command_.description) + "\n\n";
    }

    std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
        std::string text = fmt::format("Usage: {}\n\nExamples:\n", synopsis(command_));
        for (const std::string& example : command_.examples)
            text += fmt::format("  {} {}\n", programName, example);
        return text;
    }

    std::string make_option_name(const CLI::Option* option, bool positional) const override {
        return CLI::detail::find_and_replace(CLI::Formatter::make_option_name(option, positional), ",", ", ");
    }

    std::string make_option_opts(const CLI::Option* option) const override { return option->get_option_text(); }

private:
    const Command& command_;
};

/// The first positional gathers the words of all. CLI11 cannot share them out as in "SOURCE... TARGET" when options
/// may follow; and it ends a subcommand at "--" unless a positional wants more, as this one always does.
void declareArguments(CLI::App& parser, const Command& command) {
    for (const Argument& argument : command.arguments)
        parser.add_option(argument.name)
            ->description(withLineBreaks(argument.help, helpWidth - optionColumn))
            ->expected(std::numeric_limits<std::int16_t>::max(), -1)
            ->allow_extra_args()
            ->take_all();
}

Declared declareOptions(CLI::App& parser, const Command& command) {
    Declared declared;
    for (const OptionGroup& group : command.groups)
        for (const Option& option : group.options) {
            const std::string names =
                option.letter == 0 ? "--" + option.name : fmt::format("-{},--{}", option.letter, option.name);
            CLI::Option* added = option.valueName.empty() ? parser.add_flag(names) : parser.add_option(names);
            const bool manyChoices = option.valueName.size() > helpWidth - optionColumn;
            if (!option.valueName.empty())
                added->type_size(static_cast<int>(splitWords(option.valueName).size()))
                    ->option_text(manyChoices ? " NAME" : " " + option.valueName)
                    ->type_name(option.valueName);
            if (option.use == Option::Use::Settings)
                added->option_text("[=OPTIONS]");
            const std::string help = manyChoices ? option.help + " One of " + option.valueName + "." : option.help;
            added->description(withLineBreaks(help, helpWidth - optionColumn))->group(group.title);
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
        if (!word.starts_with('-'))
            throw UsageError(fmt::format("'{}' is one argument too many", word));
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

void callSetters(const Command& command, const CLI::App& parser, const Declared& declared) {
    if (!command.arguments.empty())
        setArguments(command.arguments, parser.get_option(command.arguments.front().name)->results());
    for (const Given& given : inGivenOrder(parser, declared))
        inNameOf(*given.option, [&] { given.option->set(given.text); });
}

/// The program as CLI11 sees it. Only the subcommand that is named gets its options, as declaring all takes time.
class Program {
public:
    Program(const std::vector<Command>& commands, std::string& helpCommand)
        : app_(fmt::format("{}: {}\n", programName, tagline), std::string(programName)) {
        app_.allow_extras()->allow_windows_style_options(false)->require_subcommand(0, 1);
        app_.set_help_flag("-h,--help", "Print this help.")->group("Options");
        for (const Command& command : commands) {
            names_.push_back(command.name);
            CLI::App* parser = app_.add_subcommand(command.name, command.summary)->group("Commands");
            parser->preparse_callback([this, parser, &command, &helpCommand](std::size_t /*words*/) {
                chosen_ = &command;
                helpCommand += " " + command.name;
                parser->formatter(std::make_shared<CommandFormatter>(command));
                parser->get_help_ptr()->group("Options");
                declareArguments(*parser, command);
                declared_ = declareOptions(*parser, command);
            });
        }
        app_.prefix_command(); // Nothing after an unknown command is read.
        app_.set_version_flag("--version", versionText(), "Print the version.")->group("Options");
        app_.formatter(std::make_shared<ProgramFormatter>());
        app_.footer(fmt::format("Example:\n  {0} retarget walk heavy -o walk.glb\n\n"
                                "'{0} COMMAND --help' gives a command's options.\n{1}",
                                programName, withLineBreaks(conventions)));
    }

    Exit run(std::vector<std::string> words) {
        std::ranges::reverse(words);
        try {
            app_.parse(words);
        } catch (const CLI::CallForVersion& version) {
            printResult(fmt::format("{}\n", version.what()));
            return Exit::Success;
        } catch (const CLI::CallForHelp&) {
            refuseUnknownCommand();
            printResult(app_.help());
            return Exit::Success;
        } catch (const CLI::ParseError& error) {
            refuseUnknownWords();
            throw UsageError(error.what());
        }
        refuseUnknownWords();
        if (chosen_ == nullptr) {
            std::fputs(app_.help().c_str(), stderr);
            return Exit::BadUsage;
        }
        callSetters(*chosen_, *app_.get_subcommand(chosen_->name), declared_);
        return chosen_->run();
    }

private:
    void refuseUnknownCommand() const {
        for (const std::string& word : app_.remaining())
            throw UsageError(fmt::format("unknown command {}{}", excerpt(word), suggestion(word, names_)));
    }

    void refuseUnknownWords() const {
        refuseUnknownCommand();
        if (chosen_ != nullptr)
            refuseUnknownOptions(*app_.get_subcommand(chosen_->name), declared_);
    }

    CLI::App app_;
    std::vector<std::string> names_;
    const Command* chosen_ = nullptr;
    Declared declared_;
};

} // namespace

Exit runCommandLine(const std::vector<Command>& commands, std::vector<std::string> words, std::string& helpCommand) {
    if (!words.empty() && words.front() == "help")
        words.front() = "--help";
    return Program(commands, helpCommand).run(std::move(words));
}

} // namespace understudy::cli
