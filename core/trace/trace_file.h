#pragma once

#include "core/trace/trace.h"

namespace understudy {

/// Throws UsageError unless the name ends in .obj or .bvh.
void checkTraceFileName(const std::filesystem::path& file);

/// By the file's ending: a polyline in metres, or a track of one joint in centimetres. Throws Error.
void writeTrace(const std::filesystem::path& file, const Trace& trace, Diagnostics& diagnostics);

} // namespace understudy
