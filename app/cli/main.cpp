#include "app/cli/console.h"
#include "app/cli/help.h"
#include "app/cli/parse.h"
#include "core/base/isolation.h"
#include "core/base/text.h"
#include "lib/options/cures.h"

#include <csignal>
#include <fmt/format.h>
#ifdef _WIN32
#include <windows.h>
#endif

namespace understudy::cli {
namespace {

Exit runProgram(const std::vector<std::string>& words) {
    std::string helpCommand(programName);
    try {
        return runCommandLine(allCommands(), words, helpCommand);
    } catch (const UsageError& error) {
        printMessage("error", error.what());
        printMessage("", fmt::format("See '{} --help'.", helpCommand));
        return Exit::BadUsage;
    } catch (const std::bad_alloc&) {
        printMessage("error", "there is not enough memory for these files");
    } catch (const std::exception& error) {
        printMessage("error", textOf(error, options::flagOf));
    }
    return Exit::BadInput;
}

} // namespace
} // namespace understudy::cli

#ifdef _WIN32
int wmain(int argc, wchar_t** argv) {
    understudy::serveIsolatedReader(0, nullptr);
    SetConsoleOutputCP(CP_UTF8);
#else
int main(int argc, char** argv) {
    understudy::serveIsolatedReader(argc, argv);
    std::signal(SIGXFSZ, SIG_IGN); // A limit on file size then fails the write, which says so and cleans up.
#endif
    std::vector<std::string> words;
    for (int i = 1; i < argc; ++i)
        words.push_back(understudy::toUtf8(argv[i]));
    return static_cast<int>(understudy::cli::runProgram(words));
}
