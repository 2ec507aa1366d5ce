#pragma once

#include "core/locomotion/gait.h"

namespace understudy {

/// What the body is doing in one frame.
struct BodyState {
    float cycle = 0;     ///< The last left leg lands at 0.
    float speed = 0;     ///< Metres a second.
    float turnRate = 0;  ///< Radians a second, to the left.
    float turnAhead = 0; ///< Radians that it is about to turn.
};

/// All of a walk but the legs: the body's bob, sway and lean, and its spine, head, tail and arms.
class BodyMotion {
public:
    /// Both outlive this.
    BodyMotion(const WalkingBody& body, const Gait& gait);

    /// Bends a copy of the standing pose, and returns how the whole of it is to be moved.
    Transform pose(const BodyState& state, LocalPoseRef local) const;
    /// Turns a joint about the axes of the standing pose, which its parent carries along.
    void turn(LocalPoseRef local, JointIndex joint, const Quat& rotation) const;

private:
    void bend(LocalPoseRef local, const std::vector<JointIndex>& chain, float pitch, float yaw, float roll) const;
    Quat poseHumanoid(float cycle, float stepSize, float turnAhead, LocalPoseRef local) const;
    void poseArm(Side side, float cycle, float stepSize, LocalPoseRef local) const;
    Quat poseAnimal(const BodyState& state, float stepSize, LocalPoseRef local) const;

    const WalkingBody& body_;
    const Gait& gait_;
    float armSpread_ = 0;           ///< Radians from the vertical at which a humanoid's arms clear its body.
    std::vector<JointIndex> waist_; ///< The joints of an animal's spine that bend its front and not its back.
};

} // namespace understudy
