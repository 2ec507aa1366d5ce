#pragma once

#include "core/rig/rig.h"

namespace understudy {

/// A leg of a rig, with the points of its skin that it rolls over. They are in reference space.
struct WalkingLeg : LimbChain {
    Vec3 sole = Vec3::Zero();  ///< Midway between the next two, on the floor.
    Vec3 heel = Vec3::Zero();  ///< What the paw rocks on when its front is up.
    Vec3 ball = Vec3::Zero();  ///< What it rocks on when its back is up.
    Vec3 tip = Vec3::Zero();   ///< Its foremost point.
    std::vector<Vec3> toeline; ///< The points that are lowest as it tips forward, from the ball to the tip.
    bool toesBend = false;     ///< The ball is the toes' joint, and they stay flat as the heel rises.
    float reach = 0;           ///< The farthest from the hip that the paw's joint goes, short of locking the leg.

    JointIndex hip() const { return joints.front(); }
};

enum class Posture : std::uint8_t {
    Biped,
    Upright,  ///< Four or more legs under the body.
    Sprawling ///< They stand out to its sides.
};

/// What walking needs to know of a character besides its rig. It stands in its reference pose, and outlives this.
struct WalkingBody {
    const Character* character = nullptr;
    Rig rig;
    std::vector<WalkingLeg> legs; ///< Pair by pair from the front, the left before the right.
    /// The body's root, and all that is beside it: moving these moves everything but dummy roots.
    std::vector<JointIndex> carriers;
    Posture posture = Posture::Biped;
    float bellyLift = 0;  ///< Metres by which a body that rests on the floor rises to walk.
    float size = 1;       ///< Metres: the height of the hips, or as much of a sprawling leg.
    float turnRadius = 1; ///< Metres: the tightest turn that it takes without slowing.

    const Skeleton& skeleton() const { return character->skeleton; }
    const WorldPose& standing() const { return character->reference.world; }
    int pairs() const { return static_cast<int>(legs.size()) / 2; }
    Vec3 middleOfHips(const WorldPose& pose) const;
    /// Moves a pose, which is `world` in the world.
    void move(LocalPoseRef pose, const WorldPose& world, const Transform& motion) const;
};

/// Empty for a character that stands on no pair of legs.
std::optional<WalkingBody> walkingBodyOf(const Character& character);

/// The skin in `pose`, each point with the joint that it mostly follows. With no mesh, the joints and their
/// end sites.
std::vector<std::pair<JointIndex, Vec3>> skinPointsOf(const Character& character, const WorldPose& pose);

} // namespace understudy
