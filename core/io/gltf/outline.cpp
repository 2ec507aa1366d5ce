#include "core/io/gltf/outline.h"

#include "core/base/text.h"
#include "core/io/gltf/buffers.h"
#include "core/io/gltf/compression.h"
#include "core/io/gltf/key_reader.h"
#include "core/io/gltf/nodes.h"
#include "core/io/gltf/vrm.h"

#include <set>

namespace understudy {
namespace {

using gltf::Json;
using gltf::member;

/// Assimp does not decode escapes in a URI, so it gets each path plainly.
void unescapeImagePaths(gltf::Document& document) {
    for (std::size_t i = 0; i < member(document.json, "images").size(); ++i) {
        Json& image = document.json["images"].at(i);
        if (const std::filesystem::path path = gltf::externalFile(document, image); !path.empty())
            image["uri"] = toUtf8(path.lexically_proximate(document.file.parent_path()));
    }
}

/// Assimp does not look for an image in an extension.
void exposeWebpImages(gltf::Document& document) {
    for (std::size_t i = 0; i < member(document.json, "textures").size(); ++i) {
        Json& texture = document.json["textures"].at(i);
        const Json webp = member(member(member(texture, "extensions"), "EXT_texture_webp"), "source");
        if (!texture.contains("source") && !webp.is_null())
            texture["source"] = webp;
    }
}

/// Each target gets the name of its curve, and keeps only its positions.
void prepareMorphTargets(gltf::Document& document) {
    for (std::size_t i = 0; i < member(document.json, "meshes").size(); ++i) {
        Json& mesh = document.json["meshes"].at(i);
        if (member(mesh, "primitives").empty())
            continue;
        mesh["extras"] = {{"targetNames", gltf::morphNames(document, i)}};
        for (Json& primitive : mesh["primitives"]) {
            for (std::size_t target = 0; target < member(primitive, "targets").size(); ++target) {
                primitive["targets"].at(target).erase("NORMAL");
                primitive["targets"][target].erase("TANGENT");
            }
        }
    }
}

/// Assimp reads the bytes of quantised values as if they were floats, and refuses an accessor with no data.
void widenVertexData(gltf::Document& document) {
    std::set<std::size_t> accessors;
    const auto collect = [&](const Json& attributes) {
        for (const auto& attribute : attributes.items())
            if (!attribute.key().starts_with("JOINTS"))
                accessors.insert(attribute.value().get<std::size_t>());
    };
    for (const Json& mesh : member(document.json, "meshes")) {
        for (const Json& primitive : member(mesh, "primitives")) {
            collect(member(primitive, "attributes"));
            std::ranges::for_each(member(primitive, "targets"), collect);
        }
    }
    for (const std::size_t accessor : accessors)
        gltf::widenToFloats(document, accessor);
}

/// Assimp needs what glTF lets a file leave out.
void spellOutDefaults(gltf::Document& document) {
    if (!document.json.contains("scene") && !member(document.json, "scenes").empty())
        document.json["scene"] = 0;
    for (std::size_t i = 0; i < member(document.json, "skins").size(); ++i) {
        Json& skin = document.json["skins"].at(i);
        if (!skin.contains("inverseBindMatrices"))
            skin["inverseBindMatrices"] =
                gltf::addAccessor(document, std::vector<Mat4>(skin.at("joints").size(), Mat4::Identity()), "MAT4");
    }
}

} // namespace

bool isGltfFile(const std::filesystem::path& file) {
    const std::string ending = lowerCase(toUtf8(file.extension()));
    return ending == ".gltf" || ending == ".glb" || ending == ".vrm" || ending == ".vrma";
}

GltfOutline outlineGltf(std::string_view bytes, const std::filesystem::path& file, Diagnostics& diagnostics) {
    gltf::Document document = gltf::parseDocument(bytes, file);
    return gltf::reportingBadJson(file, [&] {
        gltf::embedBuffers(document);
        GltfOutline outline{{},
                            gltf::nodeNames(document),
                            {},
                            gltf::vrmRoles(document, diagnostics),
                            gltf::readAnimations(document),
                            gltf::toCore(document),
                            gltf::vrmExpressions(document),
                            gltf::vrmConstraints(document, diagnostics)};
        for (const Json& skin : member(document.json, "skins"))
            for (const std::size_t joint : member(skin, "joints"))
                outline.skinJoints.push_back(gltf::checkedNode(document, joint));

        document.json.erase("animations");
        gltf::unpackDraco(document);
        unescapeImagePaths(document);
        exposeWebpImages(document);
        prepareMorphTargets(document);
        widenVertexData(document);
        spellOutDefaults(document);
        for (std::size_t node = 0; node < outline.nodeNames.size(); ++node)
            document.json["nodes"][node]["name"] = outline.nodeNames[node];
        outline.glb = gltf::toGlb(document);
        return outline;
    });
}

} // namespace understudy
