#pragma once

#include "core/base/diagnostics.h"
#include "core/io/gltf/document.h"
#include "core/math/affine.h"
#include "core/rig/role.h"

namespace understudy::gltf {

/// For each node, the role that a VRM of either version, or a VRM animation, gives it.
std::vector<std::optional<Role>> vrmRoles(const Document& document, Diagnostics& diagnostics);

/// From the file's world to core's. A VRM 0.x avatar faces -Z, and its players expect its motion to do so too.
Affine toCore(const Document& document);

} // namespace understudy::gltf
