#include "core/io/gltf/glb.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/io/gltf/animation.h"
#include "core/io/gltf/attached_nodes.h"
#include "core/io/gltf/buffers.h"
#include "core/io/gltf/model.h"
#include "core/io/gltf/nodes.h"
#include "core/io/gltf/scene_reader.h"
#include "core/io/gltf/vrm_writer.h"
#include "core/rig/attached.h"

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

/// The character as a document, and where its joints are in it.
std::pair<Document, gltf::JointNodes> documentOf(const Character& character, const std::filesystem::path& file,
                                                 Diagnostics& diagnostics) {
    if (isGltfFile(character.file) && character.rigEdited) {
        diagnostics.warn({file}, "the skeleton was edited, so the character is written anew, without its own file's "
                                 "extensions and other animations");
    } else if (isGltfFile(character.file)) {
        Document document = usersDocument(character.file, diagnostics);
        if (isWholeInItsFile(character, document)) {
            gltf::JointNodes nodes = findJointNodes(document, character.skeleton);
            return {std::move(document), std::move(nodes)};
        }
    }
    gltf::JointNodes nodes{std::vector<int>(character.skeleton.size())};
    std::iota(nodes.ofJoint.begin(), nodes.ofJoint.end(), 0);
    gltf::ModelWriter model(file, isVrmFile(file));
    model.add(character);
    return {std::move(model).finish(diagnostics), std::move(nodes)};
}

void noteNames(const std::vector<std::string>& added, std::size_t kept, std::span<const Clip> clips,
               const Location& where, Diagnostics& diagnostics) {
    if (kept > 0 && added.size() == 1)
        diagnostics.note(where, fmt::format("the new animation is '{}'; the others are kept", added.front()));
    else if (kept > 0 && !added.empty())
        diagnostics.note(where, fmt::format("{} animations follow the {} that are kept", added.size(), kept));
    const auto isNumbered = [&](const std::string& name) {
        return std::ranges::none_of(clips, [&](const Clip& clip) { return validUtf8(clip.name) == name; });
    };
    if (const auto count = std::ranges::count_if(added, isNumbered); count > 0 && kept > 0)
        diagnostics.note(where,
                         fmt::format("{} got a number, as in '{}', since the character has an animation of "
                                     "that name",
                                     count == 1 ? "a name" : fmt::format("{} names", count),
                                     *std::ranges::find_if(added, isNumbered)),
                         {{"take its place", UserSetting::ReplaceAnimation}});
}

} // namespace

bool isVrmFile(const std::filesystem::path& file) {
    return equalsIgnoringCase(toUtf8(file.extension()), ".vrm");
}

void writeGlb(const std::filesystem::path& file, const Character& character, std::span<const Clip> clips,
              Diagnostics& diagnostics, const GlbOptions& options) {
    checkNotAnInput(file, {&character.file, 1});
    const std::string bytes = gltf::reportingBadJson(character.file, [&] {
        auto [document, nodes] = documentOf(withoutAttached(character), file, diagnostics);
        std::vector<std::string> hidden = options.hiddenMeshes;
        if (character.mesh)
            for (const MeshPart& part : character.mesh->parts)
                std::erase(hidden, part.name);
        gltf::detachMeshes(document, hidden);
        Losses losses;
        gltf::addAttachedNodes(document, character, nodes, losses);
        losses.report({file}, diagnostics);
        if (options.drops)
            removeAnimations(document, options.drops);
        if (isVrmFile(file) && !gltf::isAvatar(document))
            gltf::makeAvatar(document, character, nodes, {file}, diagnostics);
        const std::vector<Clip> spelledOut = withExpressionsSpelledOut(character.mesh.get(), clips);
        if (!spelledOut.empty())
            clips = spelledOut;
        const std::size_t kept = member(document.json, "animations").size();
        noteNames(addAnimations(document, character, nodes, clips, options.reduce), kept, clips, {file}, diagnostics);
        warnOfIdleCurves(character.mesh.get(), clips, {file}, diagnostics);
        return gltf::toGlb(document);
    });
    writeFile(file, bytes);
}

} // namespace understudy
