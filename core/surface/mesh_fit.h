#pragma once

#include "core/surface/body_surface.h"

namespace understudy {

/// Wraps each part around the triangles that belong to it by weight, with the mesh in the T-pose. The mesh may be
/// open, coarse or in pieces; a part that it does not cover keeps human proportions.
BodySurface fitSurface(const Character& character);

} // namespace understudy
