#pragma once

#include "core/rig/hand.h"
#include "core/solve/actor.h"
#include "core/solve/scenery.h"
#include "core/solve/solved_frames.h"

namespace understudy {

/// One actor's fingers, and all that they may meet.
struct FingerJob {
    Actor& actor;
    std::span<Actor* const> cast; ///< With the actor.
    const Scenery& scenery;
    const SolvedFrames& samples;
    EnumArray<Side, Hand> hands; ///< The character's.
    EnumArray<Side, Hand> performerHands;

    const Character& character() const { return actor.target.character; }
    float strength() const { return actor.effect(Stage::Fingers); }
};

/// A line with a radius round it.
struct FingerBone {
    Vec3 from;
    Vec3 to;
    float radius;
};

/// What is near to one hand in one frame of the result. Each thread keeps one, and places it again.
class FingerScene {
public:
    explicit FingerScene(const FingerJob& job);

    void place(int frame);
    /// The actor's pose. A change to its fingers counts from the next choose().
    WorldPose& world() { return bodies_[own_].world; }
    const WorldPose& world() const { return bodies_[own_].world; }

    struct Obstacles {
        bool skin = true; ///< Of the actor and the others.
        bool otherHand = true;
    };
    /// Gathers what is within reach of a hand's fingers. False when nothing is.
    bool choose(Side side, Obstacles wanted);
    /// The nearest of those things. Empty when all are further than `range`.
    std::optional<ObstacleHit> nearest(const Vec3& pointWorld, float range) const;

private:
    struct PosedBody {
        WorldPose world;
        PosedProxy proxy;
    };

    void chooseShells(Side side, Obstacles wanted, const Ball& reach);
    void chooseFingers(const Hand& hand, const Ball& reach);

    const FingerJob& job_;
    std::vector<PosedBody> bodies_;
    std::size_t own_ = 0;
    int frame_ = 0;
    std::vector<const PosedShell*> shells_;
    std::vector<FingerBone> bones_;
    std::vector<MeshObstacle> meshes_;
    std::optional<GroundPlane> ground_;
};

/// For hands whose take has no finger motion. `resting` says for each whether the take's own shape is a relaxed one.
void poseFingers(const FingerJob& job, const EnumArray<Side, bool>& sides, const EnumArray<Side, bool>& resting);
/// For hands whose take has.
void keepFingerTouches(const FingerJob& job, const EnumArray<Side, bool>& sides);

} // namespace understudy
