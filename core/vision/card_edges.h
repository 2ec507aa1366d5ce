#pragma once

#include "core/vision/quad.h"

namespace understudy::vision {

struct EdgePoint {
    Vec2 pixel;
    Vec2 across; ///< As in MarkerPoint.
};

struct CardView {
    Quad corners;
    Vec3 colour;
    std::array<EdgePoint, 8> edges; ///< Two on each side, within the part of it that shows.
    float roughness = 0;            ///< As in Marker.
};

/// Finds the card's four straight edges near those of `guess`, to a fraction of a pixel. The corners are where these
/// meet, so one that is hidden, blurred or round is found too. Empty when there is no such card.
std::optional<CardView> fitCard(const cv::Mat& bgr, const Quad& guess, const Vec3& colour);

} // namespace understudy::vision
