#pragma once

#include "core/import/understand.h"
#include "core/rig/pose_samples.h"

namespace understudy {

/// Metres for each of the asset's units, as its numbers stand: as the user or the file says, or else by its size.
double findScale(const Asset& asset, const RoleMap& roles, const Overrides& overrides, Diagnostics& diagnostics);

/// The median of bodySize().
float medianBodySize(const Skeleton& skeleton, const RoleMap& roles, const std::vector<PoseSample>& poses);

/// Takes an asset's numbers from `space` to metres with Y up. A BVH's skeleton remembers that space.
void convertToCore(Asset& asset, const FileSpace& space);

} // namespace understudy
