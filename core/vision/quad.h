#pragma once

#include "core/vision/pixels.h"

#include <array>
#include <optional>
#include <vector>

namespace understudy::vision {

/// Four corners, clockwise as the picture is seen.
using Quad = std::array<Vec2, 4>;

struct ImageLine {
    Vec2 point;
    Vec2 direction;
};

Vec2 centreOf(const Quad& quad);
float areaOf(const Quad& quad);
/// The side of a square of its area.
float sizeOf(const Quad& quad);
bool contains(const Quad& quad, const Vec2& point);

/// Corner i is where side i begins. Empty unless it is convex, and could be a rectangle seen in perspective.
std::optional<Quad> quadOfSides(const std::array<ImageLine, 4>& sides);

/// The quad that an outline fills, though a corner of it may be missing. Empty for any other shape.
std::optional<Quad> quadAround(const std::vector<cv::Point>& outline);

/// The corner at which `quad` must start to be most like `other`, wherever the two are.
int cornerMostLike(const Quad& quad, const Quad& other);

} // namespace understudy::vision
