#include "core/anim/png.h"

#include <cassert>
#include <png.h>

namespace understudy {

Texture pngTexture(const std::uint8_t* pixels, int width, int height, int channels) {
    assert(width > 0 && height > 0 && channels >= 1 && channels <= 4);
    constexpr std::array<png_uint_32, 4> formats{PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = width;
    image.height = height;
    image.format = formats[channels - 1];
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::vector<std::uint8_t> room(size);
    if (png_image_write_to_memory(&image, room.data(), &size, 0, pixels, 0, nullptr) == 0)
        throw std::bad_alloc();
    return {"image/png", {room.data(), room.data() + size}};
}

} // namespace understudy
