#include "core/io/scene/images/decoding.h"
#include "core/io/scene/images/readers.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <gif_lib.h>
#include <jpeglib.h>
#include <memory>
#include <png.h>
#include <webp/decode.h>

namespace understudy::images {
namespace {

/// Runs calls to libpng or libjpeg, which report an error by jumping to `onError`. The jump calls no destructor, so
/// `calls` owns nothing.
template <typename Calls>
void guarded(std::jmp_buf& onError, const Calls& calls) {
    if (setjmp(onError) != 0)
        refuseDamaged();
    calls();
}

/// Moves up to `count` bytes from the front of `rest`, and returns how many.
std::size_t moveBytes(std::string_view& rest, std::uint8_t* destination, std::size_t count) {
    count = rest.copy(reinterpret_cast<char*>(destination), count);
    rest.remove_prefix(count);
    return count;
}

std::uint8_t* rowOf(Image& image, std::size_t y) {
    return image.samples.data() + y * image.width * image.channels;
}

void makeRoom(Image& image) {
    image.samples.resize(image.pixelCount() * image.channels);
}

struct PngDecoder {
    png_structp png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp failed, const char*) { png_longjmp(failed, 1); },
        [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);

    ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct JpegDecoder {
    jpeg_decompress_struct jpeg{};
    jpeg_error_mgr errors{};
    std::jmp_buf onError{};

    ~JpegDecoder() { jpeg_destroy_decompress(&jpeg); }
};

/// JPEG stores the four inks inverted, so a colour is the product of its ink's sample and black's.
void inksToColours(Image& image) {
    for (std::size_t i = 0; i < image.pixelCount(); ++i)
        for (std::size_t c = 0; c < 3; ++c)
            image.samples[3 * i + c] =
                static_cast<std::uint8_t>((image.samples[4 * i + c] * image.samples[4 * i + 3] + 127) / 255);
    image.channels = 3;
    makeRoom(image);
}

/// Reads up to the first frame's pixels. Returns the index of its transparent colour, which is negative for none.
int seekGifFrame(GifFileType* gif) {
    GraphicsControlBlock control{};
    control.TransparentColor = NO_TRANSPARENT_COLOR;
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif, &record) == GIF_OK && record == EXTENSION_RECORD_TYPE) {
        int code = 0;
        GifByteType* block = nullptr;
        int status = DGifGetExtension(gif, &code, &block);
        if (status == GIF_OK && block != nullptr && code == GRAPHICS_EXT_FUNC_CODE)
            DGifExtensionToGCB(block[0], block + 1, &control);
        while (status == GIF_OK && block != nullptr)
            status = DGifGetExtensionNext(gif, &block);
    }
    if (record != IMAGE_DESC_RECORD_TYPE || DGifGetImageDesc(gif) != GIF_OK)
        refuseDamaged();
    return control.TransparentColor;
}

/// The rows of a frame, in the order in which the file has them.
std::vector<int> gifRows(const GifImageDesc& frame) {
    using Passes = std::vector<std::pair<int, int>>;
    std::vector<int> rows;
    for (const auto& [first, step] : frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}})
        for (int y = first; y < frame.Height; y += step)
            rows.push_back(frame.Top + y);
    return rows;
}

} // namespace

Image readPng(std::string_view file, ImagePart part) {
    const PngDecoder decoder;
    if (decoder.info == nullptr)
        throw std::bad_alloc();
    png_structp png = decoder.png;
    png_set_read_fn(png, &file, [](png_structp reading, png_bytep destination, std::size_t count) {
        if (moveBytes(*static_cast<std::string_view*>(png_get_io_ptr(reading)), destination, count) < count)
            png_error(reading, "cut short");
    });
    int passes = 0;
    guarded(png_jmpbuf(png), [&] {
        png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
        png_read_info(png, decoder.info);
        png_set_expand(png);
        png_set_strip_16(png);
        passes = png_set_interlace_handling(png);
        png_read_update_info(png, decoder.info);
    });
    Image image = ofSize(png_get_image_width(png, decoder.info), png_get_image_height(png, decoder.info),
                         png_get_channels(png, decoder.info));
    if (part == ImagePart::Header)
        return image;
    makeRoom(image);
    guarded(png_jmpbuf(png), [&] {
        for (int row = 0; row < passes * image.height; ++row)
            png_read_row(png, rowOf(image, row % image.height), nullptr);
    });
    return image;
}

