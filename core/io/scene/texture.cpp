#include "core/io/scene/texture.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <memory>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <webp/decode.h>

namespace understudy {
namespace {

constexpr const char* notAnImage = "it is not a PNG, JPEG, WebP, TGA or BMP image";

} // namespace

Texture textureFromImage(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG"))
        return {"image/png", {bytes.begin(), bytes.end()}};
    if (bytes.starts_with("\xFF\xD8\xFF"))
        return {"image/jpeg", {bytes.begin(), bytes.end()}};

    using Pixels = std::unique_ptr<std::uint8_t, void (*)(void*)>;
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    int width = 0;
    int height = 0;
    int channels = 4;
    const Pixels pixels =
        bytes.starts_with("RIFF")
            ? Pixels(WebPDecodeRGBA(data, bytes.size(), &width, &height), WebPFree)
            : Pixels(stbi_load_from_memory(data, static_cast<int>(bytes.size()), &width, &height, &channels, 0),
                     stbi_image_free);
    Texture texture{"image/png", {}};
    const auto keep = [](void* destination, void* png, int size) {
        const auto* first = static_cast<const std::uint8_t*>(png);
        static_cast<Texture*>(destination)->bytes.assign(first, first + size);
    };
    if (!pixels || stbi_write_png_to_func(keep, &texture, width, height, channels, pixels.get(), 0) == 0)
        throw Error(notAnImage);
    return texture;
}

std::string readImageFile(const std::filesystem::path& model, std::string name) {
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path path = pathFromUtf8(name);
    const std::filesystem::path folder = model.parent_path();
    for (const std::filesystem::path& candidate :
         {folder / path, folder / path.filename(), folder / "textures" / path.filename(),
          folder / "Textures" / path.filename(), folder / model.stem().concat(".fbm") / path.filename()}) {
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(candidate, ignored))
            continue;
        std::string bytes = readBytes(candidate);
        const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
        if (WebPGetInfo(data, bytes.size(), nullptr, nullptr) == 0 &&
            stbi_info_from_memory(data, static_cast<int>(bytes.size()), nullptr, nullptr, nullptr) == 0)
            throw Error(notAnImage);
        return bytes;
    }
    throw Error("there is no such file");
}

int TextureShelf::indexOf(const std::string& name, std::string_view embedded) {
    const auto [entry, isNew] = indices_.emplace(name, -1);
    if (!isNew)
        return entry->second;
    try {
        textures_.push_back(embedded.empty() ? textureFromImage(readImageFile(model_, name))
                                             : textureFromImage(embedded));
        entry->second = static_cast<int>(textures_.size()) - 1;
    } catch (const Error& error) {
        diagnostics_.warn({model_}, fmt::format("texture '{}' is left out: {}", name, error.cause()));
    }
    return entry->second;
}

} // namespace understudy
