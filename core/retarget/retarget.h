#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/retarget/settings.h"
#include "core/solve/result.h"

namespace understudy {

/// Runs the stages in order, on all cores. Throws Error when roles are missing and no joint pairs stand in.
RetargetResult retarget(const Body& source, const Clip& motion, const Body& target, const RetargetSettings& settings,
                        Diagnostics& diagnostics, const Progress& progress = {});

} // namespace understudy
