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

/// Throws Error when there is none.
NodeSkeleton findSkeleton(const Scene& scene, Diagnostics& diagnostics);

/// The scene's meshes, the one with most joints first.
std::vector<const SceneMesh*> meshesByJoints(const Scene& scene);

/// Skins and props, in the bind pose.
SkinnedMesh boundMeshes(const Scene& scene, const NodeSkeleton& rig, Diagnostics& diagnostics);
/// Every mesh where the scene shows it, with no weights.
SkinnedMesh looseMeshes(const Scene& scene);

} // namespace understudy::imported
