#include "core/base/text.h"
#include "core/io/scene/images/decoding.h"
#include "core/io/scene/images/readers.h"

#include <algorithm>

namespace understudy::images {
namespace {

std::int64_t takePnmNumber(std::string_view& rest) {
    std::string_view word = takeWord(rest);
    for (; word.starts_with('#'); word = takeWord(rest))
        takeBytes(rest, rest.find_first_of("\r\n"));
    return parseInteger(word).value_or(0);
}

} // namespace

Image readPnm(std::string_view file, ImagePart part) {
    const int channels = takeBytes(file, 2) == "P5" ? 1 : 3;
    const std::int64_t width = takePnmNumber(file);
    Image image = ofSize(width, takePnmNumber(file), channels);
    const std::int64_t white = takePnmNumber(file);
    if (white < 1 || white > 65535)
        refuseDamaged();
    if (part == ImagePart::Header)
        return image;
    takeBytes(file, 1);
    while (image.samples.size() < image.pixelCount() * channels) {
        const std::int64_t value = std::min<std::int64_t>(takeBig(file, white > 255 ? 2 : 1), white);
        image.samples.push_back(static_cast<std::uint8_t>(value * 255 / white));
    }
    return image;
}

} // namespace understudy::images
