#include "core/locomotion/enclosure.h"

#include "core/base/error.h"

#include <fmt/format.h>

namespace understudy {
namespace {

/// Diameters between neighbours at the start. The widest that fits is used.
constexpr std::array<float, 6> startingSpacings{2.0F, 1.7F, 1.45F, 1.25F, 1.1F, 1.01F};
constexpr int mostRings = 1500; ///< Of the lattice that is searched for room.

bool isInside(const Polyline& polygon, const Vec2& point) {
    bool inside = false;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec2 a = polygon[i] - point;
        const Vec2 b = polygon[(i + 1) % polygon.size()] - point;
        if ((a.y() > 0) != (b.y() > 0) && a.x() + (b.x() - a.x()) * a.y() / (a.y() - b.y()) > 0)
            inside = !inside;
    }
    return inside;
}

/// Free sites of a hexagonal lattice, ring by ring from its centre until there are enough.
std::vector<Vec2> freeSites(const FlockControls& controls, const Vec2& centre, int count, float spacing, float radius) {
    float extent = controls.boundary.empty() ? std::numeric_limits<float>::max() : 0;
    for (const Vec2& corner : controls.boundary)
        extent = std::max(extent, (corner - centre).norm());
    std::vector<Vec2> sites;
    std::vector<NearbyObstacle> near;
    const auto add = [&](const Vec2& site) {
        near.clear();
        addFixedObstacles(controls, {site, radius}, 0, near);
        if (near.empty() && (controls.boundary.empty() || isInside(controls.boundary, site)))
            sites.push_back(site);
    };
    const auto corner = [&](int side) -> Vec2 {
        return Stance{.heading = static_cast<float>(side) * pi / 3}.forward() * spacing;
    };
    add(centre);
    // Half as many again are found, so that the nearest of them make a disc and not a hexagon.
    for (int ring = 1; ring < mostRings && static_cast<float>(ring) * spacing * 0.85F < extent &&
                       std::ssize(sites) < count + count / 2;
         ++ring)
        for (int i = 0; i < 6 * ring; ++i)
            add(centre + corner(i / ring) * ring + corner(i / ring + 2) * (i % ring));
    std::ranges::stable_sort(sites, {}, [&](const Vec2& site) { return (site - centre).squaredNorm(); });
    return sites;
}

} // namespace

void addFixedObstacles(const FlockControls& controls, const FloorCircle& body, float range,
                       std::vector<NearbyObstacle>& obstacles) {
    const auto add = [&](const Vec2& offset, float radius) {
        if (const float gap = offset.norm() - radius - body.radius; gap <= range)
            obstacles.push_back({offset.normalized(), gap});
    };
    for (const FloorCircle& obstacle : controls.obstacles)
        add(obstacle.centre - body.centre, obstacle.radius);
    const Polyline& corners = controls.boundary;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 from = corners[i] - body.centre;
        const Vec2 side = corners[(i + 1) % corners.size()] - corners[i];
        add(from + side * std::clamp(-from.dot(side) / std::max(side.squaredNorm(), 1e-12F), 0.0F, 1.0F), 0);
    }
}

std::vector<Vec2> startingPlaces(const FlockControls& controls, int count, float radius, std::mt19937& random) {
    Eigen::AlignedBox2f bounds;
    for (const Vec2& corner : controls.boundary)
        bounds.extend(corner);
    const Vec2 middle = bounds.isEmpty() ? Vec2(0, 0) : Vec2(bounds.center());
    std::vector<Vec2> places;
    for (const float diameters : startingSpacings) {
        // Each wanders from its site by less than would bring two together.
        const float play = 0.8F * radius * (diameters - 1);
        places = freeSites(controls, controls.path.empty() ? middle : controls.path.front(), count,
                           2 * radius * diameters, radius + play);
        if (std::ssize(places) < count)
            continue;
        places.resize(count);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const Vec2 direction = Stance{.heading = pi * signedRandom(random)}.forward();
            places[i] += direction * (play * signedRandom(random));
            std::swap(places[i], places[random() % (i + 1)]);
        }
        return places;
    }
    throw Error(
        fmt::format("there is room for {} of the {}, as each needs a circle {:.2f} m across; widen the boundary, "
                    "or lower the count",
                    places.size(), count, 2 * radius));
}

NeighbourGrid::NeighbourGrid(std::span<const Vec2> points, float cellSize)
    : cellSize_(cellSize), firsts_(2 * points.size() + 1, -1) {
    for (const Vec2& point : points) {
        cells_.push_back(cellOf(point));
        int& first = firsts_[bucketOf(cells_.back())];
        nexts_.push_back(first);
        first = static_cast<int>(nexts_.size()) - 1;
    }
}

/// Teschner's spatial hash.
std::size_t NeighbourGrid::bucketOf(const Eigen::Vector2i& cell) const {
    return (static_cast<std::uint32_t>(cell.x()) * 73856093U ^ static_cast<std::uint32_t>(cell.y()) * 19349663U) %
           firsts_.size();
}

} // namespace understudy
