#include "core/base/atomic_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <cerrno>
#include <fcntl.h>
#include <fmt/format.h>
#include <random>
#include <sys/stat.h>
#include <utility>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace understudy {
namespace {

namespace fs = std::filesystem;

std::error_code lastSystemError() {
    return {errno, std::generic_category()};
}

enum class Opening { Existing, OnlyNew };

std::FILE* openForWriting(const fs::path& path, Opening opening) {
#ifdef _WIN32
    // MinGW's _wfopen has no mode "x".
    const int flags =
        _O_WRONLY | _O_CREAT | _O_BINARY | _O_NOINHERIT | (opening == Opening::OnlyNew ? _O_EXCL : _O_APPEND);
    const int descriptor = _wopen(path.c_str(), flags, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
#else
    return std::fopen(path.c_str(), opening == Opening::OnlyNew ? "wbx" : "ab");
#endif
}

/// Linux can write a file that has no name yet, so that a program that is killed leaves nothing behind. Null where
/// that cannot be done.
std::FILE* openNameless([[maybe_unused]] const fs::path& folder, [[maybe_unused]] const fs::file_status& replaced) {
#ifdef __linux__
    if (::access("/proc/self/fd", X_OK) != 0)
        return nullptr;
    const int descriptor = ::open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return nullptr;
    if (fs::exists(replaced))
        ::fchmod(descriptor, static_cast<mode_t>(replaced.permissions()));
    if (std::FILE* stream = ::fdopen(descriptor, "wb"))
        return stream;
    ::close(descriptor);
#endif
    return nullptr;
}

/// True also for a file that has its name already.
bool giveName([[maybe_unused]] std::FILE* stream, [[maybe_unused]] const fs::path& name) {
#ifdef __linux__
    const std::string handle = fmt::format("/proc/self/fd/{}", ::fileno(stream));
    return ::access(name.c_str(), F_OK) == 0 ||
           ::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
#else
    return true;
#endif
}

/// Without this, a power cut just after the rename can leave the new name on a file with nothing in it.
bool syncToDisk(std::FILE* stream) {
    if (std::fflush(stream) != 0)
        return false;
#ifdef _WIN32
    return ::_commit(::_fileno(stream)) == 0;
#else
    return ::fsync(::fileno(stream)) == 0 || errno == EINVAL; // Some file systems cannot sync.
#endif
}

constexpr std::size_t writebackBytes = std::size_t{4} << 20U;

/// Has the disk begin on the block of that size which the last `count` bytes completed, if any, and does not wait. So
/// little is left for syncToDisk().
void startWriteback([[maybe_unused]] std::FILE* stream, [[maybe_unused]] std::size_t count) {
#ifdef __linux__
    constexpr auto block = static_cast<off_t>(writebackBytes);
    if (const off_t end = ::ftello(stream); end >= block && end % block < static_cast<off_t>(count))
        ::sync_file_range(::fileno(stream), end - end % block - block, block, SYNC_FILE_RANGE_WRITE);
#endif
}

/// True for a name such as /dev/fd/1, which stands for a file that the program has open.
bool namesDescriptor(const fs::path& path) {
    std::error_code ignored;
    return fs::equivalent(path.parent_path(), "/dev/fd", ignored);
}

/// It shares the descriptor's place in the file, so what a shell opened for appending is appended to.
std::FILE* openDescriptor([[maybe_unused]] const fs::path& path) {
#ifndef _WIN32
    const int copy = ::dup(static_cast<int>(parseInteger(path.filename().native()).value_or(-1)));
    if (std::FILE* stream = copy < 0 ? nullptr : ::fdopen(copy, "wb"); stream != nullptr || copy < 0)
        return stream;
    ::close(copy);
#endif
    return nullptr;
}

/// Follows links, also one whose target does not exist yet.
fs::path followLinks(fs::path path) {
    constexpr int longestChain = 40;
    std::error_code code;
    for (int i = 0; i < longestChain && fs::is_symlink(path, code) && !namesDescriptor(path); ++i)
        path = path.parent_path() / fs::read_symlink(path, code);
    return path;
}

std::string writeFailureCause(const std::error_code& code) {
    if (code == std::errc::no_space_on_device)
        return "the disk is full; free some space or choose another place";
    if (code == std::errc::no_such_file_or_directory)
        return "its folder does not exist; create the folder first";
    if (code == std::errc::permission_denied || code == std::errc::operation_not_permitted)
        return "permission denied; choose a place that you may write to";
    if (code == std::errc::is_a_directory)
        return "it is a folder; name a file in it";
    return code.message();
}

[[noreturn]] void failToWrite(const fs::path& destination, const std::error_code& code) {
    throw Error({destination}, "cannot write the file: " + writeFailureCause(code));
}

/// Where a file of a group is kept while it may still have to be put back.
fs::path backupBeside(fs::path temporary) {
    return temporary.replace_extension(".old");
}

thread_local FileGroup* openGroup = nullptr;

} // namespace

AtomicFile::AtomicFile(fs::path destination)
    : destination_(std::move(destination)), resolved_(followLinks(destination_)) {
    if (destination_.empty())
        throw Error("the name of the file to write is empty");
    std::error_code code;
    const fs::file_status status = fs::status(destination_, code);
    if (fs::is_directory(status))
        fail(std::make_error_code(std::errc::is_a_directory));
    if (code && status.type() != fs::file_type::not_found)
        fail(code);
    if (namesDescriptor(resolved_)) {
        stream_ = openDescriptor(resolved_);
        if (stream_ == nullptr)
            fail(lastSystemError());
        return;
    }
    if (fs::exists(status)) {
        // Opening it also refuses a write-protected file, which a rename would replace.
        stream_ = openForWriting(destination_, Opening::Existing);
        if (stream_ == nullptr)
            fail(lastSystemError());
        if (!fs::is_regular_file(status))
            return;
        std::fclose(stream_);
    }
    std::random_device random;
    temporary_ = resolved_.parent_path() / fmt::format(".understudy-{:08x}{:08x}.tmp", random(), random());
    stream_ = openNameless(resolved_.parent_path(), status);
    if (stream_ != nullptr)
        return;
    stream_ = openForWriting(temporary_, Opening::OnlyNew);
    if (stream_ == nullptr)
        fail(lastSystemError());
    if (fs::exists(status))
        fs::permissions(temporary_, status.permissions(), code);
}

AtomicFile::~AtomicFile() {
    if (stream_ != nullptr)
        std::fclose(stream_);
    std::error_code ignored;
    if (!temporary_.empty())
        fs::remove(temporary_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
    for (std::size_t done = 0; done < bytes.size(); done += writebackBytes) {
        const std::string_view piece = bytes.substr(done, writebackBytes);
        if (std::fwrite(piece.data(), 1, piece.size(), stream_) != piece.size())
            fail(lastSystemError());
        if (!temporary_.empty())
            startWriteback(stream_, piece.size());
    }
}

void AtomicFile::commit() {
    if (!temporary_.empty() && !(syncToDisk(stream_) && giveName(stream_, temporary_)))
        fail(lastSystemError());
    if (std::fclose(std::exchange(stream_, nullptr)) != 0)
        fail(lastSystemError());
    if (temporary_.empty())
        return;
    std::error_code code;
    if (openGroup != nullptr)
        openGroup->files_.push_back({destination_, resolved_, temporary_});
    else
        fs::rename(temporary_, resolved_, code);
    if (code)
        fail(code);
    temporary_.clear();
}

void AtomicFile::fail(const std::error_code& code) const {
    failToWrite(destination_, code);
}

FileGroup::FileGroup() {
    if (openGroup == nullptr)
        openGroup = this;
}

FileGroup::~FileGroup() {
    if (openGroup == this)
        openGroup = nullptr;
    std::error_code ignored;
    for (const Waiting& file : files_)
        fs::remove(file.temporary, ignored);
    for (; !newFolders_.empty(); newFolders_.pop_back())
        fs::remove(newFolders_.back(), ignored); // Only if it is empty.
}

void FileGroup::commit() {
    std::error_code ignored;
    for (std::size_t i = 0; i < files_.size(); ++i) {
        const Waiting& file = files_[i];
        std::error_code code;
        if (i + 1 < files_.size() && fs::is_regular_file(file.resolved, ignored)) {
            fs::create_hard_link(file.resolved, backupBeside(file.temporary), code);
            if (code) // Some file systems have no links.
                fs::copy_file(file.resolved, backupBeside(file.temporary), code);
        }
        if (!code)
            fs::rename(file.temporary, file.resolved, code);
        if (!code)
            continue;
        fs::remove(backupBeside(file.temporary), ignored);
        while (i-- > 0) {
            if (const fs::path backup = backupBeside(files_[i].temporary); fs::exists(backup, ignored))
                fs::rename(backup, files_[i].resolved, ignored);
            else
                fs::remove(files_[i].resolved, ignored);
        }
        failToWrite(file.destination, code);
    }
    for (const Waiting& file : std::exchange(files_, {}))
        fs::remove(backupBeside(file.temporary), ignored);
    newFolders_.clear();
}

void makeFolder(const fs::path& folder) {
    std::error_code code;
    if (openGroup != nullptr) {
        std::vector<fs::path> missing;
        for (fs::path above = folder; above.has_relative_path() && !fs::exists(fs::symlink_status(above, code));
             above = above.parent_path())
            missing.push_back(above);
        openGroup->newFolders_.insert(openGroup->newFolders_.end(), missing.rbegin(), missing.rend());
    }
    fs::create_directories(folder, code);
    if (code)
        throw Error({folder}, "cannot make the folder: " + code.message());
}

void writeFile(const fs::path& destination, std::string_view bytes) {
    AtomicFile file(destination);
    file.write(bytes);
    file.commit();
}

void checkWritable(const fs::path& destination) {
    std::error_code code;
    if (!fs::is_fifo(destination, code)) // Opening and closing a pipe would end its reader's input.
        const AtomicFile trial(destination);
}

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code code;
    if (fs::equivalent(a, b, code))
        return true;
    const auto fullPath = [&](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(followLinks(path), code), code);
    };
    const fs::path fullA = fullPath(a);
    return !fullA.empty() && fullA == fullPath(b);
}

void checkNotAnInput(const fs::path& output, std::span<const fs::path> inputs) {
    for (const fs::path& input : inputs)
        if (!input.empty() && isSameFile(output, input))
            throw Error({output}, "the output is also an input, which is never overwritten; choose another name");
}

} // namespace understudy
