#pragma once

#include "ui/viewport/scene.h"
#include "ui/viewport/stage.h"

namespace understudy::ui {

/// The mapping editor's picture: each rig's joints in the colour of their side, and a line between each mapped pair.
void drawMapping(Scene& scene, const Stage& stage);

} // namespace understudy::ui
