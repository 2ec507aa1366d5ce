#include "core/io/fbx/polygons.h"

#include <numeric>

namespace understudy::fbx {
namespace {

/// The search for ears is cubic at worst, so a polygon with more corners than this is cut as a fan.
constexpr std::size_t mostClippedCorners = 256;

/// A triangle is an ear when it turns the polygon's way and holds no other corner.
bool isEar(std::span<const Vec3> corners, const Vec3& normal, const Triangle& ear,
           const std::vector<std::uint32_t>& remaining) {
    const auto isLeftOf = [&](int edge, const Vec3& point) {
        const Vec3& from = corners[ear[edge]];
        return (corners[ear[(edge + 1) % 3]] - from).cross(point - from).dot(normal) >= 0;
    };
    const auto isInside = [&](std::uint32_t other) {
        const Vec3& point = corners[other];
        return std::ranges::none_of(ear, [&](std::uint32_t own) { return corners[own] == point; }) &&
               isLeftOf(0, point) && isLeftOf(1, point) && isLeftOf(2, point);
    };
    return isLeftOf(0, corners[ear[2]]) && std::ranges::none_of(remaining, isInside);
}

} // namespace

std::vector<Triangle> triangulate(std::span<const Vec3> corners) {
    Vec3 normal = Vec3::Zero();
    for (std::size_t i = 2; i < corners.size(); ++i)
        normal += (corners[i - 1] - corners[0]).cross(corners[i] - corners[0]);
    std::vector<std::uint32_t> remaining(corners.size());
    std::iota(remaining.begin(), remaining.end(), 0);
    std::vector<Triangle> triangles;
    for (std::size_t tip = 1;
         remaining.size() > 3 && remaining.size() <= mostClippedCorners && tip <= remaining.size();) {
        const std::size_t count = remaining.size();
        const Triangle ear{remaining[tip - 1], remaining[tip % count], remaining[(tip + 1) % count]};
        if (isEar(corners, normal, ear, remaining)) {
            triangles.push_back(ear);
            std::erase(remaining, ear[1]);
            tip = 1;
        } else {
            ++tip;
        }
    }
    for (std::size_t i = 2; i < remaining.size(); ++i)
        triangles.push_back({remaining[0], remaining[i - 1], remaining[i]});
    return triangles;
}

} // namespace understudy::fbx
