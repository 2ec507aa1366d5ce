#include "core/io/usd/usda_mesh.h"

#include "core/anim/mesh_tools.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/io/usd/usda_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

namespace understudy::usda {
namespace {

std::string vertexAttribute(std::string_view declaration, const std::string& values, std::string_view more = {}) {
    return fmt::format("            {} = {} (\n{}                interpolation = \"vertex\"\n            )\n",
                       declaration, values, more);
}

std::string geometryOf(const MeshPart& part, const FileSpace& space) {
    const Quat toFile = space.toCore().conjugate();
    std::vector<Vec3> points;
    for (const Vec3& position : part.positions)
        points.emplace_back(toFile * position / static_cast<float>(space.metresPerUnit));
    std::vector<std::uint32_t> corners;
    for (const Triangle& triangle : part.triangles)
        corners.insert(corners.end(), triangle.begin(), triangle.end());

    std::string text = fmt::format(R"(            uniform token subdivisionScheme = "none"
            float3[] extent = {}
            int[] faceVertexCounts = {}
            int[] faceVertexIndices = {}
            point3f[] points = {}
)",
                                   list(extentOf(points)), list(part.triangles, [](const Triangle&) { return 3U; }),
                                   list(corners), list(points));
    const auto turned = [&](const Vec3& v) { return Vec3(toFile * v); };
    if (part.normalSource != NormalSource::Own)
        text += fmt::format("            normal3f[] normals = {} (\n                interpolation = \"faceVarying\"\n"
                            "            )\n",
                            list(cornerNormals(part), turned));
    else if (part.normals.size() == points.size())
        text += vertexAttribute("normal3f[] normals", list(part.normals, turned));
    return text;
}

std::string paintOf(const MeshPart& part) {
    std::string text = part.material.doubleSided.value_or(false) ? "            uniform bool doubleSided = 1\n" : "";
    for (int set = 0; !part.uvs.empty() && set <= std::ssize(part.moreUvs); ++set)
        text += vertexAttribute("texCoord2f[] primvars:" + uvPrimvar(set),
                                list(part.uvSet(set), [](const Vec2& uv) { return Vec2(uv.x(), 1 - uv.y()); }));
    const Vec3 base(part.material.baseColour.data());
    const auto rgb = [](const Rgba& colour) { return Vec3(colour.data()); };
    if (part.colours.empty() || !part.coloursTint)
        text += fmt::format("            color3f[] primvars:displayColor = {}\n", list(std::array{base}));
    else
        text += vertexAttribute("color3f[] primvars:displayColor",
                                list(part.colours, [&](const Rgba& one) { return Vec3(rgb(one).cwiseProduct(base)); }));
    if (!part.colours.empty())
        text +=
            vertexAttribute("color3f[] primvars:vertexColor", list(part.colours, rgb)) +
            vertexAttribute("float[] primvars:vertexAlpha", list(part.colours, [](const Rgba& one) { return one[3]; }));
    return text;
}

/// A shape lists the points that it moves. An empty list would mean all, so the first point is always in it.
std::string blendShapePrim(const MorphTarget& morph, const std::string& name, const FileSpace& space) {
    const Quat toFile = space.toCore().conjugate();
    const bool turnsNormals = !morph.normalOffsets.empty();
    std::vector<std::uint32_t> points;
    for (std::uint32_t point = 0; point < morph.offsets.size(); ++point)
        if (point == 0 || !morph.offsets[point].isZero(0) || (turnsNormals && !morph.normalOffsets[point].isZero()))
            points.push_back(point);
    const auto offset = [&](std::uint32_t v) {
        return Vec3(toFile * morph.offsets[v] / static_cast<float>(space.metresPerUnit));
    };
    const auto normal = [&](std::uint32_t v) { return Vec3(toFile * morph.normalOffsets[v]); };
    return fmt::format(
        R"(            def BlendShape "{}"
            {{
                uniform int[] pointIndices = {}
                uniform vector3f[] offsets = {}
{}            }}
)",
        name, list(points), list(points, offset),
        turnsNormals ? "                uniform vector3f[] normalOffsets = " + list(points, normal) + "\n" : "");
}

std::string blendShapesOf(const MeshPart& part, std::string_view path, std::span<const ShapeChannel> channels,
                          const FileSpace& space) {
    std::vector<std::string> tokens;
    std::vector<std::string> targets;
    std::string prims;
    for (const MorphTarget& morph : part.morphs) {
        const std::string& token = std::ranges::find_if(channels, [&](const ShapeChannel& one) {
                                       return one.mesh == part.name && one.morph == morph.name;
                                   })->token;
        if (std::ranges::count(tokens, token) > 0)
            continue;
        tokens.push_back(token);
        targets.push_back(fmt::format("<{}/{}>", path, token));
        prims += blendShapePrim(morph, token, space);
    }
    if (tokens.empty())
        return {};
    return fmt::format(
        "            uniform token[] skel:blendShapes = {}\n            rel skel:blendShapeTargets = [{}]\n{}",
        list(tokens), fmt::join(targets, ", "), prims);
}

