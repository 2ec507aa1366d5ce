#pragma once

#include "ui/viewport/scene.h"
#include "ui/viewport/stage.h"

// A clip with several performers, props or a scene, on the stage.
namespace understudy::ui {

/// Keeps the figures that are in the clip, and stands them in two worlds: the performers' and, along `row` from it, the
/// characters'. Returns the props and the scene of each world that has a figure on show.
std::vector<StageObject> arrangeEnsemble(const Document& document, std::vector<Figure>& figures,
                                         const std::optional<Vec3>& row);

/// The stage's props and scene, and the marks of the contacts between its characters.
void drawEnsemble(Scene& scene, const Stage& stage);

} // namespace understudy::ui
