#pragma once

#include "core/anim/skeleton.h"
#include "core/surface/shell_field.h"

#include <span>

namespace understudy {

/// A joint that carries a shell alone at one height of reference space, and shares it with the next above.
struct Station {
    JointIndex joint = noJoint;
    float height = 0;
};

/// The skin of one shell that is nearest to a point, in the world.
template <class Real>
struct SkinHitOf {
    MaskOf<Real> found; ///< Where this is false, the rest means nothing, and may not be set if it is so in all lanes.
    ShellPlace<Real> place;
    SkinPointOf<Real> skin;
    Real distance;       ///< Negative inside.
    Mat3Of<Real> turn;   ///< From reference space, at this place.
    IntOf<Real> carrier; ///< The joint that moves this place most.

    explicit operator bool() const { return anyLane(found); }
};
using SkinHit = SkinHitOf<float>;
using WideSkinHit = SkinHitOf<WideFloat>;

/// A shell in one pose, or in one for each lane. It is rigid on one station or bent over several.
template <class Real>
class PosedShellOf {
public:
    using Point = Vec3Of<Real>;
    using Motion = MotionOf<Real>;
    static constexpr std::size_t maxStations = 6;

    /// `motionOf(joint)` takes reference space into the pose. The field and the stations outlive this.
    template <class MotionOfJoint>
    void place(const ShellField& field, std::span<const Station> stations, MotionOfJoint motionOf) {
        field_ = &field;
        stations_ = stations;
        for (std::size_t i = 0; i < stations.size(); ++i)
            motions_[i] = motionOf(stations[i].joint);
    }

    Motion motionAt(const Point& pointReference) const {
        using std::clamp;
        const Real& height = pointReference[1];
        std::size_t i = 1;
        while (i < stations_.size() && allLanes(height >= stations_[i].height))
            ++i;
        Motion motion = motions_[i - 1];
        for (; i < stations_.size() && anyLane(height > stations_[i - 1].height); ++i) {
            const float below = stations_[i - 1].height;
            const Real t = clamp((height - below) * (1 / (stations_[i].height - below)), Real(0), Real(1));
            motion = {motion.turn * (1 - t) + motions_[i].turn * t, motion.shift * (1 - t) + motions_[i].shift * t};
        }
        return motion;
    }

    /// The joint that moves a place most.
    IntOf<Real> carrierAt(const Point& pointReference) const {
        IntOf<Real> joint = stations_[0].joint;
        for (std::size_t i = 1; i < stations_.size(); ++i)
            joint = where(pointReference[1] > (stations_[i - 1].height + stations_[i].height) / 2,
                          IntOf<Real>(stations_[i].joint), joint);
        return joint;
    }

    Point toReference(const Point& pointWorld) const {
        Point point = middle().undo(pointWorld);
        // Which joints carry the point depends on the answer. A bent spine takes two rounds.
        const float settled = 0.15F * field_->maxRadius();
        MaskOf<Real> moving = bends();
        for (int round = 0; round < 2 && anyLane(moving); ++round) {
            const Motion motion = motionAt(point);
            const Point step = motion.turn.transpose() * (pointWorld - motion * point);
            point = where(moving, Point(point + step), point);
            moving = step.squaredNorm() >= settled * settled;
        }
        return point;
    }

    /// Nothing is found where the shell is further than `range` from the point, or outside the `lanes`.
    SkinHitOf<Real> nearest(const Point& pointWorld, const Real& range, const MaskOf<Real>& lanes = true) const;

    /// False where the shell is surely further than `range` from the point. Much cheaper than nearest().
    MaskOf<Real> mayReach(const Point& pointWorld, const Real& range) const {
        constexpr float bulge = 1.7F; // A bent trunk reaches this many radii from its middle station's axis.
        return withinOfAxis(middle().undo(pointWorld), field_->maxRadius() * (bends() ? bulge : 1.0F) + range);
    }

private:
    bool bends() const { return stations_.size() > 1; }
    const Motion& middle() const { return motions_[stations_.size() / 2]; }
    MaskOf<Real> withinOfAxis(const Point& pointReference, const Real& distance) const {
        return field_->axis().squaredDistanceTo(pointReference) <= distance * distance;
    }
    void findNearest(const Point& pointWorld, const Real& range, SkinHitOf<Real>& hit) const;

    const ShellField* field_ = nullptr;
    std::span<const Station> stations_;
    std::array<Motion, maxStations> motions_;
};

using PosedShell = PosedShellOf<float>;
using WidePosedShell = PosedShellOf<WideFloat>;

} // namespace understudy
