#include "core/base/text.h"
#include "core/io/scene/images/decoding.h"
#include "core/io/scene/images/readers.h"

#include <algorithm>
#include <cmath>

namespace understudy::images {
namespace {

/// A row of red, green, blue and exponent. One that is packed has a mark, and then runs for each of the four in turn.
std::string takeRadianceRow(std::string_view& rest, std::size_t width) {
    constexpr std::uint32_t packedMark = 0x02020000;
    if (std::string_view ahead = rest; width < 8 || width > 0x7FFF || takeBig(ahead, 4) != packedMark + width)
        return std::string(takeBytes(rest, 4 * width));
    takeBytes(rest, 4);
    std::string planes;
    while (planes.size() < 4 * width) {
        if (const std::uint32_t code = takeBig(rest, 1); code > 128)
            planes.append(code - 128, takeBytes(rest, 1)[0]);
        else
            planes += takeBytes(rest, code);
    }
    std::string row(4 * width, '\0');
    for (std::size_t i = 0; i < row.size(); ++i)
        row[i] = planes[i % 4 * width + i / 4];
    return row;
}

} // namespace

Image readRadiance(std::string_view file, ImagePart part) {
    const std::string_view header = takeBytes(file, file.find("\n\n"));
    takeBytes(file, 2);
    const std::vector<std::string_view> size = splitWords(takeBytes(file, file.find('\n')));
    takeBytes(file, 1);
    if (header.find("32-bit_rle_rgbe") == std::string_view::npos || size.size() != 4 || size[0] != "-Y" ||
        size[2] != "+X")
        throw Error("it is an HDR other than RGB from the top left; save it as PNG");
    Image image = ofSize(parseInteger(size[3]).value_or(0), parseInteger(size[1]).value_or(0), 3);
    if (part == ImagePart::Header)
        return image;
    for (int y = 0; y < image.height; ++y) {
        const std::string row = takeRadianceRow(file, image.width);
        for (std::size_t at = 0; at < row.size(); at += 4)
            for (std::size_t c = 0; c < 3; ++c) {
                const double light = std::ldexp(littleAt(row, at + c, 1), int(littleAt(row, at + 3, 1)) - 136);
                image.samples.push_back(std::uint8_t(std::lround(255 * std::pow(std::min(light, 1.0), 1 / 2.2))));
            }
    }
    return image;
}

} // namespace understudy::images
