#pragma once

#include "core/io/gltf/document.h"
#include "core/rig/character.h"

namespace understudy::gltf {

/// Where a skeleton is in a document.
struct JointNodes {
    std::vector<int> ofJoint;
    /// The first joint's node was put in, with no transform of its own, so that the file's animations play as before.
    bool rootIsNew = false;
};

/// Finds each joint's node in the file that the skeleton was read from. A root joint that was added since gets a node
/// after all the others, and joins the skins below it. Throws Error when the file has changed.
JointNodes findJointNodes(Document& document, const Skeleton& skeleton);

} // namespace understudy::gltf
