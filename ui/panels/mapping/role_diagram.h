#pragma once

#include "core/rig/role.h"
#include "ui/widgets/body_diagram.h"

namespace understudy::ui {

/// A spot for each role, whose id is the role: a figure seen from the front, between its two enlarged hands.
std::vector<BodyDiagram::Spot> roleSpots();

} // namespace understudy::ui
