#pragma once

#include "ui/viewport/scene.h"
#include "ui/viewport/stage.h"

namespace understudy::ui {

/// The clip's route and what it is walked on; or a crowd, with what steers it.
void drawRoutes(Scene& scene, const Stage& stage);

} // namespace understudy::ui
