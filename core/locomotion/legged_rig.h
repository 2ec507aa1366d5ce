#pragma once

#include "core/rig/character.h"
#include "core/rig/legs.h"

namespace understudy {

/// A leg as locomotion moves it. Points are in the standing pose.
struct WalkingLeg : Leg {
    /// For each joint between the hip and the paw, the axis that it bends about, in the axes of the joint above it.
    std::vector<Vec3> hingesLocal;
    Vec3 heel = Vec3::Zero();  ///< What the paw rocks on when its front is up,
    Vec3 ball = Vec3::Zero();  ///< and when its back is.
    Vec3 tip = Vec3::Zero();   ///< Its foremost point.
    std::vector<Vec3> toeline; ///< The points that are lowest as it tips forward, from the ball to the tip.
    bool toesBend = false;     ///< The ball is the toes' joint, and they stay flat as the heel rises.
    float reach = 0;           ///< The farthest from the hip that the paw's joint goes, short of locking the leg.
};

enum class Posture : std::uint8_t {
    Biped,
    Upright,  ///< Four or more legs under the body.
    Sprawling ///< They stand out to its sides.
};

/// A character as a body on legs. The character outlives it.
struct LeggedRig {
    const Character* character = nullptr;
    /// On y = 0, facing +Z, with the middle of its hips above the origin. A humanoid is in its T-pose.
    LocalPose standing;
    WorldPose standingWorld;
    std::vector<WalkingLeg> legs; ///< Pair by pair from the front, the left before the right.
    std::vector<JointIndex> spine, neck, tail;
    /// The body's root, and all that is beside it: moving these moves everything but dummy roots.
    std::vector<JointIndex> carriers;
    Posture posture = Posture::Biped;
    bool humanoid = false;
    float bellyLift = 0;  ///< Metres by which a body that rests on the floor rises to walk.
    float size = 1;       ///< Metres: the height of the hips, or as much of a sprawling leg.
    float turnRadius = 1; ///< Metres: the tightest turn that it takes without slowing.

    const Skeleton& skeleton() const { return character->skeleton; }
    int pairs() const { return static_cast<int>(legs.size()) / 2; }
    Vec3 middleOfHips(const WorldPose& pose) const;
    /// Moves a pose, which is `world` in the world.
    void move(LocalPoseRef pose, const WorldPose& world, const Transform& motion) const;
};

/// Empty for a character that stands on no pair of legs.
std::optional<LeggedRig> leggedRigOf(const Character& character);

/// The skin in `pose`, each point with the joint that it mostly follows. With no mesh, the joints and their end sites.
std::vector<std::pair<JointIndex, Vec3>> fleshOf(const Character& character, const WorldPose& pose);

} // namespace understudy
