#pragma once

#include "core/project/attempt.h"
#include "core/project/results.h"
#include "core/project/step_cache.h"

namespace understudy {

/// Retargets the sources of `made` onto their targets, as `step`. A performer with no character plays themself.
AttemptPtr<ShotResult> retargetStep(const StepCache& steps, Step step, const MadeClip& made, const Progress& progress);

} // namespace understudy
