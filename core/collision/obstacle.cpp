#include "core/collision/obstacle.h"

#include <cassert>

namespace understudy {
namespace {

constexpr float fingerGive = 0.008F;   ///< Metres at 175 cm. Fingers slip between each other.
constexpr float skinHollowness = 0.3F; ///< Of a waist, or of a trunk that is bent forward.

/// Calls `visit(index, deepest, lanes)` for each hull of a search that may be deep enough in what lies behind a plane.
/// That may rise above the plane by `hollowness` times a hull's distance from the middle of the segment.
template <class Visit>
void forEachCandidate(const PosedProxy& proxy, int segment, const WideGround& plane, float hollowness,
                      const OverlapSearch& search, const Overlaps& overlaps, Visit visit) {
    const std::vector<Hull>& hulls = proxy.body()[segment].hulls;
    const std::span<const float> spreads = proxy.body().spreads(segment);
    JointIndex joint = noJoint;
    // The plane, in the reference space of the hulls that ride on `joint`.
    WideVec3 inward = WideVec3::zero();
    WideFloat level = 0;
    for (int index = 0; index < std::ssize(hulls); ++index) {
        if ((search.hulls >> index & 1U) == 0)
            continue;
        const Hull& hull = hulls[index];
        if (std::exchange(joint, hull.joint) != hull.joint) {
            const WideMotion& motion = proxy.motion(joint);
            inward = motion.turn.transpose() * -plane.normal;
            level = motion.shift.dot(plane.normal) - plane.height;
        }
        const WideFloat height = level - inward.dot(hull.centre) - hollowness * spreads[index];
        if (!anyLane(search.lanes && hull.radius - height > overlaps.least()))
            continue;
        const WideFloat deepest = (hollowness > 1 ? hull.radius : reachOf(hull, inward)) - height;
        if (const WideMask lanes = search.lanes && deepest > overlaps.least(); anyLane(lanes))
            visit(index, deepest, lanes);
    }
}

} // namespace

ObstacleHit SegmentObstacle::nearest(const WideVec3& pointWorld, const WideFloat& range, const WideMask& lanes) const {
    return vectorised([&] {
        ObstacleHit best;
        if (shell_ == nullptr)
            return best;
        if (const WideSkinHit hit = shell_->nearest(pointWorld, range, lanes))
            best = {hit.found, hit.skin.normal, hit.distance,
                    segment_ == trunkSegment ? eachLane([&](int lane) { return proxy_.link(hit.carrier[lane]); })
                                             : WideInt(proxy_.link(hit.carrier[0]))};
        for (const int index : fingers_) {
            const PosedHull finger = proxy_.hull(segment_, index);
            const WideVec3 offset = pointWorld - finger.centre;
            const WideFloat apart = offset.norm();
            const WideMask near = lanes && apart - finger.hull.radius <= where(best.found, best.distance, range);
            if (!anyLane(near))
                continue;
            const WideVec3 normal = directionOr(offset, {0, 1, 0});
            const WideFloat distance = apart - finger.reach(normal) + fingerGive * proxy_.body().stature();
            best.keepNearer({near && distance < range, normal, distance, finger.link});
        }
        return best;
    });
}

float SegmentObstacle::hollowness() const {
    return fingers_.empty() ? skinHollowness : anyShape;
}

Overlaps::Overlaps(const OverlapSearch& search) : wanted_(search.count) {
    assert(wanted_ >= 1 && wanted_ <= OverlapSearch::mostDeepest);
    vectorised([&] {
        depths_.fill(-search.margin);
        hulls_.fill(-1);
    });
}

void Overlaps::add(const Overlap& overlap) {
    found_[count_++] = overlap;
    for (int place = wanted_ - 1; place >= 0; --place) {
        const WideMask deeper = overlap.lanes && overlap.depth > depths_[place];
        if (place + 1 < wanted_) {
            depths_[place + 1] = where(deeper, depths_[place], depths_[place + 1]);
            hulls_[place + 1] = where(deeper, hulls_[place], hulls_[place + 1]);
        }
        depths_[place] = where(deeper, overlap.depth, depths_[place]);
        hulls_[place] = where(deeper, overlap.hull, hulls_[place]);
    }
}

void Overlaps::keepDeepest() {
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
        const WideInt hull = found_[i].hull;
        found_[i].lanes = hulls_[0] == hull || hulls_[1] == hull || hulls_[2] == hull;
        if (anyLane(found_[i].lanes))
            found_[kept++] = found_[i];
    }
    count_ = kept;
}

