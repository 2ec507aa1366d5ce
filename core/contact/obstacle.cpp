#include "core/contact/obstacle.h"

#include <cassert>

namespace understudy {
namespace {

constexpr float fingerGive = 0.008F; ///< Metres at 175 cm. Fingers slip between each other.

} // namespace

std::optional<ObstacleHit> GroundPlane::nearest(const Vec3& pointWorld, float range) const {
    if (!mayReach(pointWorld, range))
        return std::nullopt;
    return ObstacleHit{normal_, pointWorld.dot(normal_) - height_, noLink};
}

std::optional<ObstacleHit> SegmentObstacle::nearest(const Vec3& pointWorld, float range) const {
    const std::optional<SkinHit> hit = shell_ == nullptr ? std::nullopt : shell_->nearest(pointWorld, range);
    std::optional<ObstacleHit> best;
    if (hit)
        best = {hit->skin.normal, hit->distance, flesh_.link(hit->carrier)};
    for (const int index : fingers_) {
        const PosedHull finger = flesh_.hull(segment_, index);
        const Vec3 offset = pointWorld - finger.centre;
        const float within = best ? best->distance : range;
        if (offset.norm() - finger.hull.radius > within)
            continue;
        const Vec3 normal = directionOr(offset, Vec3::UnitY());
        if (const float distance = offset.norm() - finger.reach(normal) + fingerGive * flesh_.body().stature();
            distance < within)
            best = {normal, distance, finger.link};
    }
    return best;
}

void Overlaps::add(const Overlap& overlap) {
    if (count == found.size() && overlap.depth <= found.back().depth)
        return;
    count = std::min(count + 1, found.size());
    std::size_t place = count - 1;
    for (; place > 0 && found[place - 1].depth < overlap.depth; --place)
        found[place] = found[place - 1];
    found[place] = overlap;
}

[[gnu::flatten]] Overlaps findOverlaps(const PosedFlesh& flesh, int segment, HullMask hulls, const Obstacle& obstacle,
                                       float margin) {
    Overlaps overlaps;
    const Ball& bounds = flesh.bounds(segment);
    const int count = static_cast<int>(flesh.body()[segment].hulls.size());
    assert(count <= std::numeric_limits<HullMask>::digits);
    if (!obstacle.mayReach(bounds.centre, bounds.radius + margin) ||
        !obstacle.nearest(bounds.centre, bounds.radius + margin))
        return overlaps;
    for (int index = 0; index < count; ++index) {
        if ((hulls >> index & 1U) == 0)
            continue;
        const PosedHull hull = flesh.hull(segment, index);
        const float least = overlaps.count == overlaps.found.size() ? overlaps.found.back().depth : -margin;
        if (const std::optional<ObstacleHit> hit = obstacle.nearest(hull.centre, hull.hull.radius - least))
            if (const float depth = hull.reach(-hit->normal) - hit->distance; depth > least)
                overlaps.add({index, hit->normal, depth, hit->link});
    }
    return overlaps;
}

[[gnu::flatten]] Overlap overlapToward(const PosedHull& hull, int index, const Obstacle& obstacle, const Vec3& shift) {
    const ObstacleHit hit = obstacle.nearest(hull.centre + shift, 1e6F).value();
    return {index, hit.normal, hull.reach(-hit.normal) - hit.distance + shift.dot(hit.normal), hit.link};
}

} // namespace understudy
