#pragma once

#include "core/solve/terms/term.h"

namespace understudy {

/// A point of one joint belongs at a point of another. Both are given in the copied pose's world.
struct Goal {
    enum class Kind : std::uint8_t {
        Touch,       ///< A hand on its own body.
        Clasp,       ///< The left hand on the right.
        Rest,        ///< An elbow, a knee or a foot on its own body.
        Hold,        ///< A hand on another actor or a prop.
        TrunkToTrunk ///< Wherever two actors' trunks are nearest, they are no further apart than `slack`.
    };

    Kind kind = Kind::Touch;
    Limb limb = Limb::LeftArm;
    bool mutual = false; ///< Both sides move to meet. Otherwise the limb follows, and drags nothing along.
    bool leans = false;  ///< The trunk may bend to help the limb.
    int actor = 0;
    int other = 0; ///< The actor that `onto` is a joint of.
    JointIndex joint = noJoint;
    JointIndex onto = noJoint; ///< noJoint for what stands still.
    Vec3 point = Vec3::Zero();
    Vec3 place = Vec3::Zero();
    Vec3 rotation = Vec3::Zero(); ///< Of `joint` from the copied pose, as a rotation vector.
    float slack = 0;
    float share = 0;         ///< 0 to 1: how far to go for the place,
    float rotationShare = 0; ///< and for the rotation.
    float weight = 1;        ///< Its part among the goals of one hand.
};

/// For each solved frame.
using Goals = std::vector<std::vector<Goal>>;

/// Plans the goals of an actor's hands, elbows, feet and knees on its own skin. Both of its bodies have a surface.
std::unique_ptr<Planner> touchPlanner(Actor& actor, const SolvedFrames& solved, Goals& goals);

class MeetingFinder;
/// Plans the goals of all the actors on each other and on props. It plans before the touches, which give way to holds.
std::unique_ptr<Planner> holdPlanner(std::span<Actor* const> actors, const MeetingFinder& finder,
                                     const SolvedFrames& solved, Goals& goals);

/// Each goal is met. It refers to both arguments, and sorts the goals when it plans.
std::unique_ptr<Term> goalTerm(std::span<Actor* const> actors, Goals& goals);

} // namespace understudy
