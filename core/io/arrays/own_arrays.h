#pragma once

#include "core/base/diagnostics.h"
#include "core/io/arrays/array_record.h"
#include "core/io/read_options.h"
#include "core/rig/asset.h"

// Reads what writeNpz writes, which docs/reference/numpy.md lists.
namespace understudy {

bool isOwnArrayFile(const ArrayRecord& file);

/// In the file's units and axes, which it states.
Asset readOwnArrays(const ArrayRecord& file, const ReadOptions& options, Diagnostics& diagnostics);

/// Parts of the above. Each parent comes before its children.
std::vector<JointIndex> readParents(const ArrayRecord& file, std::size_t joints);
void readStatedSpace(const ArrayRecord& file, Asset& asset);

} // namespace understudy
