#pragma once

#include "core/anim/skeleton.h"
#include "core/math/rigid_motion.h"
#include "core/surface/shell_field.h"

#include <span>

namespace understudy {

/// A joint that carries a shell alone at one height of reference space, and shares it with the next above.
struct Station {
    JointIndex joint = noJoint;
    float height = 0;
};

/// The skin of one shell that is nearest to a point, in the world.
struct SkinHit {
    ShellCoordinate place;
    SkinPoint skin;
    float distance = 0; ///< Negative inside.
    Mat3 turn;          ///< From reference space, at this place.
    JointIndex carrier; ///< The joint that moves this place most.
};

/// A shell in one pose, rigid on one station or bent over several.
class PosedShell {
public:
    static constexpr std::size_t maxStations = 6;

    /// `motionOf(joint)` takes reference space into the pose. The field and the stations outlive this.
    template <class MotionOf>
    void place(const ShellField& field, std::span<const Station> stations, MotionOf motionOf) {
        field_ = &field;
        stations_ = stations;
        for (std::size_t i = 0; i < stations.size(); ++i)
            motions_[i] = motionOf(stations[i].joint);
    }

    RigidMotion motionAt(const Vec3& pointReference) const;
    /// The joint that moves a place most.
    JointIndex carrierAt(const Vec3& pointReference) const;
    Vec3 toReference(const Vec3& pointWorld) const;
    /// Empty when the shell is further than `range` from the point.
    std::optional<SkinHit> nearest(const Vec3& pointWorld, float range) const;

    /// False when the shell is surely further than `range` from the point. Much cheaper than nearest().
    bool mayReach(const Vec3& pointWorld, float range) const {
        constexpr float bulge = 1.7F; // A bent trunk reaches this many radii from its middle station's axis.
        return field_->axis().within(motions_[stations_.size() / 2].undo(pointWorld),
                                     field_->maxRadius() * (stations_.size() > 1 ? bulge : 1.0F) + range);
    }

private:
    /// The station below a point, and how far the point is toward the next.
    struct Between {
        std::size_t below;
        float share;
    };
    Between between(const Vec3& pointReference) const;

    const ShellField* field_ = nullptr;
    std::span<const Station> stations_;
    std::array<RigidMotion, maxStations> motions_;
};

} // namespace understudy
