#pragma once

#include "app/cli/command.h"

namespace understudy::cli {

/// Prints the help or the version, or calls the named command's setters in the order of `words` and runs it. Throws
/// UsageError; `helpCommand` has then grown by the command's name, if there was one.
Exit runCommandLine(const std::vector<Command>& commands, std::vector<std::string> words, std::string& helpCommand);

} // namespace understudy::cli
