#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/rig/asset.h"

namespace understudy {

struct BvhReadOptions {
    bool skeletonOnly = false; ///< Stops at MOTION, however long the file is.
    std::string encoding;      ///< Of a file that is not Unicode; empty to have it detected.
};

/// The file's own numbers: its units and axes, every rest rotation the identity. Warns of what it repaired, and throws
/// Error for what it cannot. The file is read in pieces, on all cores.
Asset readBvh(const std::filesystem::path& file, Diagnostics& diagnostics, const BvhReadOptions& options = {},
              const Progress& progress = {});

/// The same for a file's bytes, in any encoding. `file` is for messages.
Asset parseBvh(std::string_view bytes, const std::filesystem::path& file, Diagnostics& diagnostics,
               const BvhReadOptions& options = {}, const Progress& progress = {});

} // namespace understudy
