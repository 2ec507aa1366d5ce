#pragma once

#include "core/rig/asset.h"

namespace understudy {

/// Angles are degrees about X and about Z, as in Overrides::lean.
struct LeanGuess {
    Vec2 lean = Vec2::Zero(); ///< Of the whole world: the floor and the body agree on it.
    float slopeDegrees = 0;   ///< Of ground on which the body stays upright.
};

/// For a take in core's space. Nothing is found without two legs that stand for a good part of it.
LeanGuess guessLean(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip);

/// Turns the motion back by `lean`, about the origin.
void level(const Skeleton& skeleton, const Vec2& lean, Clip& clip);

} // namespace understudy
