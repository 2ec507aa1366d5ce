#pragma once

#include "core/rig/character.h"
#include "core/rig/fingers.h"

namespace understudy {

/// One finger of a character.
struct FingerChain {
    std::vector<JointIndex> joints; ///< From the palm out. Empty for a finger that the hand lacks.
    std::vector<int> segments;      ///< Which of a human finger's three joints each one is.
    Vec3 tipLocal = Vec3::Zero();   ///< The centre of the ball that fills the tip, in the last joint's space.
    float radius = 0;               ///< Metres, of that ball.
    float length = 0;               ///< Metres from the first joint to the end of the tip.

    bool empty() const { return joints.empty(); }
    Vec3 tip(const WorldPose& pose) const { return pose[joints.back()] * tipLocal; }
};

/// The fingers of one hand, measured on its skin if it has any.
struct Hand {
    Side side = Side::Left;
    JointIndex wrist = noJoint;
    EnumArray<Finger, FingerChain> fingers;
    float scale = 0; ///< 1 for an adult's. 0 for a hand with no finger joints.

    bool hasFingers() const { return scale > 0; }
};

Hand handOf(const Character& character, Side side);

/// The way that a finger runs in the T-pose.
Vec3 straightDirection(Side side, Finger finger);
/// The axis in reference space about which a finger curls toward the palm, right-handed.
Vec3 curlAxis(Side side, Finger finger);
/// Radians by which one of a finger's joints is curled, when it has this local rotation.
float bendOf(const Character& character, Side side, Finger finger, JointIndex joint, const Quat& local);

enum class HandShape : std::uint8_t {
    Relaxed,
    Flat, ///< As in the T-pose.
    Fist,
    Grip, ///< Round a handle.
    Point,
    Count
};

/// The character's T-pose, with the fingers of one hand in a shape.
LocalPose shapedHand(const Character& character, const Hand& hand, HandShape shape);

/// Turns a hand's fingers in `pose` by `share` of the way, 0 to 1, to their rotations in `goal`.
void blendFingers(const Hand& hand, LocalPoseView goal, float share, LocalPoseRef pose);

} // namespace understudy
