#include "core/io/scene/images/decoding.h"

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/base/limits.h"

#include <algorithm>
#include <bit>
#include <fmt/format.h>
#include <utility>

namespace understudy::images {

Image ofSize(std::int64_t width, std::int64_t height, int channels) {
    constexpr std::int64_t longestSide = 1'000'000; // libpng writes no more.
    if (width <= 0 || height <= 0)
        refuseDamaged();
    if (std::max(width, height) > longestSide || std::cmp_greater(width * height * channels, limits::wholeFileBytes))
        throw Error(fmt::format("at {} by {} pixels, it is too large: the limit is {} MiB of pixels", width, height,
                                limits::wholeFileBytes / limits::mebibyte));
    return {static_cast<int>(width), static_cast<int>(height), channels, {}};
}

void refuseDamaged() {
    throw Error("the image is damaged or cut short");
}

std::string_view takeBytes(std::string_view& rest, std::size_t count) {
    if (count > rest.size())
        refuseDamaged();
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

std::uint32_t littleAt(std::string_view bytes, std::size_t at, std::size_t size) {
    return static_cast<std::uint32_t>(unsignedFrom(takeBytes(bytes, at + size).substr(at)));
}

std::uint32_t takeBig(std::string_view& rest, std::size_t size) {
    return static_cast<std::uint32_t>(unsignedFrom(takeBytes(rest, size), true));
}

void appendPacked(Image& image, std::uint32_t pixel, const ChannelMasks& masks) {
    for (int c = 0; c < image.channels; ++c) {
        const int shift = std::countr_zero(masks[c]);
        const std::uint64_t value = (pixel & masks[c]) >> shift;
        const std::uint32_t most = masks[c] >> shift;
        image.samples.push_back(static_cast<std::uint8_t>(most == 255 ? value : (value * 255 + most / 2) / most));
    }
}

void turnUpsideDown(Image& image) {
    const std::size_t row = image.samples.size() / image.height;
    std::uint8_t* top = image.samples.data();
    for (std::uint8_t* bottom = top + image.samples.size() - row; top < bottom; top += row, bottom -= row)
        std::swap_ranges(top, top + row, bottom);
}

} // namespace understudy::images
