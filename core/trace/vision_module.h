#pragma once

#include "core/trace/footage.h"

namespace understudy {

/// Loads the module that has OpenCV, at the first call. Throws Error, saying why, when it is not there.
std::unique_ptr<Footage> openFootage(const VideoSource& source, const MarkerChoice& choice);

} // namespace understudy
