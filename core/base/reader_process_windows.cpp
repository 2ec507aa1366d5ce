#include "core/base/reader_process.h"

#ifdef _WIN32
#include "core/base/error.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <io.h>
#include <mutex>
#include <system_error>
#include <thread>
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>

namespace understudy::isolation {
namespace {

constexpr UINT outOfTimeCode = ERROR_TIMEOUT;

/// In quotes, as CommandLineToArgvW takes them off again: backslashes are doubled only before a quote.
std::wstring quotedWord(const std::string& word) {
    std::wstring text = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t c : pathFromUtf8(word).wstring()) {
        if (c == L'"')
            text.append(backslashes + 1, L'\\');
        backslashes = c == L'\\' ? backslashes + 1 : 0;
        text += c;
    }
    return text.append(backslashes, L'\\') + L"\" ";
}

std::chrono::microseconds processorTimeUsed() {
    FILETIME start{};
    FILETIME end{};
    FILETIME kernel{};
    FILETIME user{};
    GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
    const auto ticks = [](FILETIME time) { return std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime; };
    return std::chrono::microseconds((ticks(kernel) + ticks(user)) / 10);
}

void endWhenTimeIsUp(std::chrono::seconds processorTime) {
    const auto deadline = std::chrono::steady_clock::now() + processorTime * patience;
    while (processorTimeUsed() < processorTime && std::chrono::steady_clock::now() < deadline)
        Sleep(100);
    TerminateProcess(GetCurrentProcess(), outOfTimeCode);
}

void limitMemory(std::uint64_t bytes) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.ProcessMemoryLimit = bytes;
    const HANDLE job = CreateJobObjectW(nullptr, nullptr);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
}

[[noreturn]] void throwSystemError(DWORD code) {
    throw std::system_error(static_cast<int>(code), std::system_category());
}

} // namespace

/// `argv` is in the system's code page, which cannot hold every name.
Words ownWords(int /*argc*/, char** /*argv*/) {
    int count = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::wstring program(32768, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size())));
    Words words{toUtf8(program)};
    for (int i = 1; i < count; ++i)
        words.push_back(toUtf8(wide[i]));
    LocalFree(wide);
    return words;
}

std::FILE* confine(const Allowance& allowance) {
    // A crash must end the child at once, with no dialog. The parent says what went wrong, in users' terms.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    std::signal(SIGABRT, [](int) { std::_Exit(1); });
    limitMemory(allowance.memoryBytes);
    std::thread(endWhenTimeIsUp, allowance.processorTime).detach();
    const int parent = _dup(1);
    _setmode(parent, _O_BINARY);
    _dup2(_open("NUL", _O_WRONLY), 1);
    return _fdopen(parent, "wb");
}

Child::Child(const Words& words, const Allowance& /*allowance*/) {
    std::wstring commandLine;
    for (const std::string& word : words)
        commandLine += quotedWord(word);
    // A sibling that inherited this pipe's writing end would hide the child's death.
    static std::mutex starting;
    const std::lock_guard lock(starting);
    STARTUPINFOW startup{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK};
    if (CreatePipe(&source_, &startup.hStdOutput, nullptr, 1U << 16U) == 0)
        throwSystemError(GetLastError());
    SetHandleInformation(startup.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    PROCESS_INFORMATION started{};
    const BOOL running = CreateProcessW(pathFromUtf8(words.front()).c_str(), commandLine.data(), nullptr, nullptr, TRUE,
                                        CREATE_NO_WINDOW, nullptr, nullptr, &startup, &started);
    const DWORD cause = GetLastError();
    CloseHandle(startup.hStdOutput);
    if (running == 0) {
        CloseHandle(source_);
        throwSystemError(cause);
    }
    CloseHandle(started.hThread);
    process_ = started.hProcess;
}

Child::~Child() {
    TerminateProcess(process_, 1);
    CloseHandle(process_);
    CloseHandle(source_);
}

bool Child::receive(char* bytes, std::size_t size) {
    for (DWORD count = 0; size > 0; bytes += count, size -= count)
        if (ReadFile(source_, bytes, static_cast<DWORD>(std::min<std::size_t>(size, 1U << 20U)), &count, nullptr) == 0)
            return false;
    return true;
}

bool Child::ranOutOfTime() {
    constexpr DWORD graceMs = 5000; // Its pipe closes a moment before it has an exit code.
    WaitForSingleObject(process_, graceMs);
    DWORD code = 0;
    return GetExitCodeProcess(process_, &code) != 0 && code == outOfTimeCode;
}

} // namespace understudy::isolation
#endif