std::string termsMetadata(const Avatar& avatar) {
    if (avatar.terms.empty())
        return {};
    std::string text = " (\n        customData = {\n            dictionary terms = {\n";
    for (const auto& [key, value] : avatar.terms) {
        text += "                string ";
        append(text, key);
        text += " = ";
        append(text, value);
        text += '\n';
    }
    return text + "            }\n        }\n    )";
}

std::string bindingOf(const MeshPart& part, std::string_view root) {
    std::vector<std::uint32_t> joints;
    std::vector<float> weights;
    const std::size_t slots = weightCount(part);
    for (const VertexWeights& vertex : part.weights)
        for (std::size_t slot = 0; slot < slots; ++slot) {
            joints.push_back(vertex.joints.orZero(slot));
            weights.push_back(vertex.weights.orZero(slot));
        }
    const std::string perVertex = fmt::format("                elementSize = {}\n", slots);
    std::string text = fmt::format("            rel skel:skeleton = <{}/Skeleton>\n"
                                   "            matrix4d primvars:skel:geomBindTransform = ",
                                   root);
    append(text, Transform());
    return text + "\n" + vertexAttribute("int[] primvars:skel:jointIndices", list(joints), perVertex) +
           vertexAttribute("float[] primvars:skel:jointWeights", list(weights), perVertex);
}

} // namespace

std::vector<std::string> saveTextures(const SkinnedMesh& mesh, const std::filesystem::path& folder) {
    std::vector<std::string> paths;
    for (const Texture& texture : mesh.textures) {
        const std::vector<std::uint8_t>& bytes = texture.bytes;
        paths.push_back(fmt::format("textures/{:08x}-{}.{}", crc32_z(0, bytes.data(), bytes.size()), bytes.size(),
                                    texture.mimeType == "image/jpeg" ? "jpg" : "png"));
        const std::filesystem::path file = folder / paths.back();
        std::error_code ignored; // Writing the file reports whatever is wrong with its folder.
        std::filesystem::create_directory(file.parent_path(), ignored);
        if (!std::filesystem::exists(file, ignored))
            writeFile(file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    return paths;
}

std::string uvPrimvar(int set) {
    return set == 0 ? "st" : fmt::format("st{}", set);
}

std::vector<ShapeChannel> shapeChannels(const SkinnedMesh& mesh) {
    std::vector<ShapeChannel> channels;
    std::vector<std::string> names{"Material"}; // A shape's prim lies beside the one of that name.
    std::set<std::pair<std::string, std::string>> seen;
    for (const MeshPart& part : mesh.parts)
        for (const MorphTarget& morph : part.morphs)
            if (seen.emplace(part.name, morph.name).second) {
                channels.push_back({{}, part.name, morph.name, morph.defaultWeight});
                names.push_back(morph.name);
            }
    names = uniqueIdentifiers(names);
    for (std::size_t i = 0; i < channels.size(); ++i)
        channels[i].token = names[i + 1];
    return channels;
}

std::string meshPrims(std::string_view root, const SkinnedMesh& mesh, const FileSpace& space,
                      const std::vector<std::string>& texturePaths, Losses& losses) {
    const std::vector<ShapeChannel> channels = shapeChannels(mesh);
    std::vector<std::string> names;
    for (const MeshPart& part : mesh.parts)
        names.push_back(part.name.empty() ? "Mesh" : part.name);
    names = uniqueIdentifiers(names);

    std::string text = "\n    def Scope \"Meshes\"" + termsMetadata(mesh.avatar) + "\n    {\n";
    for (std::size_t i = 0; i < names.size(); ++i) {
        const MeshPart& part = mesh.parts[i];
        const std::string path = fmt::format("{}/Meshes/{}", root, names[i]);
        text +=
            fmt::format(R"(        def Mesh "{}" (
            prepend apiSchemas = ["SkelBindingAPI", "MaterialBindingAPI"]
        )
        {{
{}{}{}{}{}        }}
)",
                        names[i], geometryOf(part, space), paintOf(part), bindingOf(part, root),
                        blendShapesOf(part, path, channels, space), materialPrims(part, path, texturePaths, losses));
    }
    return text + "    }\n";
}

float skinReach(const SkinnedMesh& mesh, const Skeleton& skeleton) {
    const WorldPose rest = toWorld(skeleton, restPose(skeleton));
    float reach = 0;
    for (const MeshPart& part : mesh.parts)
        for (std::size_t vertex = 0; vertex < part.weights.size(); ++vertex) {
            const VertexWeights& skin = part.weights[vertex];
            float distance = 0;
            for (std::size_t i = 0; i < skin.joints.size(); ++i)
                distance += skin.weights[i] * (part.positions[vertex] - rest.position(skin.joints[i])).norm();
            float morphed = 0;
            for (const MorphTarget& morph : part.morphs)
                morphed = std::max(morphed, morph.offsets[vertex].norm());
            reach = std::max(reach, distance + morphed);
        }
    return reach;
}

} // namespace understudy::usda
