#pragma once

#include "core/humanoid/asset.h"
#include "core/humanoid/pose_samples.h"

namespace understudy {

struct UnitGuess {
    double metresPerUnit = 1;
    std::string_view name; ///< "centimetres".
};

/// The usual unit that gives the skeleton a human size, or else the scale that does. `poses` is not empty.
UnitGuess guessUnits(const Skeleton& skeleton, const RoleMap& roles, const std::vector<PoseSample>& poses);

/// A leg's length, or what it would be to judge by an arm or a hand; for a creature, half of its largest extent.
float bodySize(const Skeleton& skeleton, const RoleMap& roles, const WorldPose& pose);
float medianBodySize(const Skeleton& skeleton, const RoleMap& roles, const std::vector<PoseSample>& poses);

/// Takes an asset's numbers from `space` to metres with Y up. A BVH's skeleton remembers that space.
void convertToCore(Asset& asset, const FileSpace& space);

} // namespace understudy
