#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/humanoid/character.h"
#include "core/io/formats/formats.h"

namespace understudy {

/// Writes `take` atomically to `settings.file` in `settings.format`. Move the take in, and nothing is copied.
/// The caller has used checkNotAnInput.
void exportTake(Take take, const ExportSettings& settings, Diagnostics& diagnostics, const Progress& progress = {});

} // namespace understudy
