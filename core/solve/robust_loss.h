#pragma once

#include <algorithm>
#include <cmath>

namespace understudy {

/// The weight at which a miss of `tolerance` costs 1.
constexpr float weightFor(float tolerance) {
    return 1 / (tolerance * tolerance);
}

/// What a miss costs, and the weight of the square that has the same slope there: d cost / d miss = 2 weight miss.
struct Penalty {
    float cost;
    float weight;
};

/// The pseudo-Huber loss: (miss / tolerance)^2 for a small miss, and 2 force miss for a large one. So a goal that
/// cannot be met bends the pose by a bounded amount. Lengths are metres on a body 175 cm tall.
struct RobustLoss {
    float tolerance;
    float force; ///< The most that it pulls. For scale, an arm resists a turn of one radian with about 30.
    /// If not 0, a second loss is added that levels off beyond this miss: what is nearly met is worth finishing.
    float finishing = 0;

    /// On a body of `scale`. `share` eases the goal in: against a limb's own stiffness it then moves the limb about
    /// that share of the way, where a plain factor would already move it all the way at 0.01.
    Penalty operator()(float miss, float scale, float share = 1) const {
        constexpr float limbCompliance = 0.14F * 0.14F; // The square of the move that costs a limb 1.
        const float eased = tolerance * tolerance + limbCompliance * (1 - share) / std::max(share, 1e-6F);
        const float variance = finishing > 0 ? 2 * eased : eased;
        const float square = miss * miss / (scale * scale);
        const float root = std::sqrt(variance * variance + square / (force * force));
        Penalty penalty{2 * square / (root + variance), 1 / root};
        if (finishing > 0) {
            const float level = std::sqrt(1 + square / (finishing * finishing));
            penalty.cost += 2 * square / (variance * level * (level + 1));
            penalty.weight += 1 / (variance * level * level * level);
        }
        return {penalty.cost, penalty.weight / (scale * scale)};
    }

    float weight(float miss, float scale, float share = 1) const { return (*this)(miss, scale, share).weight; }
};

} // namespace understudy
