#include "core/base/reader_process.h"

#ifndef _WIN32
#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char** environ; // NOLINT(readability-redundant-declaration): only some systems declare it

namespace understudy::isolation {
namespace {

/// Bytes; 0 where the system does not say.
std::uint64_t addressSpaceInUse() {
    std::array<char, 64> text{};
    const int source = open("/proc/self/statm", O_RDONLY);
    const bool known = source >= 0 && read(source, text.data(), text.size() - 1) > 0;
    close(source);
    return known ? std::strtoull(text.data(), nullptr, 10) * sysconf(_SC_PAGESIZE) : 0;
}

void lowerLimit(decltype(RLIMIT_CPU) resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(limit.rlim_cur, value);
    setrlimit(resource, &limit);
}

/// Starts the program with `output` as its standard output. Returns 0 or an errno value.
int spawn(Words words, int output, pid_t& id) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    const int failure = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

} // namespace

Words ownWords(int argc, char** argv) {
    Words words(argv, argv + argc);
#ifdef __APPLE__
    std::array<char, PATH_MAX> path{};
    std::uint32_t size = PATH_MAX;
    if (argc > 0 && _NSGetExecutablePath(path.data(), &size) == 0)
        words[0] = std::filesystem::absolute(path.data());
#else
    // The link holds even after an upgrade has replaced the program's file.
    if (const char* link = "/proc/self/exe"; argc > 0 && access(link, X_OK) == 0)
        words[0] = link;
#endif
    return words;
}

std::FILE* confine(const Allowance& allowance) {
    const int parent = fcntl(STDOUT_FILENO, F_DUPFD, STDERR_FILENO + 1);
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU, SIGINT, SIGTERM, SIGPIPE})
        std::signal(signal, SIG_DFL);
    lowerLimit(RLIMIT_CORE, 0);
    lowerLimit(RLIMIT_CPU, allowance.processorTime.count());
    if (const std::uint64_t used = addressSpaceInUse(); used > 0)
        lowerLimit(RLIMIT_AS, used + allowance.memoryBytes);
    const int nowhere = open("/dev/null", O_WRONLY); // The parent says what went wrong, in users' terms.
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    return fdopen(parent, "wb");
}

Child::Child(const Words& words, const Allowance& allowance)
    : patienceMs_(static_cast<int>(std::chrono::milliseconds(allowance.processorTime * patience).count())) {
    // A sibling that inherited this pipe's writing end would hide the child's death.
    static std::mutex starting;
    const std::lock_guard lock(starting);
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0)
        throw std::system_error(errno, std::generic_category());
    for (const int end : ends)
        fcntl(end, F_SETFD, FD_CLOEXEC);
    const int cause = spawn(words, ends[1], id_);
    close(ends[1]);
    source_ = ends[0];
    if (cause != 0) {
        close(source_);
        throw std::system_error(cause, std::generic_category());
    }
}

Child::~Child() {
    finish();
    close(source_);
}

bool Child::receive(char* bytes, std::size_t size) {
    while (size > 0) {
        pollfd wanted{source_, POLLIN, 0};
        const int ready = poll(&wanted, 1, patienceMs_);
        silent_ = ready == 0;
        const ssize_t count = ready > 0 ? read(source_, bytes, size) : ready;
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        bytes += std::max<ssize_t>(count, 0);
        size -= std::max<ssize_t>(count, 0);
    }
    return true;
}

bool Child::ranOutOfTime() {
    finish();
    return silent_ || (WIFSIGNALED(status_) && WTERMSIG(status_) == SIGXCPU);
}

void Child::finish() {
    if (id_ <= 0)
        return;
    kill(id_, SIGKILL);
    while (waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
}

} // namespace understudy::isolation
#endif
