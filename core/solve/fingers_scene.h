#pragma once

#include "core/rig/hand.h"
#include "core/solve/actor.h"
#include "core/solve/scenery.h"
#include "core/solve/solved_frames.h"

namespace understudy {

/// One actor's fingers, and all that they may meet.
struct FingerJob {
    Actor& actor;
    const Scenery& scenery;
    const SolvedFrames& samples;
    EnumArray<Side, Hand> hands; ///< The character's.
    EnumArray<Side, Hand> performerHands;

    const Character& character() const { return actor.target.character; }
    float strength() const { return actor.effect(Stage::Fingers); }
};

inline WideVec3 tipOf(const FingerChain& finger, const WidePose& pose) {
    return pose[finger.joints.back()] * finger.tipLocal;
}

/// A line with a radius round it.
struct FingerBone {
    WideVec3 from;
    WideVec3 to;
    float radius;
};

/// What is near to one hand in a frame of the result for each lane. Each thread keeps one, and places it again.
class FingerScene {
public:
    explicit FingerScene(const FingerJob& job);

    void place(const Bundle& frames);
    /// The actor's pose. A change to its fingers counts from the next choose().
    WidePose& world() { return bodies_[own_].world; }
    const WidePose& world() const { return bodies_[own_].world; }

    /// The lanes in which each counts.
    struct Obstacles {
        WideMask skin = true; ///< Of the actor and the others.
        WideMask otherHand = true;
    };
    /// Gathers what is within reach of a hand's fingers. Returns the lanes in which anything is.
    WideMask choose(Side side, const Obstacles& wanted);
    /// The nearest of those things that is within `range`.
    ObstacleHit nearest(const WideVec3& pointWorld, const WideFloat& range, const WideMask& lanes) const;

private:
    struct PosedBody {
        WidePose world;
        PosedProxy proxy;
    };

    template <class Thing>
    struct Chosen {
        Thing thing;
        WideMask lanes;
    };

    template <class Thing>
    void add(std::vector<Chosen<Thing>>& chosen, const Thing& thing, const WideMask& lanes);
    void chooseShells(Side side, const Obstacles& wanted, const Ball& reach);
    void chooseFingers(const Hand& hand, const WideMask& lanes, const Ball& reach);

    const FingerJob& job_;
    std::vector<PosedBody> bodies_; ///< The actor's neighbours.
    std::size_t own_ = 0;
    Bundle frames_;
    std::vector<Chosen<const WidePosedShell*>> shells_;
    std::vector<Chosen<FingerBone>> bones_;
    std::vector<Chosen<MeshObstacle>> meshes_;
    WideMask floor_ = false;
    WideMask anything_ = false;
};

/// For hands whose take has no finger motion. `resting` says for each whether the take's own shape is a relaxed one.
void poseFingers(const FingerJob& job, const EnumArray<Side, bool>& sides, const EnumArray<Side, bool>& resting);
/// For hands whose take has.
void keepFingerTouches(const FingerJob& job, const EnumArray<Side, bool>& sides);

} // namespace understudy
