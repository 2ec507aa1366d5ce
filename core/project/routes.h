#pragma once

#include "core/base/diagnostics.h"
#include "core/edit/edits.h"

namespace understudy {

/// The points of a route's file, in metres; none when it has no file. Throws Error.
std::vector<Vec2> readRoute(const edits::Route& route, Diagnostics& diagnostics);

} // namespace understudy
