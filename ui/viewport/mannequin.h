#pragma once

#include "ui/viewport/figure.h"

namespace understudy::ui {

/// A jointed body for a person's or a creature's skeleton, which `shape` has the bones of. Empty for any other.
std::vector<BodyPiece> mannequinFor(const Character& character, const FigureShape& shape);

} // namespace understudy::ui
