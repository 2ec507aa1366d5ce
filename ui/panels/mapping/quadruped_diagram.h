#pragma once

#include "ui/widgets/body_diagram.h"

namespace understudy::ui {

/// A quadruped from its left side, with spots along each chain.
std::vector<BodyDiagram::Spot> quadrupedSpots();
/// The name of the chain that a spot's id stands for.
std::string quadrupedChain(int id);

} // namespace understudy::ui
