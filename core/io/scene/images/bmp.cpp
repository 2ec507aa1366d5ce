#include "core/base/error.h"
#include "core/io/scene/images/decoding.h"
#include "core/io/scene/images/readers.h"

#include <algorithm>
#include <bit>

namespace understudy::images {
namespace {

/// A row's pixel of 1 to 32 bits.
std::uint32_t bmpPixel(std::string_view row, std::size_t x, std::size_t bits) {
    if (bits >= 8)
        return littleAt(row, x * (bits / 8), bits / 8);
    return littleAt(row, x * bits / 8, 1) >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
}

ChannelMasks bmpMasks(std::string_view file, std::uint32_t headerSize, std::uint32_t bits) {
    constexpr std::uint32_t bitFields = 3;
    const std::uint32_t compression = headerSize < 40 ? 0 : littleAt(file, 30, 4);
    if (compression == 0)
        return bits == 16 ? fiveBitMasks : byteMasks;
    if (compression != bitFields || bits < 16)
        throw Error("it is a compressed BMP; save it as PNG");
    const ChannelMasks masks{littleAt(file, 54, 4), littleAt(file, 58, 4), littleAt(file, 62, 4),
                             headerSize < 56 ? 0 : littleAt(file, 66, 4)};
    if (masks[0] == 0 || masks[1] == 0 || masks[2] == 0)
        refuseDamaged();
    return masks;
}

/// Most writers of 32-bit BMP leave the fourth byte at zero, and mean no alpha by it.
void fillUnusedAlpha(Image& image) {
    for (std::size_t i = 0; i < image.pixelCount(); ++i)
        if (image.sample(i, ImageChannel::Alpha) != 0)
            return;
    for (std::size_t i = 0; i < image.pixelCount(); ++i)
        image.samples[4 * i + 3] = 255;
}

} // namespace

Image readBmp(std::string_view file, ImagePart part) {
    const std::uint32_t headerSize = littleAt(file, 14, 4);
    const bool isOs2 = headerSize == 12;
    const std::size_t field = isOs2 ? 2 : 4;
    const std::int64_t height = static_cast<std::int32_t>(littleAt(file, 18 + field, field)); // Negative: from the top.
    const std::uint32_t bits = littleAt(file, 20 + 2 * field, 2);
    if ((!isOs2 && (headerSize < 40 || headerSize > 124)) || bits > 32 || (bits != 24 && !std::has_single_bit(bits)))
        refuseDamaged();
    const ChannelMasks masks = bmpMasks(file, headerSize, bits);
    const bool alpha = (bits == 16 || bits == 32) && masks[3] != 0;
    Image image = ofSize(littleAt(file, 18, field), std::abs(height), alpha ? 4 : 3);
    if (part == ImagePart::Header)
        return image;
    std::string_view rest = file;
    std::string_view palette = takeBytes(rest, littleAt(file, 10, 4));
    takeBytes(palette, 14 + headerSize);
    const std::size_t rowBits = std::size_t{bits} * image.width;
    for (int y = 0; y < image.height; ++y) {
        const std::string_view row = takeBytes(rest, (rowBits + 7) / 8);
        rest.remove_prefix(std::min((rowBits + 31) / 32 * 4 - row.size(), rest.size()));
        for (int x = 0; x < image.width; ++x) {
            const std::uint32_t pixel = bmpPixel(row, x, bits);
            appendPacked(image, bits > 8 ? pixel : littleAt(palette, std::size_t{pixel} * (isOs2 ? 3 : 4), 3), masks);
        }
    }
    if (height > 0)
        turnUpsideDown(image);
    if (alpha)
        fillUnusedAlpha(image);
    return image;
}

} // namespace understudy::images
