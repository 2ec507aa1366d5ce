#include "core/io/npz/npz_archive.h"

#include "core/base/text.h"

#include <bit>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zip.h>

namespace understudy {
namespace {

std::string npyHeader(std::string_view type, const NpzArchive::Shape& shape) {
    constexpr std::size_t prefixBytes = 10;
    constexpr std::size_t alignment = 64;
    std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   std::endian::native == std::endian::little ? '<' : '>', type, fmt::join(shape, ", "),
                                   shape.size() == 1 ? "," : "");
    text.append(alignment - 1 - (prefixBytes + text.size()) % alignment, ' ').push_back('\n');
    // The magic, version 1.0, and the text's length in two bytes, the low one first.
    return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(text.size()) + static_cast<char>(text.size() >> 8U) +
           text;
}

/// Writing a zip in memory can fail in no other way.
void requireMemory(bool succeeded) {
    if (!succeeded)
        throw std::bad_alloc();
}

zip_buffer_fragment_t fragmentOf(std::span<const std::byte> bytes) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): libzip only reads the fragments of a member.
    return {const_cast<zip_uint8_t*>(reinterpret_cast<const zip_uint8_t*>(bytes.data())), bytes.size()};
}

} // namespace

NpzArchive::NpzArchive(const std::filesystem::path& file)
    : file_(file), zip_(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free) {
    requireMemory(zip_ != nullptr);
}

void NpzArchive::add(std::string_view name, std::span<const float> values, const Shape& shape) {
    addArray(name, "f4", shape, std::as_bytes(values));
}

void NpzArchive::add(std::string_view name, std::span<const std::int32_t> values) {
    addArray(name, "i4", {values.size()}, std::as_bytes(values));
}

void NpzArchive::add(std::string_view name, double value) {
    addArray(name, "f8", {}, std::as_bytes(std::span(&value, 1)));
}

void NpzArchive::add(std::string_view name, std::int32_t value) {
    addArray(name, "i4", {}, std::as_bytes(std::span(&value, 1)));
}

void NpzArchive::addFlags(std::string_view name, std::span<const std::uint8_t> values, const Shape& shape) {
    addArray(name, "b1", shape, std::as_bytes(values));
}

void NpzArchive::addText(std::string_view name, const std::vector<std::string>& texts, const Shape& shape) {
    std::vector<std::u32string> wide;
    std::size_t width = 1;
    for (const std::string& text : texts) {
        // A path is the standard library's one converter from UTF-8 that is not deprecated.
        wide.push_back(pathFromUtf8(validUtf8(text)).u32string());
        width = std::max(width, wide.back().size());
    }
    std::u32string padded;
    for (const std::u32string& text : wide)
        padded.append(text).append(width - text.size(), 0);
    addArray(name, fmt::format("U{}", width), shape, std::as_bytes(std::span(padded)));
}

void NpzArchive::addArray(std::string_view name, std::string_view type, const Shape& shape,
                          std::span<const std::byte> data) {
    constexpr zip_uint16_t firstDosDate = 0x21; // 1 January 1980, so that the bytes do not depend on the day.
    const std::string header = npyHeader(type, shape);
    const std::array fragments{fragmentOf(std::as_bytes(std::span(header))), fragmentOf(data)};
    // libzip reads a member when the archive is closed, so it is closed while the caller still holds `data`.
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open_from_source(zip_.get(), 0, nullptr), zip_discard);
    requireMemory(archive != nullptr);
    zip_source_keep(zip_.get());
    zip_source_t* member = zip_source_buffer_fragment(archive.get(), fragments.data(), fragments.size(), 0);
    const zip_int64_t index = zip_file_add(archive.get(), fmt::format("{}.npy", name).c_str(), member, 0);
    requireMemory(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0 &&
                  zip_file_set_dostime(archive.get(), index, 0, firstDosDate, 0) == 0 && zip_close(archive.get()) == 0);
    std::ignore = archive.release(); // Closing freed it.
}

void NpzArchive::commit() {
    requireMemory(zip_source_open(zip_.get()) == 0);
    std::string block(limits::mebibyte, '\0');
    while (const zip_int64_t count = zip_source_read(zip_.get(), block.data(), block.size())) {
        requireMemory(count > 0);
        file_.write(std::string_view(block).substr(0, count));
    }
    file_.commit();
}

} // namespace understudy
