#include "app/cli/console.h"
#include "lib/options/cures.h"
#include "lib/options/values.h"

#include <chrono>
#include <cstdio>
#include <fmt/format.h>
#include <mutex>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace understudy::cli {
namespace {

using Clock = std::chrono::steady_clock;

bool isTerminal() {
#ifdef _WIN32
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

struct StatusLine {
    const bool enabled = isTerminal();
    std::mutex mutex;
    Clock::time_point drawn = Clock::now(); ///< A job that ends before the first redraw shows none.
    std::size_t width = 0;

    void draw(std::string_view text) {
        if (width > 0 || !text.empty())
            std::fputs(fmt::format("\r{:{}}\r{}", "", std::max<std::size_t>(width, 1), text).c_str(), stderr);
        width = text.size();
    }
};

StatusLine& statusLine() {
    static StatusLine line;
    return line;
}

} // namespace

void printResult(std::string_view text) {
    clearStatus();
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw Error("cannot write to standard output");
}

void printMessage(std::string_view kind, std::string_view text) {
    StatusLine& line = statusLine();
    const std::scoped_lock lock(line.mutex);
    line.draw({});
    std::fputs(fmt::format("{}{}{}\n", kind, kind.empty() ? "" : ": ", options::printable(text)).c_str(), stderr);
}

void printDiagnostics(const Diagnostics& diagnostics, bool quiet) {
    for (const Diagnostic& entry : diagnostics.all())
        if (entry.severity == Severity::Warning || !quiet)
            printMessage(entry.severity == Severity::Warning ? "warning" : "note", entry.text(options::flagOf));
}

void showStatus(float fraction, std::string_view text) {
    constexpr int barWidth = 20;
    StatusLine& line = statusLine();
    if (!line.enabled)
        return;
    const std::scoped_lock lock(line.mutex);
    if (Clock::now() - line.drawn < std::chrono::milliseconds(200))
        return;
    line.drawn = Clock::now();
    const std::string bar(static_cast<std::size_t>(std::clamp(fraction, 0.0F, 1.0F) * barWidth), '#');
    line.draw(fmt::format("[{:{}}] {:3.0f}% {}", bar, barWidth, fraction * 100, text));
}

void clearStatus() {
    StatusLine& line = statusLine();
    const std::scoped_lock lock(line.mutex);
    line.draw({});
}

Progress::Listener statusListener(std::string title, bool quiet) {
    if (quiet || !statusLine().enabled)
        return {};
    return [title = std::move(title)](float fraction) {
        showStatus(fraction, title);
        return true;
    };
}

} // namespace understudy::cli
