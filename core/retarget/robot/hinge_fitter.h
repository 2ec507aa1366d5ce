#pragma once

#include "core/retarget/robot/hinge_goals.h"
#include "core/solve/robot_residuals.h"

namespace understudy {

/// A robot's pose, which follows goals from frame to frame by Gauss-Newton steps. It refers to the robot and the
/// reader.
class HingeFitter {
public:
    /// `robot` is whole. `clearance`, 0 to 1, is how firmly its shapes keep apart.
    HingeFitter(const Character& robot, const GoalReader& reader, float clearance);
    HingeFitter(const HingeFitter&) = delete;
    HingeFitter& operator=(const HingeFitter&) = delete;

    /// No hinge turns by more than its entry of `mostTurns`.
    void follow(const HingeGoals& goals, int steps, std::span<const float> mostTurns);
    /// Takes the pose of `other`, but with every limb at its zero, and finds the goals from there.
    void startAfresh(const HingeFitter& other, const HingeGoals& goals);
    /// Takes one limb's angles from `other`.
    void adopt(const HingeFitter& other, int limb);

    /// The sum of the differences between the directions of a limb's bones and their goals.
    Vec3 missOf(const HingeGoals& goals, int limb) const;
    /// The root of the sum of their squares: about the angle by which the limb misses.
    float errorOf(const HingeGoals& goals, int limb) const;
    const Transform& root() const { return local_[0]; }
    /// The limb that a hinge moves, or noLimb for the trunk's, the head's and the fingers'.
    int limbOf(std::size_t hinge) const { return limbs_[hinge]; }

    std::vector<float> angles; ///< For each hinge.

private:
    void pose();
    void step(const HingeGoals& goals);
    LinkIndex carrier(JointIndex joint) const { return joint == noJoint ? noLink : carriers_[joint]; }
    Vec3 placeOf(JointIndex joint) const;
    Vec3 missOf(const HingeGoals::Line& line) const;
    JacobianRow rowOf(const JointSpan& span, JointIndex base, const Vec3& direction) const;
    void addLine(const HingeGoals::Line& line);
    void addTurn(const HingeGoals::Turn& turn);

    const Character& character_;
    const Robot& robot_;
    const GoalReader& reader_;
    float clearance_;
    std::vector<Link> links_;
    std::vector<LinkIndex> carriers_;
    RobotResiduals residuals_;
    std::vector<float> neutral_;
    std::vector<int> limbs_;
    Quat body_ = Quat::Identity();
    LocalPose local_;
    WorldPose world_;
    // Each frame starts from the last, so only the first lane of these is used.
    WidePose given_;
    FramePose pose_;
    std::vector<WideDofs> corrections_;
    std::vector<PlacedConvex> shapes_;
    RobotResiduals::Memory memory_;
};

} // namespace understudy
