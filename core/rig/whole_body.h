#pragma once

#include "core/rig/character.h"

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

    const Skeleton& skeleton() const { return skeleton_; }
    const RoleMap& roles() const { return roles_; }

    /// A stand-in mirrors the limb opposite, or is rigid on the trunk when there is none.
    LocalPose fromOwn(LocalPoseView own) const;
    Clip fromOwn(const Clip& own) const;
    std::shared_ptr<const SkinnedMesh> fromOwn(const std::shared_ptr<const SkinnedMesh>& own) const;
    Character fromOwn(const Character& own) const;

    LocalPose toOwn(LocalPoseView whole) const;
    Clip toOwn(const Clip& whole) const;
    /// noJoint for a stand-in.
    JointIndex toOwn(JointIndex whole) const;

    /// How one joint of the whole body follows the skeleton's own.
    struct Link {
        JointIndex own = noJoint;
        Transform offsetLocal; ///< In that joint's space.
        /// For a mirror image, the joint that carries the plane x = 0 of `planeLocal`.
        JointIndex planeCarrier = noJoint;
        Transform planeLocal;
        bool keepsLocal = false; ///< Its parent and its local transform are those of its own joint.
    };

private:
    void fromOwn(LocalPoseView own, LocalPoseRef whole, WorldPose& ownWorld, WorldPose& wholeWorld) const;
    void toOwn(LocalPoseView whole, LocalPoseRef own, WorldPose& wholeWorld, WorldPose& ownWorld) const;

    Skeleton own_;
    Skeleton skeleton_;
    RoleMap roles_;
    std::vector<Link> links_;            ///< For each joint of the whole body.
    std::vector<JointIndex> wholeOfOwn_; ///< For each own joint.
};

} // namespace understudy
