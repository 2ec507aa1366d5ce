#pragma once

#include "core/retarget/stages/creature_links.h"
#include "core/retarget/stages/leg_fold.h"

namespace understudy {

/// The copied pose of a rig that goes by chains or names. The trunk, neck and tail turn as far from their standing
/// pose as the source's do. Directions do not carry over between a dog's leg and a deer's, so a leg is carried by
/// where its paw is.
class CreatureCopy {
public:
    /// Both characters outlive it.
    CreatureCopy(const Character& source, const Character& target, const std::vector<JointPair>& pairs,
                 Diagnostics& diagnostics);

    /// The target's size over the source's.
    float scale() const { return scale_; }
    /// The source's joint by which it stands somewhere and faces some way.
    JointIndex sourceBody() const { return sourceBody_; }

    /// A point p of the source's world corresponds to placement * (p * scale()). `world` is scratch space.
    void apply(LocalPoseView source, const WorldPose& sourceWorld, const Transform& placement, LocalPoseRef local,
               WorldPose& world) const;

private:
    struct LegPair {
        LimbChain source;
        LimbChain target;
        JointIndex sourceTrunk = noJoint; ///< The joint of the spine that it hangs from.
        JointIndex targetTrunk = noJoint;
        std::optional<LegFold> fold; ///< Empty for a leg whose joints are linked one by one.
    };

    /// A point of reference space that rides on a joint.
    struct Anchor {
        JointIndex joint = noJoint;
        Vec3 point = Vec3::Zero();
    };

    void anchorAtLegs();
    void anchorAtFirstLink();
    Quat turnOf(JointIndex sourceJoint, const WorldPose& sourceWorld) const;
    Quat linkedTurn(JointIndex joint, const WorldPose& sourceWorld) const;
    void placeBody(const WorldPose& sourceWorld, const Transform& placement, LocalPoseRef local,
                   WorldPose& world) const;
    Quat pawTurn(const LegPair& leg, const WorldPose& sourceWorld) const;
    Transform pawGoal(const LegPair& leg, const WorldPose& sourceWorld, const Transform& placement,
                      const WorldPose& world) const;
    void placeLeg(const LegPair& leg, const Transform& paw, const WorldPose& world, LocalPoseRef local) const;

    const Character& source_;
    const Character& target_;
    CreatureLinks links_;
    std::vector<LegPair> legs_;
    std::vector<Anchor> sourceAnchors_; ///< The body is at their mean.
    std::vector<Anchor> targetAnchors_;
    JointIndex sourceBody_ = 0;
    JointIndex targetBody_ = 0;
    JointIndex mover_ = 0; ///< The target joint that takes the travel.
    float rise_ = 0;       ///< By which the target's anchors stand higher than the source's, scaled.
    float scale_ = 1;
};

} // namespace understudy
