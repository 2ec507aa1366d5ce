#include "core/surface/shell.h"

#include "core/surface/shell_axis_queries.h"

#include <cmath>
#include <numeric>

namespace understudy {
ShellAxis::ShellAxis(const Shell& shell)
    : start_(shell.start), along_(directionOr(shell.end - shell.start, Vec3::UnitY())),
      front_(directionOr(across(Vec3::UnitZ(), along_), Vec3::UnitY())), side_(along_.cross(front_)),
      length_(std::max((shell.end - shell.start).norm(), 1e-6F)) {}

[[gnu::flatten]] ShellCoordinate ShellAxis::locate(const Vec3& point) const {
    return placeOf(point);
}

float ShellAxis::distanceTo(const Vec3& point) const {
    return std::sqrt(squaredDistanceTo(point));
}

ShellRay ShellAxis::ray(ShellCoordinate place) const {
    const float onSide = std::clamp(place.ring, sideStart, sideEnd);
    const float rise = (place.ring - onSide) * capStep;
    const Vec3 outward = front_ * std::cos(place.sector * sectorStep) + side_ * std::sin(place.sector * sectorStep);
    return {start_ + along_ * (length_ * (onSide - sideStart) / Shell::sideRings),
            outward * std::cos(rise) + along_ * std::sin(rise)};
}

Vec3 pointAt(const Shell& shell, ShellCoordinate place) {
    return ShellAxis(shell).ray(place).at(valueAt(shell.radii, place));
}

float ringRadius(const Shell& shell, int ring) {
    return std::accumulate(shell.radii[ring].begin(), shell.radii[ring].end(), 0.0F) / Shell::sectors;
}

float meanRadius(const Shell& shell) {
    constexpr int third = Shell::sideRings / 3;
    float sum = 0;
    for (int step = third; step <= 2 * third; ++step)
        sum += ringRadius(shell, Shell::capRings + step);
    return sum / (third + 1);
}

void scaleRadii(Shell& shell, float factor) {
    forEachNode([&](int ring, int sector) { shell.radii[ring][sector] *= factor; });
}

void closePoles(Shell& shell) {
    for (const int ring : {0, Shell::rings - 1})
        shell.radii[ring].fill(ringRadius(shell, ring));
}

} // namespace understudy
