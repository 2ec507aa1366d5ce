#include "core/collision/posed_hull.h"

namespace understudy {

WideVec3 outermostOf(const Hull& hull, const WideVec3& direction) {
    return vectorised([&] {
        if (hull.padding == hull.radius)
            return direction * hull.padding;
        std::array<WideFloat, Hull::maxCorners> reaches;
        WideFloat furthest = -hull.radius;
        for (int corner = 0; corner < Hull::maxCorners; ++corner) {
            reaches[corner] = direction.dot(cornerOf(hull, corner));
            furthest = max(furthest, reaches[corner]);
        }
        WideVec3 sum = WideVec3::zero();
        WideFloat total = 0;
        for (int corner = 0; corner < Hull::maxCorners; ++corner) {
            const WideFloat share = max(reaches[corner] - furthest + (0.1F * hull.radius + 1e-9F), 0);
            sum += cornerOf(hull, corner) * share;
            total += share;
        }
        return sum / total + direction * hull.padding;
    });
}

} // namespace understudy
