#pragma once

#include "core/rig/character.h"

namespace understudy {

/// A limb of any number of bones. Its last joint carries the hand, foot or paw.
struct LimbChain {
    std::vector<JointIndex> joints; ///< From the shoulder or hip joint down; never empty.
    bool isLeg = false;             ///< It stands on the floor in the reference pose.
    JointIndex clavicle = noJoint;
    std::vector<JointIndex> toes; ///< They bend together.
    /// For each joint, the axis in reference space about which it bends, right-handed.
    std::vector<Vec3> hinges;
    /// Where the end bears weight, in reference space: the ankle and the ball of a foot, or a palm twice.
    std::array<Vec3, 2> pivots;
    float length = 0; ///< Metres from the first joint to the first pivot, along the bones.

    JointIndex end() const { return joints.back(); }
};

/// A body as contacts see it: a trunk, a head, and limbs. A humanoid's limbs are in the order of Limb, and a
/// creature's legs come from the front, the left before the right.
struct Rig {
    JointIndex pelvis = noJoint; ///< It carries all the rest.
    JointIndex spine = noJoint;  ///< Where the trunk bends, if it can.
    JointIndex neck = noJoint;   ///< Where the head nods, if there is one.
    JointIndex head = noJoint;
    std::vector<LimbChain> limbs;
    std::vector<JointIndex> tail;
    bool hasPaws = false;                ///< It is an animal's, whose stances may be only three frames long.
    float scale = 1;                     ///< 1 for an adult 175 cm tall.
    std::vector<JointIndex> spineJoints; ///< All of the trunk's, from the hips' end to the shoulders'.
    std::vector<JointIndex> neckJoints;  ///< They end with the head.

    int limbCount() const { return static_cast<int>(limbs.size()); }
};

/// Empty for a character whose limbs are unknown. A chain stops short of a joint that was mapped to the wrong limb.
std::optional<Rig> rigOf(const Character& character);

} // namespace understudy
