#pragma once

#include "core/solve/actor.h"
#include "core/solve/follower.h"
#include "core/solve/frame_pose.h"
#include "core/solve/scenery.h"
#include "core/solve/solved_frames.h"
#include "core/solve/tuning.h"

namespace understudy {

/// Decides, before the solve, what is wanted at each solved frame.
class Planner {
public:
    virtual ~Planner() = default;

    /// Sees the performers, and the characters in their copied poses. Calls come from many threads, each with other
    /// frames.
    virtual void observe(const FramePose& /*pose*/) {}
    /// Decides over time, when every frame has been observed.
    virtual void plan() {}
    /// In a live solve, which has one frame, this comes after each observe() in place of plan(). The pose has the last
    /// frame's corrections, and `seconds` have passed since that, or noPast.
    virtual void follow(const FramePose& /*pose*/, float /*seconds*/) {}
};

/// From the end of each of an actor's first four limbs to where a contact wants it, or zero.
using LimbMisses = EnumArray<Limb, WideVec3>;

/// One term of the objective. Once it has planned, its cost at a frame depends on that frame's pose alone.
class Term : public Planner {
public:
    /// Returns its cost at the pose, and adds its residuals to the step. The performers are no longer posed.
    virtual WideFloat evaluate(FramePose& pose) const = 0;
    /// Holds the corrections of all frames to what is never allowed, whatever it costs.
    virtual void confine(Corrections& /*corrections*/) const {}
    /// Says what the pose leaves unreached, for each actor.
    virtual void addMisses(const FramePose& /*pose*/, std::span<LimbMisses> /*misses*/) const {}
};

/// Each joint stays near its copied rotation, and within its limits.
std::unique_ptr<Term> postureTerm();
/// Hands that are together keep their copied height and aim, and their shoulders stay where they were.
std::unique_ptr<Term> claspTerm(const Actor& actor);
/// Feet and hands stand still where they are planted, and soles lie flat. It adds the plants to the actor's result.
std::unique_ptr<Term> plantTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved);
/// All skin keeps above the floor, and a body that lies, sits or kneels rests on it.
std::unique_ptr<Term> floorTerm(const Actor& actor, const SolvedFrames& solved);
/// The actor's limbs, trunk and head keep out of those of `other`, which may be the same actor.
std::unique_ptr<Term> separationTerm(const Actor& actor, const Actor& other, const SolvedFrames& solved);
/// A robot's collision shapes keep above the floor and out of each other, and its hinges to their couplings and speeds.
std::unique_ptr<Term> robotTerm(const Actor& actor, const SolvedFrames& solved);
/// Plans the actor's seats, and adds them to its result.
void findSeats(Actor& actor, bool amongOthers, const Scenery& scenery, const SolvedFrames& solved);
/// A body that sits stays on its seat.
std::unique_ptr<Term> seatTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved);
/// All skin keeps out of the scene and the props.
std::unique_ptr<Term> sceneryTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved);

} // namespace understudy
