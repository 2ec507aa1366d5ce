#include "core/batch/folder_lock.h"

#include <fcntl.h>

#ifdef _WIN32
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#else
#include <cerrno>
#include <unistd.h>
#endif

namespace understudy {
namespace {

#ifdef _WIN32
int openLockFile(const std::filesystem::path& file) {
    return _wopen(file.c_str(), _O_RDWR | _O_CREAT | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
}

/// Locks the bytes unless another has them, and is true in that case. A `count` of 0 is all from `first` on.
bool isLockedByAnother(int descriptor, int first, int count) {
    OVERLAPPED from{};
    from.Offset = first;
    return LockFileEx(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)),
                      LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, count == 0 ? MAXDWORD : count, 0,
                      &from) == 0 &&
           GetLastError() == ERROR_LOCK_VIOLATION;
}
#else
int openLockFile(const std::filesystem::path& file) {
    return ::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

bool isLockedByAnother(int descriptor, int first, int count) {
#ifdef F_OFD_SETLK
    constexpr int command = F_OFD_SETLK; // It also holds between two batches of one process.
#else
    constexpr int command = F_SETLK;
#endif
    struct flock range {};
    range.l_type = F_WRLCK;
    range.l_start = first;
    range.l_len = count;
    return ::fcntl(descriptor, command, &range) != 0 && (errno == EAGAIN || errno == EACCES);
}
#endif

} // namespace

FolderLock::FolderLock(const std::filesystem::path& stateFolder, const Shard& shard)
    : descriptor_(openLockFile(stateFolder / "lock")) {
    // A shard locks the byte of its number, and a whole batch every byte.
    const bool whole = shard.count == 1;
    if (descriptor_ < 0 || !isLockedByAnother(descriptor_, whole ? 0 : shard.index, whole ? 0 : 1))
        return;
    ::close(descriptor_);
    throw Error({stateFolder.parent_path()},
                "another batch is writing to this folder; wait for it to end, or choose another folder");
}

FolderLock::~FolderLock() {
    if (descriptor_ >= 0)
        ::close(descriptor_);
}

} // namespace understudy
