#pragma once

#include "core/io/scene/image.h"

#include <array>

/// What the readers of images share. Whatever would read past the end of its bytes throws Error.
namespace understudy::images {

/// An image that has no samples yet. Throws for one that is empty or too large.
Image ofSize(std::int64_t width, std::int64_t height, int channels);
[[noreturn]] void refuseDamaged();

/// Removes `count` bytes from the front of `rest`, and returns them.
std::string_view takeBytes(std::string_view& rest, std::size_t count);
/// The same for a big-endian number of up to four bytes.
std::uint32_t takeBig(std::string_view& rest, std::size_t size);
std::uint32_t littleAt(std::string_view bytes, std::size_t at, std::size_t size);

/// The bits of each channel in a packed pixel.
using ChannelMasks = std::array<std::uint32_t, 4>;
inline constexpr ChannelMasks byteMasks{0xFF0000, 0xFF00, 0xFF, 0xFF000000};
inline constexpr ChannelMasks fiveBitMasks{0x7C00, 0x3E0, 0x1F, 0};

void appendPacked(Image& image, std::uint32_t pixel, const ChannelMasks& masks);
void turnUpsideDown(Image& image);

} // namespace understudy::images
