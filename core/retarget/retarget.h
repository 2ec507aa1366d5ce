#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/retarget/settings.h"
#include "core/solve/result.h"

namespace understudy {

/// Retargets a Shot of one take on one character.
RetargetResult retarget(const Body& source, const Clip& motion, const Body& target, const RetargetSettings& settings,
                        Diagnostics& diagnostics, const Progress& progress = {});

} // namespace understudy
