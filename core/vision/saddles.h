#pragma once

#include "core/vision/pixels.h"

#include <vector>

namespace understudy::vision {

/// A point where a picture's brightness is level, and curves up one way and down the other. Four squares of a
/// chessboard meet in one, at any angle and through any symmetric blur.
struct Saddle {
    Vec2 pixel;
    Vec2 bright; ///< Twice the angle of its bright diagonal, as a vector. Neighbours along an edge have opposite ones.
    float strength = 0;
};

/// In a smooth picture of floats, the strongest first.
std::vector<Saddle> findSaddles(const cv::Mat& smooth);

} // namespace understudy::vision
