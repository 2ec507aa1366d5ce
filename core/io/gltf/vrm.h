#pragma once

#include "core/anim/skeleton.h"
#include "core/base/diagnostics.h"
#include "core/io/gltf/document.h"
#include "core/math/affine.h"
#include "core/rig/role.h"

namespace understudy::gltf {

/// For each node, the role that a VRM of either version, or a VRM animation, gives it.
std::vector<std::optional<Role>> vrmRoles(const Document& document, Diagnostics& diagnostics);

/// For each node, its VRMC_node_constraint. A source has the name that nodeNames() gives it.
std::vector<std::optional<JointConstraint>> vrmConstraints(const Document& document, Diagnostics& diagnostics);

/// From the file's world to core's. A VRM 0.x avatar faces -Z, and its players expect its motion to do so too.
Affine toCore(const Document& document);

} // namespace understudy::gltf
