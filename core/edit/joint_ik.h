#pragma once

#include "core/edit/key_track.h"
#include "core/ik/chain.h"

#include <functional>

namespace understudy::edits {

/// An arm or a leg, as closed-form IK bends it. An animal's leg bends at one of its joints, and the rest keep their
/// angles.
struct TwoBoneLimb {
    JointIndex upper = noJoint;
    JointIndex lower = noJoint; ///< The elbow or knee.
    JointIndex end = noJoint;
    Vec3 hinge = Vec3::UnitX(); ///< In reference space.
    bool isLeg = false;
};

std::vector<TwoBoneLimb> twoBoneLimbs(const Character& character);
/// The whole limb that ends at this joint, if there is one.
std::optional<TwoBoneLimb> limbEndingAt(const Character& character, JointIndex joint);

/// What a hand does with its goal's rotation. A foot always takes it.
enum class Wrist : std::uint8_t {
    Exact,
    Limited, ///< It takes it as far as a wrist bends.
    Follows  ///< It keeps its angle to the forearm.
};

/// Brings one joint of a character to goals in the world. Where that carries other legs along, their feet stay where
/// they were. The character must outlive it.
class JointIk {
public:
    /// How far a foot is about to be moved, in the world.
    using FootMove = std::function<Vec3(JointIndex foot)>;

    /// A hand or foot by closed-form IK; any other joint as below.
    JointIk(const Character& character, JointIndex joint);
    /// By turning `depth` ancestors. The hips are moved instead.
    JointIk(const Character& character, JointIndex joint, int depth, const ChainSettings& settings);

    bool isFoot() const { return limb_ && limb_->isLeg; }

    /// Only closed-form IK heeds the goal's rotation. Returns the miss in metres.
    float reach(LocalPoseRef pose, const Transform& goalWorld, Wrist wrist = Wrist::Exact) const;
    /// Moves and turns the joint from `fromWorld`, as a control rig would. A hand follows its forearm, the head leans
    /// on the spine and keeps its gaze, and the hips go no further than the legs reach. Returns the miss.
    float correct(LocalPoseRef pose, const Transform& fromWorld, const Correction& correction,
                  const FootMove& footMove = {}) const;

private:
    Transform worldOf(LocalPoseView pose, JointIndex joint) const;
    void bend(LocalPoseRef pose, const TwoBoneLimb& limb, const Vec3& goalWorld, float swivel = 0) const;
    void overFeet(LocalPoseRef pose, const std::function<void()>& move) const;
    Transform withinLegs(LocalPoseView pose, Transform goalWorld, const FootMove& footMove) const;
    void lean(LocalPoseRef pose, const Vec3& goalWorld) const;

    const Character& character_;
    JointIndex joint_;
    std::optional<TwoBoneLimb> limb_;
    std::vector<ChainLink> links_;  ///< From the joint's parent upward.
    std::vector<TwoBoneLimb> legs_; ///< Those whose feet stay.
    ChainSettings settings_;
};

/// The joint that carries the body: the hips, or an animal's pelvis. noJoint when it is unknown.
JointIndex pelvisOf(const Character& character);

} // namespace understudy::edits
