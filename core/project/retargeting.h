#pragma once

#include "core/project/attempt.h"
#include "core/project/results.h"

namespace understudy {

/// Retargets the sources of `made` onto their targets. A performer with no character plays themself.
Attempt<ShotResult> retargetCast(const MadeClip& made, const Progress& progress);

} // namespace understudy
