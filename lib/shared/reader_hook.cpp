#include "lib/shared/reader_hook.h"

#include "core/base/isolation.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace {

/// The reader's program is beside the library, whose file is found by the address of something in it.
std::filesystem::path readerProgram(const void* inLibrary) {
#ifdef _WIN32
    HMODULE library = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       static_cast<const wchar_t*>(inLibrary), &library);
    std::wstring file(32768, L'\0');
    file.resize(GetModuleFileNameW(library, file.data(), static_cast<DWORD>(file.size())));
    return std::filesystem::path(file).replace_filename("understudy-reader.exe");
#else
    Dl_info library{};
    std::error_code ignored;
    if (dladdr(inLibrary, &library) == 0)
        return {};
    return std::filesystem::canonical(library.dli_fname, ignored).replace_filename("understudy-reader");
#endif
}

/// The host may be any program, such as Python, so it cannot be started anew to read a file.
const struct ReaderHook {
    ReaderHook() { understudy::isolateReadersIn(readerProgram(this)); }
} readerHook;

} // namespace

void understudy::api::serveReader(int argc, char** argv) {
    serveIsolatedReader(argc, argv);
}
