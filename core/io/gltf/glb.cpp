#include "core/io/gltf/glb.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/io/gltf/animation.h"
#include "core/io/gltf/buffers.h"
#include "core/io/gltf/model.h"
#include "core/io/gltf/outline.h"

#include <fmt/format.h>
#include <numeric>

namespace understudy {
namespace {

using gltf::Document;
using gltf::Json;
using gltf::member;

/// Empty for bytes that are no image that glTF knows, so that a stray path copies no other file into the result.
std::string_view imageType(std::string_view bytes) {
    constexpr std::array<std::array<std::string_view, 2>, 5> types{{{"\x89PNG", "image/png"},
                                                                    {"\xFF\xD8\xFF", "image/jpeg"},
                                                                    {"RIFF", "image/webp"},
                                                                    {"\xABKTX", "image/ktx2"},
                                                                    {"DDS ", "image/vnd-ms.dds"}}};
    const auto* const found = std::ranges::find_if(types, [&](const auto& type) { return bytes.starts_with(type[0]); });
    return found == types.end() ? "" : (*found)[1];
}

/// The result may be written to another folder, where relative paths would lead nowhere.
void embedImages(Document& document, Diagnostics& diagnostics) {
    for (std::size_t i = 0; i < member(document.json, "images").size(); ++i) {
        Json& image = document.json["images"].at(i);
        if (!image.contains("uri"))
            continue;
        try {
            const std::string bytes = bytesAtUri(document, image);
            if (imageType(bytes).empty())
                throw Error("it is not an image");
            image.update({{"mimeType", imageType(bytes)}, {"bufferView", gltf::addBufferView(document, bytes)}});
            image.erase("uri");
        } catch (const Error& error) {
            diagnostics.warn({document.file}, fmt::format("texture {} stays a link in the result: {}",
                                                          excerpt(image.value("uri", "")), error.cause()));
        }
    }
}

std::vector<int> nodesOfJoints(const Document& document, const Skeleton& skeleton) {
    const std::vector<std::string> names = gltf::nodeNames(document);
    const std::vector<int> parents = gltf::nodeParents(document);
    std::vector<int> nodes;
    for (const Joint& joint : skeleton.joints()) {
        const int node = static_cast<int>(std::ranges::find(names, joint.name) - names.begin());
        if (node == std::ssize(names) || (joint.parent != noJoint && parents[node] != nodes[joint.parent]))
            throw Error({document.file},
                        fmt::format("joint '{}' is no longer where it was in the file; open it again", joint.name));
        nodes.push_back(node);
    }
    return nodes;
}

Document usersDocument(const std::filesystem::path& file, Diagnostics& diagnostics) {
    Document document = gltf::parseDocument(readBytes(file), file);
    embedBuffers(document);
    embedImages(document, diagnostics);
    return document;
}

/// False when the character wears a mesh from another file.
bool isWholeInItsFile(const Character& character, const Document& document) {
    return !character.mesh || !member(document.json, "meshes").empty();
}

} // namespace

void writeGlb(const std::filesystem::path& file, const Character& character, std::span<const Clip> clips,
              Diagnostics& diagnostics) {
    checkNotAnInput(file, {&character.file, 1});
    const std::string bytes = gltf::reportingBadJson(character.file, [&] {
        const bool extend = isGltfFile(character.file) && !character.rigEdited;
        if (isGltfFile(character.file) && !extend)
            diagnostics.warn({file}, "the skeleton was edited, so the character is written anew, without its own "
                                     "file's morph targets, extensions and other animations");
        Document document = extend ? usersDocument(character.file, diagnostics) : Document{};
        std::vector<int> nodes(character.skeleton.size());
        if (extend && isWholeInItsFile(character, document)) {
            nodes = nodesOfJoints(document, character.skeleton);
        } else {
            document = gltf::parseDocument(gltf::modelGlb(character), file);
            std::iota(nodes.begin(), nodes.end(), 0);
        }
        for (const Clip& clip : clips) {
            if (clip.empty())
                continue;
            const std::string name = gltf::addAnimation(document, character.skeleton, nodes, clip, clip.name);
            if (member(document.json, "animations").size() > 1)
                diagnostics.note({file}, fmt::format("the new animation is '{}'; the others are kept", name));
        }
        return gltf::toGlb(document);
    });
    writeFile(file, bytes);
}

} // namespace understudy
