#pragma once

#include "core/edit/edits.h"
#include "core/rig/character.h"

namespace understudy::edits {

/// What a layer adds to one joint at a frame, before its weight.
Transform layerCorrection(const Layer& layer, const Character& character, JointIndex joint, int frame);

/// How far a path's keys move the trail at a frame. It passes through every key.
Vec3 pathOffset(const MotionPath& path, int frame);

/// 1 at a distance of no frames, easing to 0 at `falloff`.
float fade(int distance, int falloff);

} // namespace understudy::edits
