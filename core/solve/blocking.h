#pragma once

#include "core/solve/meetings.h"

namespace understudy {

/// Decides where each character stands and where each prop is, before any limb is moved: characters of other sizes
/// meet first by standing nearer or further apart. A stand changes slowly, and only while its character takes a step.
class Blocking {
public:
    /// It refers to all that it is given, and puts each prop's track at its first guess.
    Blocking(std::span<Actor* const> actors, Scenery& scenery, const MeetingFinder& finder, const SolvedFrames& solved);

    /// Sees the copied poses, each as it would be alone. The calls come from many threads.
    void observe(const FramePose& pose);
    /// Fills each actor's stands, and moves the props' tracks.
    void solve();

private:
    /// One character or prop at one sample.
    struct Spot {
        Vec3 usual = Vec3::Zero();                           ///< The shift that puts it in the common world.
        float mobility = 1;                                  ///< 0 while it stands still.
        float grounded = 1;                                  ///< 0 while nothing but the others holds it up.
        float lowest = std::numeric_limits<float>::lowest(); ///< The shift in height that puts a prop on the floor.
    };

    /// Mover `a` should be shifted by `shift` more than `b`: along `normal` at least as far, or without one exactly.
    struct Relation {
        int a;
        int b;
        Vec3 shift;
        Vec3 weights;
        std::optional<Vec3> normal;
    };

    Spot spotOf(const Actor& actor, const PosedActor& posed, int sample) const;
    Spot spotOf(const PropBody& prop, int sample) const;
    void addClearances(const FramePose& pose);
    void settle(int mover);
    int moverCount() const { return static_cast<int>(spots_.size()); }

    std::span<Actor* const> actors_;
    Scenery& scenery_;
    const MeetingFinder& finder_;
    const SolvedFrames& solved_;
    float travelScale_ = 1;
    std::vector<std::vector<Spot>> spots_;         ///< For each actor and then each prop, and each sample.
    std::vector<std::vector<Vec3>> shifts_;        ///< Likewise.
    std::vector<std::vector<Relation>> relations_; ///< For each sample.
};

} // namespace understudy
