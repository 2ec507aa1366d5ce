#pragma once

#include "core/math/wide_transform.h"
#include "core/surface/shell.h"

namespace understudy {

/// atan2(y, x) for x, y >= 0, within 0.002 radians, exact at 0, 45 and 90 degrees, and several times as fast.
template <class Real>
Real quadrantAngle(const Real& y, const Real& x) {
    using std::max;
    using std::min;
    const Real t = min(x, y) / max(max(x, y), Real(1e-20F));
    const Real angle = t * (pi / 4 + (1 - t) * (0.2447F + 0.0663F * t));
    return where(y > x, pi / 2 - angle, angle);
}

template <class Point>
auto ShellAxis::placeOf(const Point& point) const {
    using Real = decltype(point.norm());
    using std::abs;
    using std::clamp;
    using std::sqrt;
    const Point offset = point - Point(start_);
    const Real height = offset.dot(along_);
    const Real front = offset.dot(front_);
    const Real side = offset.dot(side_);

    Real around = quadrantAngle(abs(side), abs(front));
    around = where(front < 0, pi - around, around);
    around = where(side < 0, 2 * pi - around, around);

    const Real onAxis = clamp(height, Real(0), Real(length_));
    const Real beyond = height - onAxis;
    const Real rise = quadrantAngle(abs(beyond), sqrt(front * front + side * side)) * (1 / capStep);
    return ShellPlace<Real>{sideStart + onAxis * (Shell::sideRings / length_) + where(beyond < 0, -rise, rise),
                            around * (1 / sectorStep)};
}

template <class Point>
auto ShellAxis::squaredDistanceTo(const Point& point) const {
    using Real = decltype(point.norm());
    using std::clamp;
    const Point offset = point - Point(start_);
    return (offset - Point(along_) * clamp(offset.dot(along_), Real(0), Real(length_))).squaredNorm();
}

} // namespace understudy
