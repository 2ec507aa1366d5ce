#pragma once

#include "core/rig/regraft.h"

namespace understudy {

/// True for a trunk that lacks limbs, and for a hierarchy that runs down from the head or the chest.
bool needsStandIns(const Skeleton& skeleton, const RoleMap& roles);

/// A pose of a body, and the turn that takes the T-pose's axes (left, up, forward) to its trunk's in that pose.
struct TrunkPose {
    WorldPose pose;
    Quat axes = Quat::Identity();
};

/// The mean pose of `clip`, or the rest pose when that is empty, with axes from the trunk's shape. Any units will do.
TrunkPose usualTrunkPose(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip);

/// True for the stand-in for a hand, foot, elbow or knee of a limb that is there. It moves no skin, so it must not
/// turn.
bool isRigid(const Joint& joint);

/// A character as an ordinary humanoid: rooted at its hips, with stand-in joints for what it lacks. All that is written
/// for whole bodies can then work on it. A stand-in limb mirrors the limb opposite, or rides on the trunk.
class StandIns {
public:
    /// For the whole limbs of a character that has no T-pose yet, and for which needsStandIns is true.
    StandIns(const Character& own, const TrunkPose& standing);
    /// Also for the joints that a limb stops short of. Unless `wanted`, there are none.
    explicit StandIns(const Character& own, bool wanted = true);

    /// False when character() is the one that was given.
    bool any() const { return toWhole_.has_value(); }
    const Character& character() const { return character_; }
    void setFloor(float height) { character_.floor = height; }

    Clip fromOwn(const Clip& own) const { return toWhole_ ? toWhole_->carry(own) : own; }
    Clip toOwn(Clip whole) const { return toWhole_ ? toWhole_->inverse().carry(whole) : std::move(whole); }
    LocalPose toOwn(const LocalPose& whole) const { return toWhole_ ? toWhole_->inverse().carry(whole) : whole; }

private:
    void graft(const Character& own, std::vector<Graft> grafts, const RoleMap& roles);

    std::optional<Regraft> toWhole_;
    Character character_;
};

} // namespace understudy
