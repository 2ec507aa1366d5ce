#include "core/io/fbx/own_file.h"

#include "core/base/text.h"
#include "core/io/fbx/additions.h"
#include "core/io/fbx/material_reader.h"

#include <fmt/format.h>
#include <map>
#include <set>

namespace understudy::fbx {
namespace {

/// Adds each object of `type` that belongs to one of `gone`, and to no other object of that one's type.
void addOrphans(const ObjectGraph& graph, std::string_view type, std::string_view ownerType, std::set<ObjectId>& gone) {
    for (const Object* object : graph.all(type)) {
        std::array<int, 2> owners{}; // Those that stay, and those that go.
        for (const Link& link : object->destinations)
            if (link.object->is(ownerType))
                ++owners[gone.count(link.object->id)];
        if (owners[0] == 0 && owners[1] > 0)
            gone.insert(object->id);
    }
}

} // namespace

void removeTakes(Document& document, const std::function<bool(const std::string&)>& drops) {
    const ObjectGraph graph(document);
    std::set<ObjectId> gone;
    for (const Object* take : graph.all("AnimationStack"))
        if (drops(take->name))
            gone.insert(take->id);
    addOrphans(graph, "AnimationLayer", "AnimationStack", gone);
    addOrphans(graph, "AnimationCurveNode", "AnimationLayer", gone);
    addOrphans(graph, "AnimationCurve", "AnimationCurveNode", gone);
    removeObjects(document, {gone.begin(), gone.end()});
    if (Record* list = document.root.find("Takes"))
        std::erase_if(list->children,
                      [&](const Record& one) { return one.name == "Take" && drops(validUtf8(one.value().bytes)); });
}

void removeMeshes(Document& document) {
    constexpr std::array<std::string_view, 8> types{"Geometry",       "Deformer", "Material",       "Texture",
                                                    "LayeredTexture", "Video",    "Implementation", "BindingTable"};
    std::vector<ObjectId> gone;
    for (Record& object : document.root.findOrAdd("Objects").children) {
        if (std::ranges::count(types, object.name) > 0)
            gone.push_back(object.value().integer);
        else if (object.name == "Model" && object.value(2).bytes == "Mesh")
            object.values[2] = "Null";
    }
    removeObjects(document, std::move(gone));
}

void embedImages(Document& document, Diagnostics& diagnostics) {
    const ObjectGraph graph(document);
    std::set<std::string> tried;
    std::map<const Record*, std::string> images;
    for (const Object* video : graph.all("Video")) {
        const std::string path = imagePath(*video);
        if (!tried.insert(path).second || !embeddedImage(graph, path).empty())
            continue;
        try {
            images[video->record] = readImageFile(document.file, path);
        } catch (const Error& error) {
            diagnostics.warn({document.file},
                             fmt::format("texture {} stays a link in the result: {}", excerpt(path), error.cause()));
        }
    }
    for (Record& object : document.root.findOrAdd("Objects").children)
        if (const auto image = images.find(&object); image != images.end())
            object.findOrAdd("Content").values = {Value(image->second).as(Type::Raw)};
}

} // namespace understudy::fbx
