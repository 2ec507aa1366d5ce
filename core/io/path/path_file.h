#pragma once

#include "core/anim/skeleton.h"
#include "core/base/diagnostics.h"

namespace understudy {

/// The X and Z of a polyline's points, in the file's units: an OBJ's by that ending, and otherwise a CSV's.
/// Unless `up` says Y or Z, it is Y, but Z for points that lie flat in X and Y. Throws Error.
std::vector<Vec2> readPath(const std::filesystem::path& file, std::optional<UpAxis> up, Diagnostics& diagnostics);
/// The same for that file's text, in UTF-8.
std::vector<Vec2> parsePath(std::string_view text, const std::filesystem::path& file, std::optional<UpAxis> up,
                            Diagnostics& diagnostics);

} // namespace understudy