Image readJpeg(std::string_view file, ImagePart part) {
    JpegDecoder decoder;
    jpeg_decompress_struct& jpeg = decoder.jpeg;
    jpeg.err = jpeg_std_error(&decoder.errors);
    jpeg.client_data = &decoder;
    decoder.errors.output_message = [](j_common_ptr) {};
    decoder.errors.error_exit = [](j_common_ptr failed) {
        std::longjmp(static_cast<JpegDecoder*>(failed->client_data)->onError, 1);
    };
    guarded(decoder.onError, [&] {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()),
                     static_cast<unsigned long>(file.size()));
        jpeg_read_header(&jpeg, TRUE);
    });
    if (jpeg.out_color_space == JCS_UNKNOWN)
        refuseDamaged();
    Image image = ofSize(jpeg.image_width, jpeg.image_height, std::min(jpeg.num_components, 3));
    if (part == ImagePart::Header)
        return image;
    image.channels = jpeg.num_components;
    makeRoom(image);
    guarded(decoder.onError, [&] {
        jpeg_start_decompress(&jpeg);
        for (int y = 0; y < image.height; ++y) {
            JSAMPROW row = rowOf(image, y);
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
    });
    if (jpeg.out_color_space == JCS_CMYK)
        inksToColours(image);
    return image;
}

Image readWebp(std::string_view file, ImagePart part) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(file.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, file.size(), &features) != VP8_STATUS_OK)
        refuseDamaged();
    Image image = ofSize(features.width, features.height, features.has_alpha != 0 ? 4 : 3);
    if (part == ImagePart::Header)
        return image;
    makeRoom(image);
    const auto decode = image.hasAlpha() ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    if (decode(data, file.size(), image.samples.data(), image.samples.size(), image.width * image.channels) == nullptr)
        refuseDamaged();
    return image;
}

Image readGif(std::string_view file, ImagePart part) {
    const auto supply = [](GifFileType* gif, GifByteType* destination, int count) {
        return static_cast<int>(moveBytes(*static_cast<std::string_view*>(gif->UserData), destination, count));
    };
    const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
        DGifOpen(&file, supply, nullptr), [](GifFileType* opened) { DGifCloseFile(opened, nullptr); });
    if (!gif)
        refuseDamaged();
    Image image = ofSize(gif->SWidth, gif->SHeight, 4);
    if (part == ImagePart::Header)
        return image;
    const int transparent = seekGifFrame(gif.get());
    const GifImageDesc& frame = gif->Image;
    const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif->SColorMap;
    if (palette == nullptr || frame.Width < 1 || frame.Left + frame.Width > image.width ||
        frame.Top + frame.Height > image.height)
        refuseDamaged();
    makeRoom(image);
    std::vector<GifPixelType> indices(frame.Width);
    for (const int y : gifRows(frame)) {
        if (DGifGetLine(gif.get(), indices.data(), frame.Width) != GIF_OK)
            refuseDamaged();
        for (std::size_t x = 0; x < indices.size(); ++x) {
            if (indices[x] == transparent || indices[x] >= palette->ColorCount)
                continue;
            const GifColorType& colour = palette->Colors[indices[x]];
            std::ranges::copy(std::array<std::uint8_t, 4>{colour.Red, colour.Green, colour.Blue, 255},
                              rowOf(image, y) + 4 * (frame.Left + x));
        }
    }
    return image;
}

} // namespace understudy::images
