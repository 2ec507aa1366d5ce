#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/base/diagnostics.h"
#include "core/math/affine.h"
#include "core/rig/role.h"

#include <functional>

// What glTF, FBX and Collada files have in common: a tree of nodes, meshes that hang from it, and animations of it.
namespace understudy::imported {

enum class NodeKind : std::uint8_t {
    Plain,
    Bone,     ///< The file calls it a joint.
    Declared, ///< A skin or a humanoid description lists it, so it is a joint whatever else holds.
    Tip,      ///< The end of its parent's bone.
    Equipment ///< A camera, a light or a marker.
};

struct Node {
    std::string name;
    int parent = -1;
    Affine local; ///< The root's also brings the file into core's space.
    Affine world;
    NodeKind kind = NodeKind::Plain;
    std::optional<Role> role; ///< Where the file states it.
    std::optional<JointConstraint> constraint;
};

struct WeightedVertex {
    std::uint32_t vertex = 0;
    float weight = 0;
};

/// What one node moves of a mesh.
struct Cluster {
    int node = 0;
    Affine offset; ///< From the space of the mesh's node to this node's, in the bind pose.
    std::vector<WeightedVertex> vertices;
};

/// One use of a mesh by a node.
struct SceneMesh {
    MeshPart part; ///< In its own space, with no weights and perhaps no normals.
    int node = 0;
    std::vector<Cluster> skin;
    Affine geometryToNode;
    std::optional<Affine> worldAtBind; ///< Of its node, where the file records it.
};

/// Seconds.
struct Timing {
    double start = 0;
    double duration = 0;
    double frameTime = 1.0 / 30;
    double longestGap = 0; ///< The longest time that passes without a key.

    static constexpr double frameReach = 0.01; ///< A key that is within this share of a frame is on it.
    static constexpr double floatReach = 2e-7; ///< The share of a key's time that rounding to a float may change.

    bool isOnFrame(double seconds) const {
        return std::abs(std::remainder(seconds - start, frameTime)) <
               frameReach * frameTime + floatReach * std::abs(seconds);
    }
};

/// The moments at which an animation's course changes, in seconds and in any order.
struct Corners {
    std::vector<double> keys;
    std::vector<double> jumps; ///< Where something takes a new value at once.
};

/// An animation that is ready to be evaluated.
struct Motion {
    Timing timing;
    std::vector<std::string> curveNames;
    /// Fills in each node's world transform and each curve's value. Several threads may call it at once.
    std::function<void(double seconds, std::span<Affine> worlds, std::span<float> curves)> evaluate;
    bool scales = false; ///< It gives some node another scale than the node's own.
    /// Empty for baked motion, which is samples at its frames and says nothing of the time between them.
    std::optional<Corners> corners;
};

struct SceneAnimation {
    std::string name;
    double length = 0;      ///< Seconds, for choosing the longest.
    std::vector<int> moved; ///< The nodes that it animates.
    /// Decodes the keys. The nodes that are not `needed` may be left still. Throws Error.
    std::function<Motion(const std::vector<bool>& needed)> load;
};

struct Scene {
    std::filesystem::path file;
    Affine toCore;               ///< What was put in front of the root.
    bool rootIsTheFiles = false; ///< False when the reader put the root above the file's own nodes.
    std::vector<Node> nodes;     ///< Parents first; the first is the only root.
    std::vector<SceneMesh> meshes;
    std::vector<Texture> textures;
    std::vector<SceneAnimation> animations;
    Avatar avatar;
};

} // namespace understudy::imported
