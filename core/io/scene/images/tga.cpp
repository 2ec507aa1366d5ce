#include "core/io/scene/images/decoding.h"
#include "core/io/scene/images/readers.h"

#include <algorithm>

namespace understudy::images {
namespace {

constexpr ChannelMasks greyMasks{0xFF, 0xFF00, 0, 0};

struct TgaHeader {
    explicit TgaHeader(std::string_view file)
        : hasPalette(littleAt(file, 1, 1)), type(littleAt(file, 2, 1)), firstColour(littleAt(file, 3, 2)),
          colours(littleAt(file, 5, 2)), paletteBits(littleAt(file, 7, 1)), pixelBits(littleAt(file, 16, 1)) {}

    static constexpr std::size_t size = 18;
    std::uint32_t hasPalette, type, firstColour, colours, paletteBits, pixelBits;

    bool isIndexed() const { return type == 1 || type == 9; }
    bool isGrey() const { return type == 3 || type == 11; }
    bool hasRuns() const { return type > 8; }
    std::uint32_t colourBits() const { return isIndexed() ? paletteBits : pixelBits; }
};

} // namespace

bool isTga(std::string_view file) {
    if (file.size() < TgaHeader::size)
        return false;
    const TgaHeader header(file);
    const auto isAmong = [](std::uint32_t value, std::initializer_list<std::uint32_t> allowed) {
        return std::ranges::count(allowed, value) > 0;
    };
    return header.hasPalette <= 1 && isAmong(header.type, {1, 2, 3, 9, 10, 11}) &&
           isAmong(header.colourBits(), {8, 15, 16, 24, 32}) &&
           (!(header.isIndexed() || header.isGrey()) || isAmong(header.pixelBits, {8, 16}));
}

Image readTga(std::string_view file, ImagePart part) {
    const TgaHeader header(file);
    const bool grey = header.isGrey() || header.colourBits() == 8;
    const int bytesOfColour = static_cast<int>(header.colourBits() + 7) / 8;
    Image image =
        ofSize(littleAt(file, 12, 2), littleAt(file, 14, 2), grey ? bytesOfColour : std::max(bytesOfColour, 3));
    if (part == ImagePart::Header)
        return image;
    const ChannelMasks& masks = grey ? greyMasks : bytesOfColour == 2 ? fiveBitMasks : byteMasks;
    std::string_view rest = file;
    takeBytes(rest, TgaHeader::size + littleAt(file, 0, 1));
    const std::string_view palette =
        takeBytes(rest, std::size_t{header.hasPalette} * header.colours * ((header.paletteBits + 7) / 8));
    const std::size_t bytesOfPixel = (header.pixelBits + 7) / 8;
    for (std::size_t left = image.pixelCount(); left > 0;) {
        // A packet is one pixel that repeats, or several that differ.
        const std::uint32_t packet = header.hasRuns() ? takeBig(rest, 1) : 0;
        const std::size_t count = header.hasRuns() ? std::min<std::size_t>((packet & 127U) + 1, left) : left;
        std::uint32_t colour = 0;
        for (std::size_t i = 0; i < count; ++i, --left) {
            if (i == 0 || packet < 128) {
                colour = littleAt(takeBytes(rest, bytesOfPixel), 0, bytesOfPixel);
                if (header.isIndexed())
                    colour = littleAt(palette, std::size_t{colour - header.firstColour} * bytesOfColour, bytesOfColour);
            }
            appendPacked(image, colour, masks);
        }
    }
    constexpr std::uint32_t startsAtTop = 32;
    if ((littleAt(file, 17, 1) & startsAtTop) == 0)
        turnUpsideDown(image);
    return image;
}

} // namespace understudy::images
