#pragma once

#include "core/anim/skinned_mesh.h"

namespace understudy::fbx {

/// Triangles that cover a polygon, which may be concave, as indices into its corners.
std::vector<Triangle> triangulate(std::span<const Vec3> corners);

} // namespace understudy::fbx
