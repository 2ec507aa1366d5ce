#pragma once

#include "core/collision/collision_body.h"

namespace understudy {

/// The place on an obstacle that is nearest to a point.
struct ObstacleHit {
    WideMask found = false;   ///< In the other lanes the rest means nothing.
    WideVec3 normal{0, 1, 0}; ///< Outward.
    WideFloat distance = 0;   ///< Negative inside.
    WideInt link = noLink;    ///< What moves that place; noLink for what stands still.

    explicit operator bool() const { return anyLane(found); }

    /// Takes the other's place where that is the nearer.
    void keepNearer(const ObstacleHit& other) {
        const WideMask nearer = other.found && (!found || other.distance < distance);
        *this = {found || nearer, where(nearer, other.normal, normal), where(nearer, other.distance, distance),
                 where(nearer, other.link, link)};
    }
};

/// A shape that a body must keep out of.
class Obstacle {
public:
    /// Nothing is found where it is further than `range` from the point, or outside the `lanes`.
    virtual ObstacleHit nearest(const WideVec3& pointWorld, const WideFloat& range, const WideMask& lanes) const = 0;
    /// How steeply it may rise above a plane that touches it: 0 when it is convex.
    virtual float hollowness() const { return anyShape; }

protected:
    static constexpr float anyShape = 1e6F;

    ~Obstacle() = default;
};

struct GroundPlane {
    Vec3 normal = Vec3::UnitY(); ///< A unit vector that points up.
    float height = 0;            ///< Along the normal.

    /// The height of the ground straight above or below a point.
    float heightAt(const Vec3& point) const { return point.y() + (height - point.dot(normal)) / normal.y(); }
};

/// A GroundPlane in each lane.
struct WideGround {
    WideVec3 normal;
    WideFloat height;

    static WideGround level(float height) { return {{0, 1, 0}, height}; }
};

/// A segment of the same body, or of another. It refers to the proxy.
class SegmentObstacle final : public Obstacle {
public:
    SegmentObstacle(const PosedProxy& proxy, int segment)
        : proxy_(proxy), shell_(proxy.shell(segment)), segment_(segment), fingers_(proxy.body().fingers(segment)) {}

    ObstacleHit nearest(const WideVec3& pointWorld, const WideFloat& range, const WideMask& lanes) const override;
    float hollowness() const override;

    /// False where it is surely further than `margin` from the ball. Much cheaper than nearest().
    WideMask mayReach(const Ball& ball, const WideFloat& margin) const {
        if (fingers_.empty())
            return shell_ == nullptr ? WideMask(false) : shell_->mayReach(ball.centre, ball.radius + margin);
        const Ball& bounds = proxy_.bounds(segment_);
        return (ball.centre - bounds.centre).norm() <= bounds.radius + ball.radius + margin;
    }

private:
    const PosedProxy& proxy_;
    const WidePosedShell* shell_;
    int segment_;
    std::span<const int> fingers_;
};

/// A set of one segment's hulls, by their indices.
using HullMask = std::uint32_t;
inline constexpr HullMask allHulls = ~HullMask{0};
static_assert(std::numeric_limits<HullMask>::digits >= Segment::maxHulls);

/// Those of a segment that are not cloth.
inline HullMask firmHulls(const Segment& segment) {
    return static_cast<HullMask>((std::uint64_t{1} << (segment.hulls.size() - segment.clothHulls)) - 1);
}

/// A hull that is in or near an obstacle in some lanes.
struct Overlap {
    WideMask lanes;
    WideVec3 normal;
    WideFloat depth; ///< Negative while there is a gap.
    WideInt obstacleLink;
    int hull;
};

/// Which overlaps are looked for: in each of the `lanes`, the deepest `count` of the `hulls` that are within `margin`.
struct OverlapSearch {
    /// Three hold a rigid piece against a plane, and more would only cost time.
    static constexpr int mostDeepest = 3;

    HullMask hulls = allHulls;
    WideFloat margin = 0;
    int count = mostDeepest;
    WideMask lanes = true;
};

/// What a search has found, in the order of the hulls.
class Overlaps {
public:
    explicit Overlaps(const OverlapSearch& search);

    /// What a further overlap must be deeper than.
    const WideFloat& least() const { return depths_[wanted_ - 1]; }
    void add(const Overlap& overlap);
    /// After the last add(), drops each overlap from the lanes in which deeper ones came after it.
    void keepDeepest();

    const Overlap* begin() const { return found_.data(); }
    const Overlap* end() const { return found_.data() + count_; }
    bool empty() const { return count_ == 0; }
    WideFloat deepest(const WideFloat& otherwise) const { return where(hulls_[0] >= 0, depths_[0], otherwise); }

private:
    std::array<Overlap, Segment::maxHulls> found_;
    int count_ = 0;
    int wanted_;
    // The deepest in each lane, deepest first. A hull of -1 is none.
    std::array<WideFloat, OverlapSearch::mostDeepest> depths_;
    std::array<WideInt, OverlapSearch::mostDeepest> hulls_;
};

Overlaps findOverlaps(const PosedProxy& proxy, int segment, const Obstacle& obstacle, const OverlapSearch& search);
Overlaps findOverlaps(const PosedProxy& proxy, int segment, const WideGround& ground, const OverlapSearch& search);

/// How deep some hulls of a segment are in another segment; 0 where they are not in it.
WideFloat depthIn(const PosedProxy& proxy, int segment, HullMask hulls, const SegmentObstacle& obstacle,
                  const WideMask& lanes = true);

/// How high a segment's lowest skin is above the ground, up to `most`.
WideFloat heightAbove(const PosedProxy& proxy, int segment, const WideGround& ground, float most);

/// In the `lanes`, measures an overlap from the plane that touches the obstacle nearest to a point `shift` from the
/// hull's centre. A shift chooses the way out, where the nearest way would be the wrong one.
void measureToward(Overlap& overlap, const PosedHull& hull, const Obstacle& obstacle, const WideVec3& shift,
                   const WideMask& lanes);

} // namespace understudy
