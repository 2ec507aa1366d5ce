#include "core/io/gltf/nodes.h"

#include <fmt/format.h>

namespace understudy::gltf {

imported::NodeParts partsOfNode(const Json& node) {
    const auto three = [](const Json& numbers) { return Vec3(numbers.get<std::array<float, 3>>().data()); };
    imported::NodeParts parts;
    if (node.contains("matrix")) {
        const Mat4 matrix(node["matrix"].get<std::array<float, 16>>().data());
        parts = imported::splitAffine({matrix.topLeftCorner<3, 3>(), matrix.topRightCorner<3, 1>()});
    }
    if (node.contains("translation"))
        parts.translation = three(node["translation"]);
    if (node.contains("rotation"))
        parts.rotation = Quat(node["rotation"].get<std::array<float, 4>>().data()).normalized();
    if (node.contains("scale"))
        parts.scale = three(node["scale"]);
    return parts;
}

std::vector<std::string> morphNames(const Document& document, std::size_t mesh) {
    const Json& description = document.json.at("meshes").at(mesh);
    const Json& primitive = description.at("primitives").at(0);
    // Older VRM files have the names on each primitive.
    const Json& onMesh = member(member(description, "extras"), "targetNames");
    const Json& given = onMesh.is_array() ? onMesh : member(member(primitive, "extras"), "targetNames");
    const std::string stem = description.value("name", fmt::format("mesh_{}", mesh));
    std::vector<std::string> names;
    for (std::size_t i = 0; i < member(primitive, "targets").size(); ++i) {
        const bool named = given.is_array() && i < given.size() && given[i].is_string() && given[i] != "";
        names.push_back(named ? given[i].get<std::string>() : fmt::format("{}_{}", stem, i));
    }
    return names;
}

void detachMeshes(Document& document, std::span<const std::string> names) {
    if (names.empty())
        return;
    const std::vector<std::string> ofNodes = nodeNames(document);
    const auto isNamed = [&](std::size_t node) {
        return node < ofNodes.size() && std::ranges::count(names, ofNodes[node]) > 0;
    };
    for (std::size_t node = 0; node < ofNodes.size(); ++node)
        if (isNamed(node))
            for (const char* key : {"mesh", "skin", "weights"})
                document.json["nodes"][node].erase(key);
    if (!document.json.contains("animations"))
        return;
    auto& animations = document.json["animations"].get_ref<Json::array_t&>();
    for (Json& animation : animations)
        std::erase_if(animation.at("channels").get_ref<Json::array_t&>(), [&](const Json& channel) {
            const Json& target = channel.at("target");
            return member(target, "path") == "weights" && isNamed(target.value("node", ofNodes.size()));
        });
    std::erase_if(animations, [](const Json& animation) { return animation.at("channels").empty(); });
    if (animations.empty())
        document.json.erase("animations");
}

int checkedNode(const Document& document, std::size_t index) {
    if (index >= member(document.json, "nodes").size())
        throw Error({document.file}, fmt::format("node {} is used but missing; export the file again", index));
    return static_cast<int>(index);
}

} // namespace understudy::gltf
