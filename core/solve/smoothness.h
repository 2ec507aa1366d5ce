#pragma once

#include "core/solve/terms/term.h"

namespace understudy {

/// The term that ties the solved frames to each other. For each degree of freedom x, of stiffness k, it is the sum over
/// the frames of
///     k (T^4 acceleration(x)^2 + damping T^2 speed(x)^2),
/// where T is the joint's time, which is longer for an arm at rest. Nothing is tied across a cut.
class Smoothness : public Planner {
public:
    Smoothness(std::span<Actor* const> actors, const SolvedFrames& solved);

    void observe(const FramePose& pose) override;
    void plan() override;
    void follow(const FramePose& pose, float seconds) override;

    /// In seconds, for a live solve.
    struct LiveTimes {
        float decay = 0;   ///< A correction that nothing asks for dies away in this time,
        float inertia = 0; ///< one that is changing goes on for about this long,
        float lag = 0;     ///< and what is shown is smoothed over this.
    };
    LiveTimes liveTimes(LinkIndex link) const { return liveTimes_[link]; }

    double cost(const Corrections& corrections) const;
    /// Whether it is strong enough that a frame is near the mean of its neighbours.
    bool spansFrames() const { return spansFrames_; }
    /// Finds the x that minimises this term plus the sum of k coupling (x - wanted)^2.
    void nearest(const Corrections& wanted, float coupling, Corrections& x) const;

private:
    /// Links that have the same time: an arm, or all the rest of a body.
    struct Group {
        const Actor* actor = nullptr;
        int arm = noLimb;
        std::vector<LinkIndex> links;
        /// The elbow and the hand in the trunk's space, and their heights.
        std::vector<Eigen::Matrix<float, 4, 2>> places;
        std::vector<float> times; ///< For each solved frame, and in solved frames.
        Follower<Eigen::Matrix<float, 4, 2>> livePlaces;
        Follower<float> liveRest;
    };

    /// The weights of the first difference that ends at a frame, and of the second difference around it.
    std::array<double, 2> weights(const Group& group, int sample) const;
    std::vector<float> restOf(Group& group) const;
    void solveGroup(const Group& group, const Corrections& wanted, float coupling, Corrections& x) const;

    const SolvedFrames& solved_;
    bool spansFrames_ = true;
    std::vector<Group> groups_;
    std::vector<LiveTimes> liveTimes_; ///< For each link.
};

} // namespace understudy
