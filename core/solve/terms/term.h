#pragma once

#include "core/solve/actor.h"
#include "core/solve/robust_loss.h"
#include "core/solve/scenery.h"
#include "core/solve/solved_frames.h"

namespace understudy {

/// All the actors at one sample, and the step that is being set up for them.
struct FramePose {
    int sample = 0;
    Linkage linkage;
    std::vector<PosedActor> actors;
    LeastSquares problem;

    /// Asks that a point on `link` move by `miss`, relative to `other`.
    void pull(LinkIndex link, LinkIndex other, const Vec3& pointWorld, const Vec3& miss, float weight) {
        for (int axis = 0; axis < 3; ++axis)
            problem.addEquation(linkage.moveRow(link, other, pointWorld, Vec3::Unit(axis)), miss[axis], weight);
    }

    /// Asks that `link` turn by the rotation vector `miss`, relative to `other`.
    void twist(LinkIndex link, LinkIndex other, const Vec3& miss, float weight) {
        for (int axis = 0; axis < 3; ++axis)
            problem.addEquation(linkage.turnRow(link, other, Vec3::Unit(axis)), miss[axis], weight);
    }
};

struct LimbMiss {
    Vec3 offset = Vec3::Zero(); ///< From a limb's end to where a contact wanted it.
    float planted = 0;          ///< 0 to 1: how firmly a foot stands there.
};
using LimbMisses = EnumArray<Limb, LimbMiss>;

/// One kind of weighted error in the solve. The calls that take a sample come from many threads, each with its own
/// samples.
class Term {
public:
    virtual ~Term() = default;

    /// Sees the performers, and the characters in their copied poses.
    virtual void observe(const FramePose& /*pose*/) {}
    /// Decides over time, when every sample has been observed.
    virtual void plan() {}
    /// Adds its residuals at the present pose. The performers are no longer posed.
    virtual void add(FramePose& pose) = 0;
    /// Sees the first, rough solution; and decides again.
    virtual void observeDraft(const FramePose& /*pose*/) {}
    virtual void replan() {}
    /// Says what the last solution leaves unreached, for each actor.
    virtual void addMisses(const FramePose& /*pose*/, std::span<LimbMisses> /*misses*/) const {}
};

using Terms = std::vector<std::unique_ptr<Term>>;

// The terms of one actor. Those that find contacts add them, as corrected, to its result.

/// Feet and hands stand still on the ground, and soles lie flat.
std::unique_ptr<Term> plantTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved);
/// All flesh keeps above the floor, and a body that lies, sits or kneels rests on it.
std::unique_ptr<Term> floorTerm(const Actor& actor, const SolvedFrames& solved);
/// Hands, elbows, feet and knees keep their places by the skin. Both bodies have a surface.
std::unique_ptr<Term> touchTerm(Actor& actor, const SolvedFrames& solved);
class SegmentTracks;
/// The actor's limbs, trunk and head keep out of those of `other`, which may be the same actor.
std::unique_ptr<Term> separationTerm(const Actor& actor, const Actor& other, const SegmentTracks& tracks,
                                     const SolvedFrames& solved);
/// Fills the actor's seats, which the terms of its feet and the blocking also read.
void findSeats(Actor& actor, bool amongOthers, const Scenery& scenery, const SolvedFrames& solved);
/// A body that sits stays on its seat.
std::unique_ptr<Term> seatTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved);
/// All flesh keeps out of the scene and the props.
std::unique_ptr<Term> sceneryTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved);

class MeetingFinder;
/// The one term of all the actors: hands stay on the others and on props, and trunks against each other. It is planned
/// after the touches.
std::unique_ptr<Term> holdTerm(std::span<Actor* const> actors, const MeetingFinder& finder, const SolvedFrames& solved);

} // namespace understudy
