#pragma once

#include "core/trace/trace.h"
#include "ui/viewport/scene.h"

namespace understudy::ui {

/// The path, the marker at its end, and the path's shadow on a level frame below it.
void drawTrace(Scene& scene, const Trace& trace);

/// What the camera should have in view.
Eigen::AlignedBox3f traceBounds(const Trace& trace);

} // namespace understudy::ui
