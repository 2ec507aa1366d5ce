#pragma once

#include "core/solve/goals.h"
#include "core/solve/smoothness.h"

#include <mutex>

namespace understudy {

/// What the solve minimises: the sum of its terms over the solved frames, plus smoothness over time. The unknowns are
/// the corrections of all the actors' links, and zero is the copied pose.
class Objective {
public:
    /// Plans every term, and fills the actors' contacts and the props' tracks. It refers to the actors and the scenery.
    /// `period` is that of a loop that has been unrolled, in frames, or 0.
    Objective(std::span<Actor* const> actors, Scenery& scenery, int period, const Progress& progress);
    /// For a live solve: the actors' motion is one frame, which is planned anew by each call of follow().
    struct Live {};
    Objective(Live, std::span<Actor* const> actors, const Scenery& scenery);

    const SolvedFrames& solved() const { return solved_; }
    std::span<const std::unique_ptr<Term>> terms() const { return terms_; }
    const tuning::Schedule& schedule() const;
    const Smoothness& smoothness() const { return smoothness_; }
    Corrections copiedPose() const { return {links_.size(), std::vector<Dofs>(solved_.count(), Dofs::Zero())}; }

    const Link& link(std::size_t index) const { return *links_[index]; }

    /// Makes a new pose ready for these actors. It must then not be moved.
    void prepare(FramePose& pose) const;
    /// Observes and plans a live frame. `last` are the corrections of the frame that came `seconds` before it.
    void follow(FramePose& pose, std::span<const WideDofs> last, float seconds);
    /// Calls `visit` on all cores with a pose whose samples are set, until it has had each of `samples`.
    void forEachBundle(std::span<const int> samples, const Progress& progress,
                       const std::function<void(FramePose&)>& visit) const;
    std::span<const int> allSamples() const { return allSamples_; }
    /// Puts the characters at their frames' corrections, which outlive the pose's use, and starts an empty step.
    void place(FramePose& pose, std::span<const WideDofs> corrections) const;
    /// Moves the characters of a placed pose to other corrections.
    void placeProxies(FramePose& pose, std::span<const WideDofs> corrections) const;
    /// The cost of all the terms at a placed pose. Their residuals are added to its step.
    WideFloat evaluate(FramePose& pose) const;
    /// The whole objective.
    double cost(const Corrections& corrections) const;

private:
    Objective(std::span<Actor* const> actors, int period);
    void addTerms(const Scenery& scenery);
    void addTerms(Actor& actor, const Scenery& scenery);
    void forEachPlanner(const std::function<void(Planner&)>& visit);
    void block(const MeetingFinder& meetings, Scenery& scenery, const Progress& progress);
    void placeAsCopied(FramePose& pose, bool copied) const;
    void observe(FramePose& pose, bool copied);

    std::span<Actor* const> actors_;
    SolvedFrames solved_;
    Smoothness smoothness_;
    std::vector<const Link*> links_;
    std::vector<int> allSamples_;
    std::vector<WideDofs> noCorrections_;
    Goals goals_;
    std::vector<std::unique_ptr<Planner>> planners_; ///< Those that are no terms. They go once all is planned.
    std::vector<std::unique_ptr<Term>> terms_;
    mutable std::mutex spareLock_;
    mutable std::vector<std::unique_ptr<FramePose>> sparePoses_; ///< Prepared, and in no thread's use.
};

} // namespace understudy
