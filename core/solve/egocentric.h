#pragma once

#include "core/solve/body_pair.h"
#include "core/solve/tuning.h"

namespace understudy {

/// The two bodies in a frame for each lane; the character is in its copied pose.
struct FramePair {
    const BodyPair& bodies;
    const PosedBody& source;
    const PosedBody& target;
    Quat heading; ///< From the performer's world to the character's.
};

struct HandOf {
    const FramePair& frame;
    Side side;
};

/// Where one part of the body has a hand, elbow, foot or knee: at the same place by the character's skin as it was by
/// the performer's. Points and vectors are in the copied pose's world, and gaps are on a body 175 cm tall.
struct SkinGoal {
    Limb limb = Limb::LeftArm;
    bool ofHand = true;
    ContactObstacle obstacle = ContactObstacle::Trunk;
    JointIndex joint = noJoint; ///< It carries `point`,
    JointIndex onto = noJoint;  ///< and this carries the place where it should be.
    Vec3 point = Vec3::Zero();
    Vec3 shift = Vec3::Zero();   ///< From the point to that place,
    Vec3 closing = Vec3::Zero(); ///< and on from there to the skin.
    Vec3 turn = Vec3::Zero();    ///< Of the hand, as a rotation vector.
    float weight = 0;
    float gap = 0; ///< Between the performer's skins.

    /// The gap beyond which a part has no weight.
    static constexpr float range = 0.26F;
};

/// The goals of each lane's frame.
using LaneGoals = std::array<std::vector<SkinGoal>, laneCount>;

/// A part's weight falls steeply with its gap, so that many far parts never outvote the one being touched.
inline WideFloat weightAtGap(const WideFloat& gap, const WideFloat& range = SkinGoal::range) {
    const WideFloat closeness = tuning::halfWeightGap / (tuning::halfWeightGap + max(gap, 0));
    return closeness * closeness * closeness * closeness * smoothStep(range, 0.6F * range, gap);
}

/// A hand, by its palm and fingertips, against the trunk, the head, the legs and the other arm.
void addHandGoals(LaneGoals& goals, const FramePair& frame, Side side, const WideFloat& range);
/// A hand against all of another actor but their hands. `onto` is then the other's joint.
void addHoldGoals(LaneGoals& goals, const HandOf& hand, const FramePair& other, const WideFloat& range);
/// A hand against the other one, or against another actor's. Returns the direction from the other palm to this one,
/// in the characters' world; or zero where they are far apart.
WideVec3 addHandToHandGoal(LaneGoals& goals, const HandOf& hand, const HandOf& other, const WideFloat& range);
/// 1 when a body's palms face each other, with the arms uncrossed and one at most `aside` hand lengths beside the
/// other; falling to 0.
WideFloat palmToPalm(const PosedBody& body, float aside);
/// In the `lanes`, an elbow against the head and the legs; or a knee and a foot against the head and the other leg.
void addJointGoals(LaneGoals& goals, const FramePair& frame, Limb limb, const WideMask& lanes);

/// The parts of the trunk, head and legs that count in a limb's goals.
std::span<const BodyPart> partsFacing(Limb limb);
/// What stands for a hand or a foot as a whole.
Ball endBall(const PosedBody& body, Limb limb);

} // namespace understudy
