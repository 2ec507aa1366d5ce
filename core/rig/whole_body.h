#pragma once

#include "core/rig/regraft.h"

namespace understudy {

/// True for a trunk that lacks limbs, and for a hierarchy that runs down from the head or the chest.
bool needsWholeBody(const Skeleton& skeleton, const RoleMap& roles);

/// A pose of a body, and the turn that takes the T-pose's axes (left, up, forward) to its trunk's in that pose.
struct TrunkPose {
    WorldPose pose;
    Quat axes = Quat::Identity();
};

/// The mean pose of `clip`, or the rest pose when that is empty, with axes from the trunk's shape. Any units will do.
TrunkPose usualTrunkPose(const Skeleton& skeleton, const RoleMap& roles, const Clip& clip);

/// A skeleton for which needsWholeBody is true, as an ordinary humanoid: rooted at its hips, and with stand-in joints
/// for the limbs that it lacks. All that is written for whole bodies can then work on it.
class WholeBody {
public:
    WholeBody(const Skeleton& own, const RoleMap& roles, const TrunkPose& standing);
    explicit WholeBody(const Character& own) : WholeBody(own.skeleton, own.roles, {own.reference.world}) {}

    const Skeleton& skeleton() const { return toWhole_.skeleton(); }
    const RoleMap& roles() const { return roles_; }

    /// A stand-in mirrors the limb opposite, or is rigid on the trunk when there is none.
    const Regraft& fromOwn() const { return toWhole_; }
    Character fromOwn(const Character& own) const;
    Regraft toOwn() const { return toWhole_.inverse(); }

private:
    RoleMap roles_;
    Regraft toWhole_;
};

} // namespace understudy
