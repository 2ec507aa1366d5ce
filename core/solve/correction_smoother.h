#pragma once

#include "core/solve/terms/term.h"

namespace understudy {

/// Smooths corrections over time, and those of an arm at rest for longer. The eye forgives a quick correction in a
/// quick gesture and no tremor in a still one; and arms that stay folded get one answer for the whole stretch.
class CorrectionSmoother {
public:
    CorrectionSmoother(std::span<Actor* const> actors, const SolvedFrames& solved);

    /// Sees the copied poses.
    void observe(const FramePose& pose);
    void plan();

    /// `track` has each link's correction for each sample. Both spreads are in seconds: the second is added at rest.
    void smooth(std::vector<Dofs>& track, double spread, double spreadAtRest);

private:
    /// Links that are smoothed alike.
    struct Group {
        LinkIndex first = 0;
        int count = 0;
        const Actor* actor = nullptr;
        int arm = noLimb;
        /// The elbow and the hand in the trunk's space, and their heights.
        std::vector<Eigen::Matrix<float, 4, 2>> places;
        std::vector<float> rest; ///< 0 to 1 at each sample; empty for legs and the trunk.
        std::vector<float> say;  ///< For each sample: its weight in the average.
    };

    void smoothGroup(const Group& group, const std::vector<Dofs>& track, int sample, float sigmaKeys);

    const SolvedFrames& solved_;
    std::vector<Group> groups_;
    std::size_t width_ = 0;
    std::vector<Dofs> spare_;
};

} // namespace understudy
