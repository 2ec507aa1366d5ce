#include "core/io/gltf/joint_nodes.h"

#include "core/io/gltf/buffers.h"
#include "core/io/gltf/nodes.h"

#include <cstring>
#include <fmt/format.h>

namespace understudy::gltf {
namespace {

[[noreturn]] void refuseMovedJoint(const Document& document, const Joint& joint) {
    throw Error({document.file},
                fmt::format("joint '{}' is no longer where it was in the file; open it again", joint.name));
}

/// Puts `node` in the place of the first of `children` in a list of nodes, and takes the others out.
void replaceInList(Json& list, const std::vector<int>& children, int node) {
    Json kept = Json::array();
    bool placed = false;
    for (const int one : list) {
        if (std::ranges::count(children, one) == 0)
            kept.push_back(one);
        else if (!std::exchange(placed, true))
            kept.push_back(node);
    }
    list = std::move(kept);
}

std::vector<Mat4> matricesOf(const Document& document, const Json& accessor) {
    const Json& view = document.json.at("bufferViews").at(accessor.at("bufferView").get<std::size_t>());
    const std::size_t start = view.value("byteOffset", std::size_t{0}) + accessor.value("byteOffset", std::size_t{0});
    const std::size_t count = accessor.at("count").get<std::uint32_t>();
    if (start > document.binary.size() || count * sizeof(Mat4) > document.binary.size() - start)
        throw Error({document.file}, "a skin's bind matrices reach past their buffer; export the file again");
    std::vector<Mat4> matrices(count);
    for (std::size_t i = 0; i < count; ++i)
        std::memcpy(matrices[i].data(), &document.binary[start + i * sizeof(Mat4)], sizeof(Mat4));
    return matrices;
}

/// Engines make bones of a skin's joints alone. The root comes last, so the vertices' joint numbers hold.
void joinSkin(Document& document, Json& skin, const std::vector<int>& children, int root) {
    Json& joints = skin.at("joints");
    const auto isChild = [&](const Json& node) { return std::ranges::count(children, node.get<int>()) > 0; };
    const auto below = static_cast<std::size_t>(std::ranges::find_if(joints, isChild) - joints.begin());
    if (below == joints.size())
        return;
    if (skin.contains("inverseBindMatrices")) {
        std::vector<Mat4> binds =
            matricesOf(document, document.json.at("accessors").at(skin["inverseBindMatrices"].get<std::size_t>()));
        binds.resize(joints.size(), Mat4::Identity());
        // The child is bound at root * local, so the root's inverse is local * the child's inverse.
        const Affine local = partsOfNode(document.json["nodes"].at(joints[below].get<std::size_t>())).affine();
        Mat4 matrix = Mat4::Identity();
        matrix.topLeftCorner<3, 3>() = local.linear;
        matrix.topRightCorner<3, 1>() = local.translation;
        binds.push_back(Mat4(matrix * binds[below]));
        skin["inverseBindMatrices"] = addAccessor(document, binds, "MAT4");
    }
    joints.push_back(root);
    if (skin.contains("skeleton") && isChild(skin["skeleton"]))
        skin["skeleton"] = root;
}

int insertRoot(Document& document, const std::string& name, const std::vector<int>& children, int parent) {
    Json& nodes = document.json["nodes"];
    const int root = static_cast<int>(nodes.size());
    nodes.push_back({{"name", name}, {"children", children}});
    if (parent >= 0)
        replaceInList(nodes[parent]["children"], children, root);
    for (std::size_t i = 0; parent < 0 && i < member(document.json, "scenes").size(); ++i)
        if (Json& scene = document.json["scenes"][i]; scene.contains("nodes"))
            replaceInList(scene["nodes"], children, root);
    for (std::size_t i = 0; i < member(document.json, "skins").size(); ++i)
        joinSkin(document, document.json["skins"][i], children, root);
    return root;
}

} // namespace

JointNodes findJointNodes(Document& document, const Skeleton& skeleton) {
    const std::vector<std::string> names = nodeNames(document);
    const std::vector<int> parents = nodeParents(document);
    JointNodes nodes;
    for (const Joint& joint : skeleton.joints()) {
        const auto found = std::ranges::find(names, joint.name);
        nodes.ofJoint.push_back(found == names.end() ? -1 : static_cast<int>(found - names.begin()));
    }
    std::vector<int> belowRoot;
    for (JointIndex j = 1; j < skeleton.size(); ++j) {
        const int node = nodes.ofJoint[j];
        const JointIndex above = skeleton.parent(j);
        if (node < 0 || (above > 0 && parents[node] != nodes.ofJoint[above]))
            refuseMovedJoint(document, skeleton[j]);
        if (above == 0)
            belowRoot.push_back(node);
    }
    const int parent = belowRoot.empty() ? nodes.ofJoint[0] : parents[belowRoot.front()];
    // A prop that hangs from another node stays there.
    std::erase_if(belowRoot, [&](int node) { return parents[node] != parent; });
    nodes.rootIsNew = nodes.ofJoint[0] < 0 || parent != nodes.ofJoint[0];
    if (nodes.rootIsNew && belowRoot.empty())
        refuseMovedJoint(document, skeleton[0]);
    if (nodes.rootIsNew)
        nodes.ofJoint[0] = insertRoot(document, skeleton[0].name, belowRoot, parent);
    return nodes;
}

} // namespace understudy::gltf
