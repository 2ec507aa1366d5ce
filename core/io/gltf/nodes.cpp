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

int checkedNode(const Document& document, std::size_t index) {
    if (index >= member(document.json, "nodes").size())
        throw Error({document.file}, fmt::format("node {} is used but missing; export the file again", index));
    return static_cast<int>(index);
}

} // namespace understudy::gltf
