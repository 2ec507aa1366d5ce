#pragma once

#include "core/collision/collision_body.h"

namespace understudy {

/// The place on an obstacle that is nearest to a point.
struct ObstacleHit {
    Vec3 normal;    ///< Outward.
    float distance; ///< Negative inside.
    LinkIndex link; ///< What moves that place; noLink for what stands still.
};

/// Anything that a body must keep out of.
class Obstacle {
public:
    /// Empty when it is further than `range` from the point.
    virtual std::optional<ObstacleHit> nearest(const Vec3& pointWorld, float range) const = 0;
    /// False when it is surely further than `range` from the point. Much cheaper than nearest().
    virtual bool mayReach(const Vec3& pointWorld, float range) const = 0;
    /// How steeply it may rise above a plane that touches it: 0 when it is convex.
    virtual float hollowness() const { return anyShape; }

protected:
    static constexpr float anyShape = 1e6F;

    ~Obstacle() = default;
};

class GroundPlane final : public Obstacle {
public:
    explicit GroundPlane(float height = 0) : normal_(Vec3::UnitY()), height_(height) {}
    /// `normal` is a unit vector that points up.
    GroundPlane(const Vec3& point, const Vec3& normal) : normal_(normal), height_(point.dot(normal)) {}

    const Vec3& normal() const { return normal_; }
    /// The height of the ground straight above or below a point.
    float heightAt(const Vec3& point) const { return point.y() + (height_ - point.dot(normal_)) / normal_.y(); }

    std::optional<ObstacleHit> nearest(const Vec3& pointWorld, float range) const override;
    bool mayReach(const Vec3& pointWorld, float range) const override {
        return pointWorld.dot(normal_) - height_ <= range;
    }
    float hollowness() const override { return 0; }

private:
    Vec3 normal_;
    float height_; ///< Along the normal.
};

/// A segment of the same body, or of another. It refers to the proxy.
class SegmentObstacle final : public Obstacle {
public:
    SegmentObstacle(const PosedProxy& proxy, int segment)
        : proxy_(proxy), shell_(proxy.shell(segment)), segment_(segment), fingers_(proxy.body().fingers(segment)) {}

    std::optional<ObstacleHit> nearest(const Vec3& pointWorld, float range) const override;
    bool mayReach(const Vec3& pointWorld, float range) const override {
        if (fingers_.empty())
            return shell_ != nullptr && shell_->mayReach(pointWorld, range);
        const Ball& bounds = proxy_.bounds(segment_);
        return (pointWorld - bounds.centre).norm() <= bounds.radius + range;
    }
    float hollowness() const override;

private:
    const PosedProxy& proxy_;
    const PosedShell* shell_;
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

/// A hull in or near an obstacle.
struct Overlap {
    int hull;
    Vec3 normal;
    float depth; ///< Negative while there is a gap.
    LinkIndex obstacleLink;
};

/// The deepest few, deepest first. Three hold a rigid piece against a plane, and more would only cost time.
struct Overlaps {
    std::array<Overlap, 3> found;
    std::size_t count = 0;
    float spare = 0; ///< With none found: the margin could have been this much wider.

    void add(const Overlap& overlap);
    const Overlap* begin() const { return found.data(); }
    const Overlap* end() const { return found.data() + count; }
    float deepest(float otherwise) const { return count == 0 ? otherwise : found[0].depth; }
};

/// The segment's hulls that are in the obstacle or within `margin` of it. `mostSpare` is as much as is worth knowing.
Overlaps findOverlaps(const PosedProxy& proxy, int segment, HullMask hulls, const Obstacle& obstacle, float margin,
                      float mostSpare = 0);

/// The overlap of a hull with the plane that touches the obstacle nearest to a point `shift` from the hull's centre.
/// A shift chooses the way out, where the nearest way would be the wrong one.
Overlap overlapToward(const PosedHull& hull, int index, const Obstacle& obstacle, const Vec3& shift);

} // namespace understudy
