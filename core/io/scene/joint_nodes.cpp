#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/io/scene/node_skeleton.h"

#include <fmt/format.h>

namespace understudy::imported {
namespace {

using NodeSet = std::vector<bool>;

/// Nodes that nothing marks as joints are a figure when they are nested this deep.
constexpr int leastPuppetDepth = 4;
/// A lone node, or a group of them, has no more levels than this. Beside a deeper tree it is no skeleton.
constexpr int strayLevels = 2;

bool isEmptySet(const NodeSet& nodes) {
    return std::ranges::find(nodes, true) == nodes.end();
}

NodeSet nodesOfKind(const Scene& scene, NodeKind kind) {
    NodeSet nodes;
    for (const Node& node : scene.nodes)
        nodes.push_back(node.kind == kind);
    return nodes;
}

void addNodesBelow(const Scene& scene, NodeSet& nodes) {
    for (std::size_t node = 1; node < nodes.size(); ++node)
        nodes[node] = nodes[node] || nodes[scene.nodes[node].parent];
}

NodeSet skinNodes(const Scene& scene) {
    NodeSet nodes = nodesOfKind(scene, NodeKind::Declared);
    for (const SceneMesh& mesh : scene.meshes)
        for (const Cluster& cluster : mesh.skin)
            nodes[cluster.node] = true;
    return nodes;
}

/// Whatever is animated and all below it, or else every node of a jointed figure.
NodeSet movingNodes(const Scene& scene) {
    NodeSet nodes(scene.nodes.size());
    for (const SceneAnimation& animation : scene.animations)
        for (const int node : animation.moved)
            nodes[node] = scene.nodes[node].kind != NodeKind::Equipment;

    std::vector<int> depths(nodes.size());
    for (std::size_t node = 1; node < nodes.size(); ++node)
        depths[node] = depths[scene.nodes[node].parent] + 1;
    if (isEmptySet(nodes) && std::ranges::max(depths) >= leastPuppetDepth)
        std::fill(nodes.begin() + 1, nodes.end(), true);
    addNodesBelow(scene, nodes);
    return nodes;
}

/// Where the file says which nodes are bones, the others count only above or below them.
NodeSet unskinnedNodes(const Scene& scene) {
    NodeSet nodes = movingNodes(scene);
    const NodeSet bones = nodesOfKind(scene, NodeKind::Bone);
    NodeSet related = bones;
    addNodesBelow(scene, related);
    for (std::size_t node = nodes.size(); node-- > 1;)
        if (related[node])
            related[scene.nodes[node].parent] = true;
    const bool namesItsBones = !isEmptySet(bones);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        const NodeKind kind = scene.nodes[node].kind;
        nodes[node] = bones[node] || (nodes[node] && (related[node] || !namesItsBones) && kind != NodeKind::Tip &&
                                      kind != NodeKind::Equipment);
    }
    return nodes;
}

/// Takes out the markers and rigs of cameras that stand beside the skeleton.
void dropStrays(const Scene& scene, NodeSet& nodes, Diagnostics& diagnostics) {
    std::vector<int> levels(nodes.size()); // Of joints, at and below each node.
    for (std::size_t node = nodes.size(); node-- > 0;) {
        levels[node] += nodes[node] ? 1 : 0;
        if (const int parent = scene.nodes[node].parent; parent >= 0)
            levels[parent] = std::max(levels[parent], levels[node]);
    }
    NodeSet underKept(nodes.size());
    std::vector<int> strays;
    for (int node = 0; node < std::ssize(nodes); ++node) {
        const bool held = node > 0 && underKept[scene.nodes[node].parent];
        if (nodes[node] && !held && levels[node] <= strayLevels && levels[0] > strayLevels) {
            nodes[node] = false;
            strays.push_back(node);
        }
        underKept[node] = held || nodes[node];
    }
    if (!strays.empty())
        diagnostics.note({scene.file},
                         fmt::format("{}{} beside the skeleton, and left out", excerpt(scene.nodes[strays[0]].name),
                                     strays.size() == 1 ? " is" : fmt::format(" and {} more are", strays.size() - 1)));
}

/// Adds the nodes that join the others into one tree.
void addNodesBetween(const Scene& scene, NodeSet& nodes) {
    std::vector<int> branches(nodes.size());
    for (std::size_t node = nodes.size(); node-- > 1;)
        if (nodes[node] || branches[node] > 0)
            ++branches[scene.nodes[node].parent];
    nodes[0] = nodes[0] || (scene.rootIsTheFiles && branches[0] > 1);
    for (std::size_t node = 1; node < nodes.size(); ++node)
        nodes[node] = nodes[node] || branches[node] > 1 || (branches[node] > 0 && nodes[scene.nodes[node].parent]);
}

/// The nodes from each rigid mesh up to its joint, or to the first node that has joints below it.
NodeSet propNodes(const Scene& scene, const NodeSet& joints) {
    NodeSet ofBody = joints;
    for (std::size_t node = ofBody.size(); node-- > 1;)
        if (ofBody[node])
            ofBody[scene.nodes[node].parent] = true;
    NodeSet nodes(joints.size());
    for (const SceneMesh& mesh : scene.meshes)
        for (int node = mesh.node; mesh.skin.empty() && node > 0 && !ofBody[node]; node = scene.nodes[node].parent)
            nodes[node] = true;
    return nodes;
}

/// Marks those of `candidates` that the animation takes from their places. A baked file keys every node.
void markMoved(const Scene& scene, const SceneAnimation& animation, const NodeSet& candidates, NodeSet& moved) {
    constexpr double mostSamples = 256;
    constexpr float still = 1e-4F; // Metres, or a share of a length.
    const auto isOpen = [&](int node) { return candidates[node] && !moved[node]; };
    if (std::ranges::none_of(animation.moved, isOpen))
        return;
    const Motion motion = animation.load(candidates);
    const Timing& timing = motion.timing;
    const int steps = static_cast<int>(std::max(1.0, std::min(mostSamples, timing.duration / timing.frameTime)));
    std::vector<Affine> worlds;
    for (const Node& node : scene.nodes)
        worlds.push_back(node.world);
    std::vector<float> curves(motion.curveNames.size());
    for (int step = 0; step <= steps; ++step) {
        motion.evaluate(timing.start + timing.duration * step / steps, worlds, curves);
        for (const int node : animation.moved) {
            if (!isOpen(node))
                continue;
            const Affine carried = worlds[scene.nodes[node].parent] * scene.nodes[node].local;
            moved[node] = (carried.translation - worlds[node].translation).norm() > still ||
                          (carried.linear - worlds[node].linear).norm() > still * carried.linear.norm();
        }
    }
}

} // namespace

