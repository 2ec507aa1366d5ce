#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace understudy {

struct Allowance {
    std::chrono::seconds processorTime{};
    std::uint64_t memoryBytes = 0; ///< Beyond what the program has at its start.
};

/// Far more than reading a sound file of this size needs.
Allowance allowanceFor(const std::filesystem::path& file);

/// A reader that may crash or hang, and so runs in a process of its own. That process is this program started anew:
/// a forked copy would inherit the locks that other threads hold, and wait for them for ever.
/// Define each one at namespace scope, with a name of its own, so that the new process knows it too.
class IsolatedReader {
public:
    using Read = std::string (*)(const std::filesystem::path& file, std::string_view option);

    IsolatedReader(std::string_view name, Read read);

    /// What `read` returns. Throws Error, naming `file`, when it crashes or uses up its allowance.
    /// It runs in the calling process unless serveIsolatedReader() or isolateReadersIn() was called.
    [[nodiscard]] std::string run(const std::filesystem::path& file, std::string_view option,
                                  const Allowance& allowance) const;

private:
    std::string name_;
    Read read_;
};

/// For a library: readers run in `program`, whose main() calls serveIsolatedReader().
void isolateReadersIn(const std::filesystem::path& program);

/// To be called first in main(). In a process that IsolatedReader::run() started, it reads the file and exits.
/// On Windows the arguments are not used.
void serveIsolatedReader(int argc, char** argv);

} // namespace understudy
