#pragma once

#include "core/vision/pixels.h"

#include <vector>

namespace understudy::vision {

using Cell = Eigen::Vector2i;

struct LatticeCorner {
    Cell cell;
    Vec2 pixel;
};

/// The inner corners of a chessboard that are in view. The second axis is clockwise from the first, and the square
/// between (0, 0) and (1, 1) is dark. Which corner is (0, 0) is not known.
using Lattice = std::vector<LatticeCorner>;

Eigen::AlignedBox2i boundsOf(const Lattice& lattice);

/// The largest in a grey picture, as seen when that is shrunk by `factor`; or an empty one. It needs no size, and no
/// whole board: it grows from one square for as long as it finds corners.
Lattice findLattice(const cv::Mat& grey, int factor);

} // namespace understudy::vision
