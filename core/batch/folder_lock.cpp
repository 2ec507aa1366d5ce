#include "core/batch/folder_lock.h"

#ifdef __linux__
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace understudy {

FolderLock::FolderLock(const std::filesystem::path& stateFolder, const Shard& shard)
    : descriptor_(::open((stateFolder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    // A shard locks the byte of its number, and a whole batch every byte.
    struct flock range {};
    range.l_type = F_WRLCK;
    range.l_start = shard.count == 1 ? 0 : shard.index;
    range.l_len = shard.count == 1 ? 0 : 1;
    if (::fcntl(descriptor_, F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES))
        return;
    ::close(descriptor_);
    throw Error({stateFolder.parent_path()},
                "another batch is writing to this folder; wait for it to end, or choose another folder");
}

FolderLock::~FolderLock() {
    ::close(descriptor_);
}

} // namespace understudy
#else
understudy::FolderLock::FolderLock(const std::filesystem::path&, const Shard&) {}
understudy::FolderLock::~FolderLock() = default;
#endif
