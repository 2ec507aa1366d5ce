#include "core/io/scene/texture.h"

#include "core/anim/png.h"
#include "core/base/text.h"
#include "core/io/scene/image.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr std::string_view specularExtension = R"({"KHR_materials_specular":{"specularColorTexture":{"index":0}}})";

/// Has no channels when the texture is damaged.
Image imageOf(const Texture& texture, ImagePart part) {
    try {
        return decodeImage({reinterpret_cast<const char*>(texture.bytes.data()), texture.bytes.size()}, part);
    } catch (const Error&) {
        return {};
    }
}

} // namespace

Texture textureFromImage(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG"))
        return {"image/png", {bytes.begin(), bytes.end()}};
    if (bytes.starts_with("\xFF\xD8\xFF"))
        return {"image/jpeg", {bytes.begin(), bytes.end()}};
    const Image image = decodeImage(bytes);
    return pngTexture(image.samples.data(), image.width, image.height, image.channels);
}

bool hasAlphaChannel(const Texture& texture) {
    return imageOf(texture, ImagePart::Header).hasAlpha();
}

void inferAlphaMode(Material& material, std::span<const Texture> textures) {
    constexpr float cutoffForHair = 0.35F; // Strands fade toward their tips.
    // Many exporters write an opacity of zero for a material that they mean to be solid.
    if (material.opacityMap || !(material.baseColour[3] > 0))
        material.baseColour[3] = 1;
    if (material.opacityMap && hasAlphaChannel(textures[material.opacityMap.index]))
        material.opacityMap.channel = ImageChannel::Alpha;
    else if (material.opacityMap.index == material.texture.index)
        material.opacityMap = {};
    if (material.baseColour[3] < 1) {
        material.alphaMode = AlphaMode::Blend;
    } else if (material.opacityMap || (material.texture && hasAlphaChannel(textures[material.texture.index]))) {
        material.alphaMode = AlphaMode::Mask;
        material.alphaCutoff = cutoffForHair;
    }
    if (material.opacityMap.index == material.texture.index)
        material.opacityMap = {};
}

void setSpecularMap(Material& material, const TextureMap& map) {
    assert(material.extensions.empty());
    if (!map)
        return;
    material.extensions = specularExtension;
    material.extensionMaps = {map};
}

const TextureMap* onlySpecularMap(const Material& material) {
    return material.extensions == specularExtension ? &material.extensionMaps.front() : nullptr;
}

Texture composedImage(std::span<const ChannelSource> channels, std::span<const Texture> textures) {
    assert(!channels.empty() && channels.size() <= 4);
    std::map<int, Image> sources;
    std::size_t width = 1;
    std::size_t height = 1;
    for (const ChannelSource& source : channels) {
        const auto [entry, isNew] = sources.try_emplace(source.texture);
        if (!isNew || source.texture < 0)
            continue;
        entry->second = imageOf(textures[source.texture], ImagePart::Whole);
        width = std::max<std::size_t>(width, entry->second.width);
        height = std::max<std::size_t>(height, entry->second.height);
    }
    std::vector<std::uint8_t> composed(width * height * channels.size(), 255);
    for (std::size_t c = 0; c < channels.size(); ++c) {
        const ChannelSource& source = channels[c];
        const Image& from = sources[source.texture];
        for (std::size_t i = 0; from.channels > 0 && i < width * height; ++i) {
            const std::size_t at = i / width * from.height / height * from.width + i % width * from.width / width;
            const float value = from.sample(at, source.channel);
            composed[i * channels.size() + c] =
                static_cast<std::uint8_t>(std::lround((source.inverted ? 255 - value : value) * source.factor));
        }
    }
    return pngTexture(composed.data(), static_cast<int>(width), static_cast<int>(height),
                      static_cast<int>(channels.size()));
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
        decodeImage(bytes, ImagePart::Header); // Throws for a file that is no image.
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
