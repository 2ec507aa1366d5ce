#pragma once

#include "core/solve/objective.h"

namespace understudy {

/// Minimises the objective one frame at a time, with no knowledge of the frames to come. Each frame starts from the
/// corrections of the last, and costs the same however long the performance has run.
class LiveSolver {
public:
    /// The actor's motion is one frame. It refers to the actor.
    explicit LiveSolver(Actor& actor);
    LiveSolver(const LiveSolver&) = delete;
    LiveSolver& operator=(const LiveSolver&) = delete;

    /// Solves the frame that the actor's motion and plants now hold, into the actor's result. `seconds` have passed
    /// since the last, or noPast.
    void solve(float seconds);

private:
    bool leapt(float seconds);
    void step(float seconds);

    std::array<Actor*, 1> actors_;
    Scenery scenery_;
    Objective objective_;
    FramePose pose_;
    // The one frame is in all lanes.
    std::vector<WideDofs> solved_;
    std::vector<WideDofs> before_;  ///< As solved at the last frame.
    std::vector<WideDofs> changes_; ///< Into the last frame; zero for a link with no inertia.
    std::vector<Follower<Dofs>> followers_;
    std::vector<WideDofs> shown_;
    std::array<Vec3, 2> hands_{Vec3::Zero(), Vec3::Zero()}; ///< The performer's, at the last frame.
};

} // namespace understudy
