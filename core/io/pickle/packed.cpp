#include "core/io/pickle/packed.h"

#include "core/base/bytes.h"
#include "core/base/text.h"

#include <bzlib.h>
#include <fmt/format.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zip.h>
#include <zlib.h>

namespace understudy {
namespace {

/// Up to `most` bytes from `read`, which fills a buffer and returns how much of it; 0 at the end.
std::string drain(std::size_t most, DataStore& store, const std::function<std::size_t(char*, std::size_t)>& read,
                  std::size_t expected = 0) {
    constexpr std::size_t blockBytes = 65536;
    std::string bytes;
    bytes.reserve(expected);
    while (bytes.size() < most) {
        const std::size_t had = bytes.size();
        bytes.resize(had + std::min(most - had, blockBytes));
        const std::size_t got = read(&bytes[had], bytes.size() - had);
        bytes.resize(had + got);
        if (got == 0)
            break;
        store.countUnpacked(got);
    }
    if (bytes.size() >= arrayBytesLimit)
        store.refuse("it unpacks to more than 4 GiB, which is the limit");
    return bytes;
}

[[noreturn]] void refuseCompressed(std::string_view method, const DataStore& store) {
    store.refuse(fmt::format("its {} data is damaged or cut short", method));
}

/// zlib, libbz2 and liblzma have streams of one form. `step` decodes until the output is full, if it can, and returns
/// true at the stream's end.
template <class Stream, class Step>
std::string drainStream(Stream& stream, std::string_view bytes, std::string_view method, DataStore& store, Step step) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the input is only read.
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(bytes.data()));
    stream.avail_in = static_cast<decltype(stream.avail_in)>(bytes.size());
    bool ended = false;
    return drain(arrayBytesLimit, store, [&](char* buffer, std::size_t size) {
        stream.next_out = reinterpret_cast<decltype(stream.next_out)>(buffer);
        stream.avail_out = static_cast<decltype(stream.avail_out)>(size);
        ended = ended || step();
        if (!ended && stream.avail_out > 0)
            refuseCompressed(method, store);
        return size - stream.avail_out;
    });
}

std::string unpackZlib(std::string_view bytes, DataStore& store) {
    constexpr int zlibOrGzip = MAX_WBITS + 32;
    z_stream stream{};
    if (inflateInit2(&stream, zlibOrGzip) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, inflateEnd);
    return drainStream(stream, bytes, "zlib", store, [&] { return inflate(&stream, Z_NO_FLUSH) == Z_STREAM_END; });
}

std::string unpackBz2(std::string_view bytes, DataStore& store) {
    bz_stream stream{};
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK)
        throw std::bad_alloc();
    const std::unique_ptr<bz_stream, decltype(&BZ2_bzDecompressEnd)> ender(&stream, BZ2_bzDecompressEnd);
    return drainStream(stream, bytes, "bz2", store, [&] {
        const int status = BZ2_bzDecompress(&stream);
        if (status < 0)
            refuseCompressed("bz2", store);
        return status == BZ_STREAM_END;
    });
}

std::string unpackLzma(std::string_view bytes, DataStore& store) {
    constexpr std::uint64_t mostMemory = 128 * limits::mebibyte; // The strongest level needs half of this.
    lzma_stream stream{};
    if (lzma_auto_decoder(&stream, mostMemory, 0) != LZMA_OK)
        throw std::bad_alloc();
    const std::unique_ptr<lzma_stream, void (*)(lzma_stream*)> ender(&stream, lzma_end);
    return drainStream(stream, bytes, "lzma", store, [&] { return lzma_code(&stream, LZMA_RUN) == LZMA_STREAM_END; });
}

std::string unpackLz4(std::string_view bytes, DataStore& store) {
    LZ4F_dctx* context = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0)
        throw std::bad_alloc();
    const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> ender(context,
                                                                                     LZ4F_freeDecompressionContext);
    bool ended = false;
    return drain(arrayBytesLimit, store, [&](char* buffer, std::size_t size) -> std::size_t {
        if (ended)
            return 0;
        std::size_t taken = bytes.size();
        const std::size_t status = LZ4F_decompress(context, buffer, &size, bytes.data(), &taken, nullptr);
        ended = status == 0;
        if (LZ4F_isError(status) != 0 || (!ended && size == 0))
            refuseCompressed("lz4", store);
        bytes.remove_prefix(taken);
        return size;
    });
}

} // namespace

std::optional<std::string> decompressed(std::string_view bytes, DataStore& store) {
    using namespace std::string_view_literals;
    constexpr int zlibHeaderCheck = 31;
    if (bytes.starts_with("\x1F\x8B") ||
        (bytes.starts_with('\x78') && unsignedFrom(bytes.substr(0, 2), true) % zlibHeaderCheck == 0))
        return unpackZlib(bytes, store);
    if (bytes.starts_with("BZh"))
        return unpackBz2(bytes, store);
    if (bytes.starts_with("\xFD\x37zXZ") || bytes.starts_with("\x5D\0"sv))
        return unpackLzma(bytes, store);
    if (bytes.starts_with("\x04\x22\x4D\x18"))
        return unpackLz4(bytes, store);
    return std::nullopt;
}

ZipMembers::ZipMembers(std::string_view bytes, DataStore& store) : zipBytes_(bytes.size()), store_(&store) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
    zip_t* const opened = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (opened == nullptr) {
        zip_source_free(source);
        store.refuse(fmt::format("its zip is damaged or cut short ({})", cause));
    }
    zip_ = {opened, zip_discard};
}

std::size_t ZipMembers::size() const {
    return static_cast<std::size_t>(zip_get_num_entries(zip_.get(), 0));
}

std::string_view ZipMembers::name(std::size_t member) const {
    const char* const path = zip_get_name(zip_.get(), member, ZIP_FL_ENC_GUESS);
    return path == nullptr ? "" : path;
}

std::optional<std::size_t> ZipMembers::find(const std::string& name) const {
    const zip_int64_t member = zip_name_locate(zip_.get(), name.c_str(), ZIP_FL_ENC_GUESS);
    return member < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(member));
}

std::string ZipMembers::unpack(std::size_t member, std::size_t most) const {
    const auto refuse = [&](const char* cause) {
        store_->refuse(fmt::format("{} cannot be unpacked ({})", excerpt(name(member)), cause));
    };
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(zip_.get(), member, 0), zip_fclose);
    if (!stream)
        refuse(zip_strerror(zip_.get()));
    const auto read = [&](char* buffer, std::size_t size) {
        const zip_int64_t got = zip_fread(stream.get(), buffer, size);
        if (got < 0)
            refuse(zip_file_strerror(stream.get()));
        return static_cast<std::size_t>(got);
    };
    return drain(most, *store_, read, most < arrayBytesLimit ? std::min(most, zipBytes_) : 0);
}

} // namespace understudy
