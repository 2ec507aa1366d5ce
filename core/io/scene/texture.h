#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/base/diagnostics.h"

#include <map>

namespace understudy {

/// An image file as every format can hold it: PNG and JPEG as they are, and the others that decodeImage reads as PNG.
/// Throws Error.
Texture textureFromImage(std::string_view bytes);

/// The bytes of the image that a model means by `name`. Such paths are often those of the author's machine, so the
/// usual places near the model are tried too. Throws Error, also for a file that is no image.
std::string readImageFile(const std::filesystem::path& model, std::string name);

/// True for an image with an alpha channel, whatever is in it.
bool hasAlphaChannel(const Texture& texture);

/// For a format that does not say what alpha means: below 1 it blends, and an image that has any cuts out.
void inferAlphaMode(Material& material, std::span<const Texture> textures);

/// Gives a material that has no extensions a map of its highlights' colour, as glTF's extension for that holds one.
void setSpecularMap(Material& material, const TextureMap& map);
/// Null unless that is all that the material's extensions hold.
const TextureMap* onlySpecularMap(const Material& material);

/// Where a channel of a new image comes from.
struct ChannelSource {
    int texture = -1; ///< Without one, or with a damaged one, the channel is 1.
    ImageChannel channel = ImageChannel::Red;
    bool inverted = false;
    float factor = 1;

    auto operator<=>(const ChannelSource&) const = default;
};

inline ChannelSource channelOf(const TextureMap& map, float factor = 1) {
    return {map.index, map.channel, map.inverted, factor};
}

/// A PNG of one to four channels, as large as the largest of its sources.
Texture composedImage(std::span<const ChannelSource> channels, std::span<const Texture> textures);

/// Gathers a model's textures, each once.
class TextureShelf {
public:
    TextureShelf(std::filesystem::path model, std::vector<Texture>& textures, Diagnostics& diagnostics)
        : model_(std::move(model)), textures_(textures), diagnostics_(diagnostics) {}

    /// The index of the image of this name, whose bytes are `embedded` or else in a file. When it cannot be had, -1
    /// with a warning.
    int indexOf(const std::string& name, std::string_view embedded);

private:
    std::filesystem::path model_;
    std::vector<Texture>& textures_;
    Diagnostics& diagnostics_;
    std::map<std::string, int> indices_;
};

} // namespace understudy
