#pragma once

#include "core/retarget/stages/creature_copy.h"
#include "core/rig/body_measures.h"

namespace understudy {

/// 1 for a take with one T-pose frame in front, from which it jumps to wherever the performer stood; otherwise 0.
int firstFrameOfTake(const Character& source, const Clip& motion);
/// Turns the take about the place where it starts, so that it starts facing +Z.
Transform turnToFaceForward(const Character& source, const Clip& motion, JointIndex anchor, float scale);

/// Turns each target joint as far from its T-pose as the source's is from its own, and scales the hips' path.
class RotationStage {
public:
    /// Both characters outlive the stage. Throws Error when roles are missing and no joint pairs stand in.
    RotationStage(const Character& source, const Clip& motion, const Character& target,
                  const RetargetSettings& settings, Diagnostics& diagnostics);

    /// Fills some frames of the target's clip from the same frames of the source's. Any thread may call it.
    void apply(const Clip& motion, const Bundle& frames, Clip& result) const;

    /// A point p of the source's world corresponds to placement() * (p * scale()), floor to floor.
    Transform placement() const { return placement_; }
    float scale() const { return scale_; }

    /// True when the two are the same rig, so that the result is the source's own motion.
    bool copiesMotion() const { return copies_; }

private:
    struct Driver {
        JointLink link;
        Transform idleLocal; ///< The joint's transform when nothing drives it.
        /// What follows a source joint's world rotation to give the target's.
        Quat offset = Quat::Identity();
        Quat secondOffset = Quat::Identity();
        Vec3 aimLocal = Vec3::Zero(); ///< Where link.aimAt is in the T-pose, in the source joint's space.
        /// The bone, in this joint's space, of a forearm or shin that leaves its twist to its twist joints.
        std::optional<Vec3> untwistedBoneLocal;
    };

    /// The point between two joints.
    using Anchor = std::array<JointIndex, 2>;

    void prepareDrivers(const Character& source, const std::vector<JointLink>& links);
    void anchorAtHips(const Character& source);
    void anchorLoneLimbs(const Character& source, const std::vector<JointLink>& links);
    void anchorAtFirstPair(const Character& source, const std::vector<JointLink>& links);
    void applyToFrame(LocalPoseView source, LocalPoseRef local) const;
    WideQuat drivenRotation(const Driver& driver, const WidePose& sourceWorld, const WideQuat& parent) const;
    void drive(const WidePose& sourceWorld, const LanePoses& local) const;
    void placeBody(const WidePose& sourceWorld, const Bundle& frames, Clip& result) const;

    const Skeleton& sourceSkeleton_;
    const Character& target_;
    TwistStage twist_;
    /// The source and the target with no roles, where they go by names from their rest poses.
    std::shared_ptr<const std::array<Character, 2>> atRest_;
    std::optional<CreatureCopy> creature_; ///< In place of the drivers, for rigs that go by chains or names.
    std::vector<Driver> drivers_;
    std::vector<JointIndex> leadingJoints_; ///< Those that are driven or have one below them that is, in order.
    std::vector<Limb> twistedLimbs_;
    std::vector<JointIndex> loneLimbs_; ///< The first joint of each, in a target that has no trunk.
    Anchor sourceAnchor_{};
    Anchor targetAnchor_{};
    JointIndex mover_ = noJoint; ///< The target joint that takes the travel.
    Vec3 anchorShift_ = Vec3::Zero();
    Transform placement_;
    float scale_ = 1;
    bool copies_ = false;
};

} // namespace understudy
