#pragma once

#include "core/solve/objective.h"

namespace understudy {

/// Minimises an Objective by the alternating direction method of multipliers (ADMM). The objective is f(x) + s(x),
/// where f is a sum over frames and the smoothness s is a sum over links. Each is easy alone, so an iteration is
///     y = argmin f(y) + r |y - x + u|^2     by one Gauss-Newton step, for each frame on its own
///     x = argmin s(x) + r |y - x + u|^2     for each link on its own, and then within its limits
///     u = u + y - x
/// where the coupling r grows from one iteration to the next. Neither half depends on the order of its pieces.
class Minimiser {
public:
    /// It starts at the copied pose, and refers to the objective.
    explicit Minimiser(const Objective& objective);

    bool done() const { return iteration_ == objective_.schedule().iterations; }
    /// `see`, if given, is shown each bundle of frames after its step.
    void iterate(const Progress& progress, const std::function<void(const FramePose&)>& see = {});
    const Corrections& corrections() const& { return x_; }
    Corrections corrections() && { return std::move(x_); }

private:
    void forEachLink(const std::function<void(std::size_t)>& visit) const;
    bool skips(int sample) const;
    void step(FramePose& pose, float coupling, std::vector<WideDofs>& y);
    void updateMultipliers(std::size_t link, float shrink);
    void closeLoop();

    const Objective& objective_;
    int iteration_ = 0;
    Corrections x_;
    Corrections u_; ///< Between the two halves of an iteration it holds y + u.
};

} // namespace understudy
