#pragma once

#include "core/retarget/retarget.h"

namespace understudy {

/// retarget(), and what belongs to a clip beside its poses. The name, the curves and an open loop's flag carry over.
/// Travel on a root bone stays on the target's.
RetargetResult retargetClip(const Body& source, const Clip& motion, const Body& target,
                            const RetargetSettings& settings, Diagnostics& diagnostics, const Progress& progress = {});

} // namespace understudy
