#include "core/io/usd/usda_mesh.h"
#include "core/io/usd/usda_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy::usda {
namespace {

/// How a texture's values become an input's: times `scale`, plus `bias`.
struct Sampling {
    Eigen::Array4f scale = Eigen::Array4f::Ones();
    Eigen::Array4f bias = Eigen::Array4f::Zero();
    bool isColour = false;
};

/// A UsdPreviewSurface, and the shaders that feed it.
class SurfaceText {
public:
    SurfaceText(std::string path, const std::vector<std::string>& images) : path_(std::move(path)), images_(images) {}

    void addNumber(std::string_view name, float factor, const TextureMap& map = {}, float bias = 0) {
        if (!map) {
            inputs_ += fmt::format("                    float inputs:{} = {}\n", name, factor + bias);
            return;
        }
        const Sampling sampling{Eigen::Array4f::Constant(map.inverted ? -factor : factor),
                                Eigen::Array4f::Constant(map.inverted ? bias + factor : bias)};
        addTexture("float", name, map, sampling, std::string(1, "rgba"[static_cast<int>(map.channel)]));
    }

    void addColour(std::string_view name, const Vec3& factor, const TextureMap& map) {
        if (map)
            addTexture("color3f", name, map, {.scale = {factor.x(), factor.y(), factor.z(), 1}, .isColour = true},
                       "rgb");
        else
            inputs_ += fmt::format("                    color3f inputs:{} = ({})\n", name, fmt::join(factor, ", "));
    }

    void addNormals(const TextureMap& map, float scale) {
        addTexture("normal3f", "normal", map, {{2 * scale, 2 * scale, 2, 1}, {-scale, -scale, -1, 0}}, "rgb");
    }

    void addVertexColours() {
        inputs_ += fmt::format(
            "                    color3f inputs:diffuseColor.connect = <{}/Colours.outputs:result>\n", path_);
        addPrimvarReader("Colours", "float3", "displayColor");
    }

    std::string text() const {
        return fmt::format(R"(            rel material:binding = <{0}>
            def Material "Material"
            {{
                token outputs:surface.connect = <{0}/Surface.outputs:surface>
                def Shader "Surface"
                {{
                    uniform token info:id = "UsdPreviewSurface"
{1}                    token outputs:surface
                }}
{2}            }}
)",
                           path_, inputs_, shaders_);
    }

private:
    void addPrimvarReader(std::string_view name, std::string_view type, std::string_view primvar) {
        shaders_ += fmt::format(R"(                def Shader "{0}"
                {{
                    uniform token info:id = "UsdPrimvarReader_{1}"
                    string inputs:varname = "{2}"
                    {1} outputs:result
                }}
)",
                                name, type, primvar);
    }

    void addTexture(std::string_view type, std::string_view name, const TextureMap& map, const Sampling& sampling,
                    const std::string& output) {
        constexpr std::array<std::string_view, 3> wraps{"repeat", "clamp", "mirror"};
        const std::string shader = name == "diffuseColor" ? "Texture" : fmt::format("{}Texture", name);
        const std::string coordinates = map.uvSet == 0 ? "Coordinates" : fmt::format("Coordinates{}", map.uvSet);
        if (uvSets_.insert(map.uvSet).second)
            addPrimvarReader(coordinates, "float2", uvPrimvar(map.uvSet));
        inputs_ += fmt::format("                    {} inputs:{}.connect = <{}/{}.outputs:{}>\n", type, name, path_,
                               shader, output);
        shaders_ += fmt::format(
            R"(                def Shader "{}"
                {{
                    uniform token info:id = "UsdUVTexture"
                    asset inputs:file = @./{}@
                    token inputs:sourceColorSpace = "{}"
                    float4 inputs:scale = ({})
                    float4 inputs:bias = ({})
                    float2 inputs:st.connect = <{}/{}.outputs:result>
                    token inputs:wrapS = "{}"
                    token inputs:wrapT = "{}"
                    {} outputs:{}
                }}
)",
            shader, images_.at(map.index), sampling.isColour ? "sRGB" : "raw", fmt::join(sampling.scale, ", "),
            fmt::join(sampling.bias, ", "), path_, coordinates, wraps[static_cast<std::size_t>(map.wrap[0])],
            wraps[static_cast<std::size_t>(map.wrap[1])], output == "rgb" ? "float3" : "float", output);
    }

    std::string path_;
    const std::vector<std::string>& images_;
    std::string inputs_;
    std::string shaders_;
    std::set<int> uvSets_;
};

} // namespace

std::string materialPrims(const MeshPart& part, std::string_view meshPath, const std::vector<std::string>& texturePaths,
                          Losses& losses) {
    const Material& material = part.material;
    losses.addExtensions(material);
    losses.addShading(material);
    SurfaceText surface(fmt::format("{}/Material", meshPath), texturePaths);
    const bool tinted = part.coloursTint && std::ranges::any_of(part.colours, [](const Rgba& colour) {
                            return colour != Rgba{1, 1, 1, 1};
                        });
    if (tinted && !material.texture)
        surface.addVertexColours();
    else
        surface.addColour("diffuseColor", Vec3(material.baseColour.data()), material.texture);
    if (tinted && material.texture)
        losses.add("vertex colours' tint of a texture");

    TextureMap alpha = material.opacityMap ? material.opacityMap : material.texture;
    alpha.channel = material.opacityMap ? alpha.channel : ImageChannel::Alpha;
    if (material.alphaMode == AlphaMode::Opaque)
        surface.addNumber("opacity", 1);
    else
        surface.addNumber("opacity", material.baseColour[3], alpha);
    if (material.alphaMode == AlphaMode::Mask)
        surface.addNumber("opacityThreshold", material.alphaCutoff);
    surface.addNumber("metallic", material.metallic, material.metallicMap);
    surface.addNumber("roughness", material.roughness, material.roughnessMap);
    if (material.normalMap)
        surface.addNormals(material.normalMap, material.normalScale);
    if (material.occlusionMap)
        surface.addNumber("occlusion", material.occlusionStrength, material.occlusionMap,
                          1 - material.occlusionStrength);
    if (!material.emissive.isZero())
        surface.addColour("emissiveColor", material.emissive, material.emissiveMap);
    return surface.text();
}

} // namespace understudy::usda
