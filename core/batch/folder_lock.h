#pragma once

#include "core/batch/batch.h"

namespace understudy {

/// Keeps two batches from doing the same work in one folder. The shards of one split may run side by side. The system
/// ends the lock with its process, so a killed run leaves none behind.
class FolderLock {
public:
    /// Throws Error when another batch has it. Where the file system has no locks, nothing is locked.
    FolderLock(const std::filesystem::path& stateFolder, const Shard& shard);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    int descriptor_ = -1;
};

} // namespace understudy
