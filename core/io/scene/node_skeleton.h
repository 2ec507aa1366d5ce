#pragma once

#include "core/io/scene/scene.h"

namespace understudy::imported {

/// The skeleton among a scene's nodes.
struct NodeSkeleton {
    Skeleton skeleton;
    std::vector<JointIndex> jointOfNode; ///< noJoint for other nodes.
    std::vector<int> nodeOfJoint;
    std::vector<Affine> bindOfNode; ///< Every node's world transform in the bind pose.
};

/// For each node, whether it is a joint. Throws Error when none is.
std::vector<bool> jointNodes(const Scene& scene, Diagnostics& diagnostics);

/// The nodes beside `joints` that an animation moves and that carry a rigid mesh, with those that tie them to a joint.
std::vector<bool> animatedProps(const Scene& scene, const std::vector<bool>& joints);

/// Throws Error when there is none. Animated props are its last joints.
NodeSkeleton findSkeleton(const Scene& scene, Diagnostics& diagnostics);

/// The scene's meshes, the one with most joints first.
std::vector<const SceneMesh*> meshesByJoints(const Scene& scene);

/// Skins and props, in the bind pose.
SkinnedMesh boundMeshes(const Scene& scene, const NodeSkeleton& rig, Diagnostics& diagnostics);
/// Every mesh where the scene shows it, with no weights.
SkinnedMesh looseMeshes(const Scene& scene);

} // namespace understudy::imported
