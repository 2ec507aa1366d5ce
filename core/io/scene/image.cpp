#include "core/io/scene/image.h"

#include "core/base/error.h"
#include "core/io/scene/images/readers.h"

#include <array>

namespace understudy {

Image decodeImage(std::string_view file, ImagePart part) {
    using namespace images;
    using Reader = Image (*)(std::string_view, ImagePart);
    constexpr std::array<std::pair<std::string_view, Reader>, 11> bySignature{{{"\x89PNG", readPng},
                                                                               {"\xFF\xD8\xFF", readJpeg},
                                                                               {"RIFF", readWebp},
                                                                               {"GIF8", readGif},
                                                                               {"BM", readBmp},
                                                                               {"8BPS", readPsd},
                                                                               {"P5", readPnm},
                                                                               {"P6", readPnm},
                                                                               {"#?RADIANCE", readRadiance},
                                                                               {"#?RGBE", readRadiance},
                                                                               {"\x53\x80\xF6\x34", readSoftimage}}};
    for (const auto& [signature, read] : bySignature)
        if (file.starts_with(signature))
            return read(file, part);
    if (!isTga(file))
        throw Error("it is not a PNG, JPEG, WebP, TGA or BMP image");
    return readTga(file, part);
}

} // namespace understudy
