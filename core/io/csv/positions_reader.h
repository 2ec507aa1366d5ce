#pragma once

#include "core/base/diagnostics.h"
#include "core/io/read_options.h"
#include "core/rig/asset.h"

namespace understudy {

/// A table of joint positions with a column for each coordinate, as `Asset::points`. It has a row for each frame, or
/// for each point of each frame. Throws Error, with the line, for anything else.
Asset readPositionsCsv(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics);

/// The same for a file's text. `file` is for messages.
Asset parsePositionsCsv(std::string_view text, const std::filesystem::path& file, const ReadOptions& options,
                        Diagnostics& diagnostics);

/// False for a table whose first rows show that it is something else, such as a map or a report.
bool mayHoldPositionsCsv(const std::filesystem::path& file);

} // namespace understudy
