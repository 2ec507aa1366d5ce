#include "core/collision/obstacle.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace understudy {
namespace {

constexpr float fingerGive = 0.008F;   ///< Metres at 175 cm. Fingers slip between each other.
constexpr float skinHollowness = 0.3F; ///< Of a waist, or of a trunk that is bent forward.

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
        best = {hit->skin.normal, hit->distance, proxy_.link(hit->carrier)};
    for (const int index : fingers_) {
        const PosedHull finger = proxy_.hull(segment_, index);
        const Vec3 offset = pointWorld - finger.centre;
        const float within = best ? best->distance : range;
        if (offset.norm() - finger.hull.radius > within)
            continue;
        const Vec3 normal = directionOr(offset, Vec3::UnitY());
        if (const float distance = offset.norm() - finger.reach(normal) + fingerGive * proxy_.body().stature();
            distance < within)
            best = {normal, distance, finger.link};
    }
    return best;
}

float SegmentObstacle::hollowness() const {
    return fingers_.empty() ? skinHollowness : anyShape;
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

[[gnu::flatten]] Overlaps findOverlaps(const PosedProxy& proxy, int segment, HullMask hulls, const Obstacle& obstacle,
                                       float margin, float mostSpare) {
    Overlaps overlaps{.spare = mostSpare};
    const Ball& bounds = proxy.bounds(segment);
    const std::vector<Hull>& own = proxy.body()[segment].hulls;
    const float range = bounds.radius + margin + mostSpare;
    const std::optional<ObstacleHit> middle =
        obstacle.mayReach(bounds.centre, range) ? obstacle.nearest(bounds.centre, range) : std::nullopt;
    if (!middle)
        return overlaps;
    const auto passOver = [&](float depth) { overlaps.spare = std::min(overlaps.spare, -depth - margin); };
    if (middle->distance > bounds.radius + margin) {
        passOver(bounds.radius - middle->distance);
        return overlaps;
    }

    // The obstacle lies behind the plane that touches it there, or nearly, which bounds each hull's depth.
    struct Candidate {
        float deepest;
        int hull;
    };
    std::array<Candidate, Segment::maxHulls> candidates;
    std::size_t kept = 0;
    const float hollowness = obstacle.hollowness();
    const std::span<const float> spreads = proxy.body().spreads(segment);
    JointIndex joint = noJoint;
    Vec3 inward = Vec3::Zero(); // With `level`: the plane, in the reference space of the hulls that ride on `joint`.
    float level = 0;
    for (int index = 0; index < std::ssize(own); ++index) {
        if ((hulls >> index & 1U) == 0)
            continue;
        const Hull& hull = own[index];
        if (std::exchange(joint, hull.joint) != hull.joint) {
            const PosedHull posed = proxy.hull(segment, index);
            inward = posed.toReference(-middle->normal);
            level = middle->distance + (posed.centre - bounds.centre).dot(middle->normal) + hull.centre.dot(inward);
        }
        const float height = level - hull.centre.dot(inward) - hollowness * spreads[index];
        float deepest = hull.radius - height;
        if (deepest > -margin - overlaps.spare)
            deepest = hull.reach(inward) - height;
        if (deepest > -margin)
            candidates[kept++] = {deepest, index};
        else
            passOver(deepest);
    }
    std::ranges::sort(std::span(candidates).first(kept), std::greater(), &Candidate::deepest);
    for (const auto& [deepest, index] : std::span(candidates).first(kept)) {
        const float least = overlaps.count == overlaps.found.size() ? overlaps.found.back().depth : -margin;
        if (deepest <= least)
            break;
        const PosedHull hull = proxy.hull(segment, index);
        if (const auto hit = obstacle.nearest(hull.centre, hull.hull.radius - least + overlaps.spare)) {
            const float depth = hull.reach(-hit->normal) - hit->distance;
            if (depth > least)
                overlaps.add({index, hit->normal, depth, hit->link});
            passOver(std::min(depth, -margin));
        }
    }
    return overlaps;
}

[[gnu::flatten]] Overlap overlapToward(const PosedHull& hull, int index, const Obstacle& obstacle, const Vec3& shift) {
    const ObstacleHit hit = obstacle.nearest(hull.centre + shift, 1e6F).value();
    return {index, hit.normal, hull.reach(-hit.normal) - hit.distance + shift.dot(hit.normal), hit.link};
}

} // namespace understudy