Overlaps findOverlaps(const PosedProxy& proxy, int segment, const Obstacle& obstacle, const OverlapSearch& search) {
    Overlaps overlaps(search);
    vectorised([&] {
        const Ball& bounds = proxy.bounds(segment);
        const ObstacleHit middle = obstacle.nearest(bounds.centre, bounds.radius + search.margin, search.lanes);
        if (!middle)
            return;
        // The obstacle lies behind the plane that touches it there, or nearly, which bounds each hull's depth.
        const WideGround plane{middle.normal, bounds.centre.dot(middle.normal) - middle.distance};
        const auto measure = [&](int index, const WideFloat& /*deepest*/, const WideMask& lanes) {
            const PosedHull hull = proxy.hull(segment, index);
            const ObstacleHit hit = obstacle.nearest(hull.centre, hull.hull.radius - overlaps.least(), lanes);
            if (!hit)
                return;
            const WideFloat depth = hull.reach(-hit.normal) - hit.distance;
            if (const WideMask deep = hit.found && depth > overlaps.least(); anyLane(deep))
                overlaps.add({deep, hit.normal, depth, hit.link, index});
        };
        forEachCandidate(proxy, segment, plane, obstacle.hollowness(), {.hulls = search.hulls, .lanes = middle.found},
                         overlaps, measure);
        overlaps.keepDeepest();
    });
    return overlaps;
}

Overlaps findOverlaps(const PosedProxy& proxy, int segment, const WideGround& ground, const OverlapSearch& search) {
    Overlaps overlaps(search);
    vectorised([&] {
        const Ball& bounds = proxy.bounds(segment);
        if (!anyLane(bounds.centre.dot(ground.normal) - ground.height <= bounds.radius + search.margin))
            return;
        forEachCandidate(proxy, segment, ground, 0, search, overlaps,
                         [&](int index, const WideFloat& depth, const WideMask& lanes) {
                             overlaps.add({lanes, ground.normal, depth, noLink, index});
                         });
        overlaps.keepDeepest();
    });
    return overlaps;
}

WideFloat depthIn(const PosedProxy& proxy, int segment, HullMask hulls, const SegmentObstacle& obstacle,
                  const WideMask& lanes) {
    const WideMask near = vectorised([&] { return lanes && obstacle.mayReach(proxy.bounds(segment), 0); });
    if (hulls == 0 || !anyLane(near))
        return 0;
    return findOverlaps(proxy, segment, obstacle, {hulls, 0, 1, near}).deepest(0);
}

WideFloat heightAbove(const PosedProxy& proxy, int segment, const WideGround& ground, float most) {
    return -findOverlaps(proxy, segment, ground, {allHulls, most, 1}).least();
}

void measureToward(Overlap& overlap, const PosedHull& hull, const Obstacle& obstacle, const WideVec3& shift,
                   const WideMask& lanes) {
    vectorised([&] {
        const ObstacleHit hit = obstacle.nearest(hull.centre + shift, 1e6F, lanes);
        const WideFloat depth = hull.reach(-hit.normal) - hit.distance + shift.dot(hit.normal);
        overlap.normal = where(hit.found, hit.normal, overlap.normal);
        overlap.depth = where(hit.found, depth, overlap.depth);
        overlap.obstacleLink = where(hit.found, hit.link, overlap.obstacleLink);
    });
}

} // namespace understudy
