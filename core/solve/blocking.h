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
    /// Fills each actor's stands and neighbours, and moves the props' tracks.
    void solve();

private:
    /// One character or prop at one sample.
    struct Spot {
        Vec3 usual = Vec3::Zero();                           ///< The shift that puts it in the common world.
        float mobility = 1;                                  ///< 0 while it stands still.
        float grounded = 1;                                  ///< 0 while nothing but the others holds it up.
        float lowest = std::numeric_limits<float>::lowest(); ///< The shift in height that puts a prop on the floor.
        Eigen::AlignedBox3f box;                             ///< Around a character, before any shift.
    };

    /// Mover `a` should be shifted by `shift` more than `b`: along `normal` at least as far, or without one exactly.
    struct Relation {
        int sample;
        int a;
        int b;
        Vec3 shift;
        Vec3 weights;
        std::optional<Vec3> normal;
    };

    /// The equations for one mover's shift at one sample, along each axis.
    struct Equation {
        Eigen::Array4d weight;
        Eigen::Array4d sum;
    };

    /// What of one mover's equations stays the same from turn to turn.
    struct Path {
        std::vector<Equation> alone;
        std::vector<Eigen::Array4d> stiffnesses; ///< Between each sample and the one before.
        std::vector<const Relation*> relations;  ///< In the order of their samples.
    };

    void observeActor(const Actor& actor, const PosedActor& posed, const Bundle& samples);
    Spot spotOf(const Actor& actor, const Vec3& hips, std::span<const WideVec3> toes, int lane, int sample) const;
    Spot spotOf(const PropBody& prop, int sample) const;
    void addMeeting(const Meeting& meeting, int sample);
    Vec3 sideBySide(int a, int b, int sample) const;
    void addClearance(const FramePose& pose, int a, int b);
    Path pathOf(int mover) const;
    void setUp(int mover, const Path& path, FrameRange samples, std::span<Equation> equations) const;
    float settle(int mover, const Path& path, std::span<Equation> equations);
    void moveToShifts(int mover);
    bool areNeighbours(int a, int b) const;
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