std::vector<bool> animatedProps(const Scene& scene, const std::vector<bool>& joints) {
    const NodeSet candidates = propNodes(scene, joints);
    NodeSet props(joints.size());
    for (const SceneAnimation& animation : scene.animations) {
        try {
            markMoved(scene, animation, candidates, props);
        } catch (const Error&) {
            continue; // It is reported when the animation is read.
        }
    }
    NodeSet carried = joints; // By a joint or by another prop.
    for (std::size_t node = 1; node < props.size(); ++node)
        carried[node] = carried[node] || props[node] || carried[scene.nodes[node].parent];
    for (std::size_t node = props.size(); node-- > 1;)
        if (const int parent = scene.nodes[node].parent; props[node] && carried[parent] && !joints[parent])
            props[parent] = true;
    return props;
}

std::vector<bool> jointNodes(const Scene& scene, Diagnostics& diagnostics) {
    NodeSet joints = skinNodes(scene);
    if (isEmptySet(joints)) {
        joints = unskinnedNodes(scene);
        if (isEmptySet(joints) && scene.meshes.empty())
            throw Error({scene.file}, "it holds no skeleton, mesh or animation");
        if (isEmptySet(joints))
            throw Error({scene.file}, "its mesh has no skin or skeleton",
                        {{"rig it, or make it the mesh of a BVH skeleton", UserSetting::TargetMesh}});
        dropStrays(scene, joints, diagnostics);
        if (!scene.meshes.empty())
            diagnostics.warn({scene.file}, "its meshes have no skin, so each moves rigidly with its node");
    }
    addNodesBetween(scene, joints);
    return joints;
}

} // namespace understudy::imported
