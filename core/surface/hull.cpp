#include "core/surface/hull.h"

#include <cassert>

namespace understudy {
namespace {

constexpr int directionCount = 64;
constexpr std::size_t clusterSamples = 400;
constexpr int clusterRounds = 8;

using Directions = Eigen::Matrix<float, directionCount, 3>;

/// Straight down first, as a sole must be exact; then a Fibonacci spiral.
const Directions& evenDirections() {
    static const Directions all = [] {
        Directions directions;
        for (int i = 0; i < directionCount; ++i) {
            const float y = 2 * static_cast<float>(i) / (directionCount - 1) - 1;
            const float around = static_cast<float>(i) * pi * (3 - std::sqrt(5.0F));
            const float out = std::sqrt(std::max(1 - y * y, 0.0F));
            directions.row(i) << out * std::cos(around), y, out * std::sin(around);
        }
        return directions;
    }();
    return all;
}

Eigen::Matrix<float, directionCount, 1> extents(const Vec3& point) {
    const Directions& all = evenDirections();
    return all.col(0) * point.x() + all.col(1) * point.y() + all.col(2) * point.z();
}

int nearestOf(std::span<const Vec3> centres, const Vec3& point) {
    const auto distance = [&](const Vec3& centre) { return (centre - point).squaredNorm(); };
    return static_cast<int>(std::ranges::min_element(centres, {}, distance) - centres.begin());
}

} // namespace

[[gnu::flatten]] Hull hullOf(JointIndex joint, std::span<const Vec3> points) {
    assert(!points.empty());
    Eigen::Matrix<float, directionCount, 1> whole = extents(points[0]);
    std::array<Vec3, directionCount> furthest;
    furthest.fill(points[0]);
    Eigen::AlignedBox3f box;
    for (const Vec3& point : points) {
        box.extend(point);
        const auto own = extents(point);
        for (int i = (own - whole).maxCoeff() > 0 ? 0 : directionCount; i < directionCount; ++i)
            if (own[i] > whole[i]) {
                whole[i] = own[i];
                furthest[i] = point;
            }
    }
    // Each corner in turn is the one that the hull so far falls furthest short of.
    Hull hull{joint, box.center()};
    Eigen::Matrix<float, directionCount, 1> covered = extents(furthest[0]);
    Eigen::Index next = 0;
    for (int corner = 0; corner < Hull::maxCorners; ++corner) {
        hull.corners.row(corner) = furthest[next] - hull.centre;
        hull.radius = std::max(hull.radius, hull.corners.row(corner).norm());
        covered = covered.cwiseMax(extents(furthest[next]));
        (whole - covered).maxCoeff(&next);
    }
    return hull;
}

/// Lloyd's k-means, from centres that are each as far as can be from those before.
[[gnu::flatten]] std::vector<int> clusterPoints(std::span<const Vec3> points, int count) {
    assert(!points.empty());
    std::vector<Vec3> few;
    for (std::size_t i = 0; i < points.size(); i += points.size() / clusterSamples + 1)
        few.push_back(points[i]);
    std::vector<Vec3> centres{few[0]};
    const auto remoteness = [&](const Vec3& p) { return (centres[nearestOf(centres, p)] - p).squaredNorm(); };
    centres = {std::ranges::max(few, {}, remoteness)};
    while (std::ssize(centres) < count)
        centres.push_back(std::ranges::max(few, {}, remoteness));
    for (int round = 0; round < clusterRounds; ++round) {
        std::vector<Eigen::AlignedBox3f> boxes(count);
        for (const Vec3& point : few)
            boxes[nearestOf(centres, point)].extend(point);
        // The middle of a box, unlike a mean, does not drift toward a finely meshed face.
        for (int k = 0; k < count; ++k)
            centres[k] = boxes[k].isEmpty() ? centres[k] : Vec3(boxes[k].center());
    }
    std::vector<int> groups;
    for (const Vec3& point : points)
        groups.push_back(nearestOf(centres, point));
    return groups;
}

} // namespace understudy
