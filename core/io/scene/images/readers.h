#pragma once

#include "core/io/scene/image.h"

/// For decodeImage, a function for each format. Each throws Error.
namespace understudy::images {

// Through each format's own library.
Image readPng(std::string_view file, ImagePart part);
Image readJpeg(std::string_view file, ImagePart part);
Image readWebp(std::string_view file, ImagePart part);
/// Its first frame.
Image readGif(std::string_view file, ImagePart part);

// These hold their pixels as they are, or in runs. docs/reference/development.md says why no library reads them here.
Image readBmp(std::string_view file, ImagePart part);
Image readPnm(std::string_view file, ImagePart part);
/// The flattened copy that Photoshop stores after the layers.
Image readPsd(std::string_view file, ImagePart part);
/// Radiance's HDR, with a gamma of 2.2, and white for all that is brighter.
Image readRadiance(std::string_view file, ImagePart part);
Image readSoftimage(std::string_view file, ImagePart part);

/// TGA has no signature, so this asks whether the header's fields are possible.
bool isTga(std::string_view file);
Image readTga(std::string_view file, ImagePart part);

} // namespace understudy::images
