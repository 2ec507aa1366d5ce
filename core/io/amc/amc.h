#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/io/amc/asf.h"
#include "core/io/read_options.h"
#include "core/rig/asset.h"

namespace understudy {

/// Acclaim motion, on the skeleton that `options` names or else on the ASF that is found beside it.
Asset readAmc(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics,
              const Progress& progress = {});

/// The ASF files in a take's folder, in order of name.
std::vector<std::filesystem::path> skeletonsBeside(const std::filesystem::path& take);

/// A skeleton with no motion.
Asset readAsf(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics);

/// The frames of an AMC's text, in the skeleton's units. `fps` replaces the rate that it states or is assumed to have.
Clip parseAmc(std::string_view text, const AsfSkeleton& asf, const std::filesystem::path& file,
              std::optional<double> fps, Diagnostics& diagnostics, const Progress& progress = {});

} // namespace understudy
