#pragma once

#include "core/anim/clip.h"
#include "core/anim/skinned_mesh.h"

namespace understudy {

/// The curve that drives a morph target: that of its name, or else the one that differs only in case or in a prefix
/// that ends in a dot, as Maya's "blendShape1.jawOpen" does from "JawOpen". Null when there is none.
const ScalarCurve* curveOfMorph(const Clip& clip, std::string_view morph);

/// The weight of each of the part's morph targets between frames, held beyond either end. The clip is not empty.
std::vector<float> morphWeights(const MeshPart& part, const Clip& clip, double seconds);

/// A vertex's rest position with a weight for each of the part's morph targets.
Vec3 morphedPosition(const MeshPart& part, std::size_t vertex, std::span<const float> weights);

} // namespace understudy
