#pragma once

#include "core/ik/linkage.h"
#include "core/surface/hull.h"

namespace understudy {

inline WideVec3 cornerOf(const Hull& hull, int corner) {
    return {hull.corners(corner, 0), hull.corners(corner, 1), hull.corners(corner, 2)};
}

/// As Hull::reach(), along a unit vector of reference space in each lane.
inline WideFloat reachOf(const Hull& hull, const WideVec3& direction) {
    if (hull.padding == hull.radius) // It is a ball.
        return hull.radius;
    WideFloat even = direction.dot(cornerOf(hull, 0));
    WideFloat odd = direction.dot(cornerOf(hull, 1));
    for (int corner = 2; corner < Hull::maxCorners; corner += 2) {
        even = max(even, direction.dot(cornerOf(hull, corner)));
        odd = max(odd, direction.dot(cornerOf(hull, corner + 1)));
    }
    return max(even, odd) + hull.padding;
}

/// The place that reaches furthest, from the centre. A flat side gives its middle, and a tilted one moves from there to
/// its edge smoothly.
WideVec3 outermostOf(const Hull& hull, const WideVec3& direction);

/// A hull in a pose. It refers to the PosedProxy that gave it.
struct PosedHull {
    const Hull& hull;
    const WideMat3& turn; ///< From reference space.
    WideVec3 centre;
    LinkIndex link;

    WideFloat reach(const WideVec3& direction) const { return reachOf(hull, turn.transpose() * direction); }
    WideVec3 outermost(const WideVec3& direction) const {
        return centre + turn * outermostOf(hull, turn.transpose() * direction);
    }
};

} // namespace understudy
