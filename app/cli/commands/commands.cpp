#include "app/cli/commands/commands.h"

#include "app/cli/completion.h"
#include "app/cli/console.h"
#include "app/cli/help.h"
#include "lib/options/values.h"

namespace understudy::cli {
namespace {

Command manualCommand() {
    return {.name = "manual",
            .summary = "Print the manual page",
            .description = "Prints the manual page, in roff.",
            .examples = {"manual | man -l -"},
            .run = [] {
                printResult(manualPage(allCommands()));
                return Exit::Success;
            }};
}

Command completionCommand() {
    static constexpr std::array<std::string_view, 3> shells{"bash", "zsh", "fish"};
    static constexpr std::array scripts{bashCompletion, zshCompletion, fishCompletion};
    const auto shell = std::make_shared<std::size_t>();
    return {
        .name = "completion",
        .summary = "Print a completion script for a shell",
        .description = "Prints a script with which a shell completes commands and options.",
        .examples = {"completion bash > understudy-cli.bash"},
        .arguments = {{"SHELL", "bash, zsh or fish.", [=](std::string_view text) { *shell = choiceOf(text, shells); }}},
        .run = [=] {
            printResult(scripts[*shell](allCommands()));
            return Exit::Success;
        }};
}

} // namespace

std::vector<Command> allCommands() {
    std::vector<Command> commands;
    for (const auto make : {infoCommand, mapCommand, checkCommand, convertCommand, retargetCommand, autowalkCommand,
                            crowdCommand, surfaceCommand, calibrateCommand, liveCommand, playCommand, traceCommand,
                            batchCommand, runCommand, manualCommand, completionCommand})
        commands.push_back(make());
    return commands;
}

} // namespace understudy::cli
