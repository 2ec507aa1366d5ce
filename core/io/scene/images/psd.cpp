#include "core/base/error.h"
#include "core/io/scene/images/decoding.h"
#include "core/io/scene/images/readers.h"

#include <algorithm>
#include <span>

namespace understudy::images {
namespace {

/// Undoes PackBits until there are `size` bytes.
std::string unpackedBits(std::string_view rest, std::size_t size) {
    std::string bytes;
    while (bytes.size() < size) {
        const std::uint32_t code = takeBig(rest, 1);
        if (code < 128)
            bytes += takeBytes(rest, code + 1);
        else if (code > 128)
            bytes.append(257 - code, takeBytes(rest, 1)[0]);
    }
    return bytes;
}

/// Photoshop blends the flattened image with white where it is not opaque.
void removeWhiteMatte(Image& image) {
    for (std::size_t i = 0; i < image.pixelCount(); ++i)
        if (const int alpha = image.sample(i, ImageChannel::Alpha); alpha > 0 && alpha < 255)
            for (std::uint8_t& colour : std::span(image.samples).subspan(4 * i, 3))
                colour = static_cast<std::uint8_t>(std::max(0, 255 - (255 - colour) * 255 / alpha));
}

} // namespace

Image readPsd(std::string_view file, ImagePart part) {
    constexpr std::uint32_t rgbMode = 3;
    takeBytes(file, 4);
    const std::uint32_t version = takeBig(file, 2);
    takeBytes(file, 6);
    const std::size_t planeCount = takeBig(file, 2);
    const std::uint32_t height = takeBig(file, 4);
    Image image = ofSize(takeBig(file, 4), height, planeCount > 3 ? 4 : 3);
    const std::size_t depth = takeBig(file, 2);
    if (version != 1 || planeCount < 3 || (depth != 8 && depth != 16) || takeBig(file, 2) != rgbMode)
        throw Error("it is a PSD other than RGB of 8 or 16 bits; save it as PNG");
    if (part == ImagePart::Header)
        return image;
    for (int section = 0; section < 3; ++section) { // The palette, the resources and the layers.
        const std::size_t length = takeBig(file, 4);
        takeBytes(file, length);
    }
    const std::uint32_t compression = takeBig(file, 2);
    if (compression > 1)
        refuseDamaged();
    takeBytes(file, compression * planeCount * height * 2); // The length of each packed row.
    const std::size_t planeSize = image.pixelCount() * (depth / 8);
    const std::string planes = compression == 1 ? unpackedBits(file, planeSize * image.channels)
                                                : std::string(takeBytes(file, planeSize * image.channels));
    for (std::size_t at = 0; at < planeSize; at += depth / 8)
        for (int c = 0; c < image.channels; ++c)
            image.samples.push_back(static_cast<std::uint8_t>(planes[c * planeSize + at]));
    removeWhiteMatte(image);
    return image;
}

} // namespace understudy::images
