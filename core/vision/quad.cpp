#include "core/vision/quad.h"

#include <bit>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace understudy::vision {
namespace {

constexpr float leastFill = 0.68F; ///< Of a quad, by the patch that it is drawn around.
constexpr float mostTaper = 0.45F;
constexpr std::size_t mostHullSides = 8;

/// 0 for a parallelogram: how much opposite sides differ, as a share of the size.
float taperOf(const Quad& quad) {
    return (quad[0] - quad[1] + quad[2] - quad[3]).norm() / sizeOf(quad);
}

/// The longest sides of the outline's convex hull, clockwise.
std::vector<ImageLine> hullSides(const std::vector<cv::Point>& outline, double size) {
    std::vector<cv::Point> hull;
    cv::convexHull(outline, hull);
    std::vector<cv::Point> corners;
    cv::approxPolyDP(hull, corners, std::max(0.02 * size, 1.0), true);
    std::vector<ImageLine> sides;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const cv::Point step = corners[(i + 1) % corners.size()] - corners[i];
        sides.push_back({Vec2(corners[i].x, corners[i].y), Vec2(step.x, step.y)});
    }
    while (sides.size() > mostHullSides)
        sides.erase(std::ranges::min_element(sides, {}, [](const ImageLine& side) { return side.direction.norm(); }));
    return sides;
}

} // namespace

Vec2 centreOf(const Quad& quad) {
    return (quad[0] + quad[1] + quad[2] + quad[3]) / 4;
}

float areaOf(const Quad& quad) {
    return cross(quad[2] - quad[0], quad[3] - quad[1]) / 2;
}

float sizeOf(const Quad& quad) {
    return std::sqrt(std::abs(areaOf(quad)));
}

bool contains(const Quad& quad, const Vec2& point) {
    for (int i = 0; i < 4; ++i)
        if (cross(quad[(i + 1) % 4] - quad[i], point - quad[i]) < 0)
            return false;
    return true;
}

std::optional<Quad> quadOfSides(const std::array<ImageLine, 4>& sides) {
    constexpr float leastSine = 0.3F;
    Quad quad;
    for (int i = 0; i < 4; ++i) {
        const ImageLine& before = sides[(i + 3) % 4];
        const ImageLine& side = sides[i];
        const float turn = cross(before.direction, side.direction);
        if (!(turn > leastSine * before.direction.norm() * side.direction.norm()))
            return std::nullopt;
        quad[i] = before.point + before.direction * (cross(side.point - before.point, side.direction) / turn);
    }
    for (int i = 0; i < 4; ++i)
        if ((quad[(i + 1) % 4] - quad[i]).dot(sides[i].direction) <= 0)
            return std::nullopt;
    return taperOf(quad) <= mostTaper ? std::optional(quad) : std::nullopt;
}

std::optional<Quad> quadAround(const std::vector<cv::Point>& outline) {
    const auto area = static_cast<float>(cv::contourArea(outline));
    const std::vector<ImageLine> sides = hullSides(outline, std::sqrt(area));
    std::optional<Quad> best;
    float leastCost = std::numeric_limits<float>::infinity();
    for (unsigned chosen = 0; chosen < 1U << sides.size(); ++chosen) {
        if (std::popcount(chosen) != 4)
            continue;
        std::array<ImageLine, 4> four;
        for (std::size_t i = 0, count = 0; i < sides.size(); ++i)
            if ((chosen >> i & 1U) != 0)
                four[count++] = sides[i];
        const std::optional<Quad> quad = quadOfSides(four);
        if (!quad || area < leastFill * areaOf(*quad))
            continue;
        if (const float cost = areaOf(*quad) / area + taperOf(*quad) / 2; cost < leastCost) {
            leastCost = cost;
            best = quad;
        }
    }
    return best;
}

int cornerMostLike(const Quad& quad, const Quad& other) {
    const auto diagonal = [](const Quad& of, int from) -> Vec2 { return of[(from + 2) % 4] - of[from % 4]; };
    return std::ranges::max(std::array{0, 1, 2, 3}, {}, [&](int first) {
        return diagonal(quad, first).dot(diagonal(other, 0)) + diagonal(quad, first + 1).dot(diagonal(other, 1));
    });
}

} // namespace understudy::vision
