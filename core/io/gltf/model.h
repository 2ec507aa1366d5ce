#pragma once

#include "core/rig/character.h"

namespace understudy::gltf {

/// A glb of the character in its rest pose. Node `j` is joint `j`.
std::string modelGlb(const Character& character);

/// The same for several, each below a node with its clip's name, and with each mesh once. Adds the nodes of all their
/// joints, in order, to `nodeOfJoint`.
std::string modelGlb(std::span<const Take> members, std::vector<int>& nodeOfJoint);

} // namespace understudy::gltf
