#pragma once

#include "core/math/transform.h"

#include <array>

namespace understudy {

/// A closed surface around an axis: a capsule whose radius varies by ring and by sector.
struct Shell {
    static constexpr int capRings = 6;   ///< Steps from a pole to the end of the axis.
    static constexpr int sideRings = 12; ///< Steps along the axis.
    static constexpr int rings = 2 * capRings + sideRings + 1;
    static constexpr int sectors = 24;

    Vec3 start = Vec3::Zero();
    Vec3 end = Vec3::UnitY();
    /// Metres from the axis, ring by ring from the pole beyond `start`. Sector 0 faces +Z.
    std::array<std::array<float, sectors>, rings> radii{};
};

/// One value for each node of a shell.
template <class Value>
using ShellGrid = std::array<std::array<Value, Shell::sectors>, Shell::rings>;

/// A place on a shell, between its nodes.
template <class Real>
struct ShellPlace {
    Real ring = 0;   ///< 0 to rings - 1.
    Real sector = 0; ///< 0 to sectors, which is 0 again.
};
using ShellCoordinate = ShellPlace<float>;

/// The line from a shell's axis out through one place.
struct ShellRay {
    Vec3 origin;
    Vec3 direction;

    Vec3 at(float radius) const { return origin + direction * radius; }
};

/// Turns points into shell coordinates and back.
class ShellAxis {
public:
    ShellAxis() = default;
    explicit ShellAxis(const Shell& shell);

    /// The place whose ray passes through `point`.
    ShellCoordinate locate(const Vec3& point) const;
    ShellRay ray(ShellCoordinate place) const;
    ShellRay ray(int ring, int sector) const { return ray({static_cast<float>(ring), static_cast<float>(sector)}); }

    float distanceTo(const Vec3& point) const;

    // These serve a plain point or a wide one, and are defined in shell_axis_queries.h.
    template <class Point>
    auto placeOf(const Point& point) const;
    template <class Point>
    auto squaredDistanceTo(const Point& point) const;

private:
    static constexpr float capStep = pi / 2 / Shell::capRings;
    static constexpr float sectorStep = 2 * pi / Shell::sectors;
    static constexpr float sideStart = Shell::capRings;
    static constexpr float sideEnd = Shell::capRings + Shell::sideRings;

    Vec3 start_ = Vec3::Zero();
    Vec3 along_ = Vec3::UnitY();
    Vec3 front_ = Vec3::UnitZ();
    Vec3 side_ = Vec3::UnitX();
    float length_ = 1;
};

/// Bilinear, for any value that can be scaled and added.
template <class Value>
Value valueAt(const ShellGrid<Value>& grid, ShellCoordinate place) {
    const int ring = std::clamp(static_cast<int>(place.ring), 0, Shell::rings - 2);
    const int sector = std::clamp(static_cast<int>(place.sector), 0, Shell::sectors - 1);
    const int next = sector + 1 == Shell::sectors ? 0 : sector + 1;
    const float u = place.ring - static_cast<float>(ring);
    const float v = place.sector - static_cast<float>(sector);
    return grid[ring][sector] * ((1 - u) * (1 - v)) + grid[ring][next] * ((1 - u) * v) +
           grid[ring + 1][sector] * (u * (1 - v)) + grid[ring + 1][next] * (u * v);
}

/// Calls `visit(ring, sector)` for each node.
template <class Visit>
void forEachNode(Visit visit) {
    for (int ring = 0; ring < Shell::rings; ++ring)
        for (int sector = 0; sector < Shell::sectors; ++sector)
            visit(ring, sector);
}

/// The mean of a node's four neighbours; a pole stands in for those beyond it.
template <class Value>
Value neighbourMean(const ShellGrid<Value>& grid, int ring, int sector) {
    return (grid[std::max(ring - 1, 0)][sector] + grid[std::min(ring + 1, Shell::rings - 1)][sector] +
            grid[ring][(sector + 1) % Shell::sectors] + grid[ring][(sector + Shell::sectors - 1) % Shell::sectors]) *
           0.25F;
}

Vec3 pointAt(const Shell& shell, ShellCoordinate place);
float ringRadius(const Shell& shell, int ring);
/// The mean radius of the middle third of the side.
float meanRadius(const Shell& shell);
void scaleRadii(Shell& shell, float factor);
/// Gives all nodes of each pole one radius.
void closePoles(Shell& shell);

} // namespace understudy
