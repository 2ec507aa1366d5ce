#pragma once

#include "core/base/progress.h"
#include "core/io/npz/npz_options.h"
#include "core/rig/character.h"

namespace understudy {

/// Writes the arrays that docs/reference/numpy.md lists, in the units and axes of the skeleton's file. Euler angles
/// take `order`, or else the order of the first joint that has one, or else ZXY. The clip is not empty. Throws Error
/// for a joint to drop that the skeleton lacks.
void writeNpz(const std::filesystem::path& file, Take take, const NpzOptions& options,
              std::optional<RotationOrder> order = {}, const Progress& progress = {});

} // namespace understudy
