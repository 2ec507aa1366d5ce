#pragma once

#include "core/anim/material.h"

#include <string_view>

namespace understudy {

struct Image {
    int width = 0;
    int height = 0;
    int channels = 0;                  ///< Grey; grey and alpha; red, green and blue; or those and alpha.
    std::vector<std::uint8_t> samples; ///< A byte for each channel, row by row from the top.

    bool hasAlpha() const { return channels == 2 || channels == 4; }
    std::size_t pixelCount() const { return static_cast<std::size_t>(width) * height; }

    /// Grey counts as each colour, and an image without alpha is opaque.
    std::uint8_t sample(std::size_t pixel, ImageChannel channel) const {
        if (channel == ImageChannel::Alpha)
            return hasAlpha() ? samples[(pixel + 1) * channels - 1] : 255;
        return samples[pixel * channels + (channels < 3 ? 0 : static_cast<std::size_t>(channel))];
    }
};

enum class ImagePart { Header, Whole };

/// Reads the formats of images/readers.h. With only the header, there are no samples. No colour profile is applied, as
/// maps of roughness and normals hold plain numbers. Throws Error.
Image decodeImage(std::string_view file, ImagePart part = ImagePart::Whole);

} // namespace understudy
