#pragma once

#include "core/rig/asset.h"
#include "core/rig/pose_samples.h"

namespace understudy {

struct UnitGuess {
    double metresPerUnit = 1;
    std::string_view name; ///< "centimetres".
};

/// The usual unit that gives the skeleton a human size, or else the scale that does. `poses` is not empty.
UnitGuess guessUnits(const Skeleton& skeleton, const RoleMap& roles, const std::vector<PoseSample>& poses);

/// The median of bodySize().
float medianBodySize(const Skeleton& skeleton, const RoleMap& roles, const std::vector<PoseSample>& poses);

/// Takes an asset's numbers from `space` to metres with Y up. A BVH's skeleton remembers that space.
void convertToCore(Asset& asset, const FileSpace& space);

} // namespace understudy
