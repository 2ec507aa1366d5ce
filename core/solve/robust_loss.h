#pragma once

#include "core/math/wide.h"

namespace understudy {

/// The weight at which a miss of `tolerance` costs 1.
constexpr float weightFor(float tolerance) {
    return 1 / (tolerance * tolerance);
}

/// What a miss costs, and the weight of the square that has the same slope there: d cost / d miss = 2 weight miss.
struct Penalty {
    WideFloat cost;
    WideFloat weight;

    Penalty operator*(const WideFloat& factor) const { return {cost * factor, weight * factor}; }
    /// Nothing in the other lanes.
    Penalty in(const WideMask& lanes) const { return {where(lanes, cost, 0), where(lanes, weight, 0)}; }
};

/// The pseudo-Huber loss: (miss / tolerance)^2 for a small miss, and 2 force miss for a large one. So a goal that
/// cannot be met bends the pose by a bounded amount. Lengths are metres on a body 175 cm tall.
template <class Real>
struct RobustLossOf {
    Real tolerance;
    Real force; ///< The most that it pulls. For scale, an arm resists a turn of one radian with about 30.
    /// If not 0, a second loss is added that levels off beyond this miss: what is nearly met is worth finishing.
    Real finishing = 0;

    /// On a body of `scale`. `share` eases the goal in: against a limb's own stiffness it then moves the limb about
    /// that share of the way, where a plain factor would already move it all the way at 0.01.
    Penalty operator()(const WideFloat& miss, float scale, const WideFloat& share = 1) const {
        constexpr float limbCompliance = 0.14F * 0.14F; // The square of the move that costs a limb 1.
        const bool finishes = anyLane(finishing > 0);
        const WideFloat eased = tolerance * tolerance + limbCompliance * (1 - share) / max(share, 1e-6F);
        const WideFloat variance = finishes ? 2 * eased : eased;
        const WideFloat square = miss * miss * (1 / (scale * scale));
        const WideFloat root = sqrt(variance * variance + square / (force * force));
        Penalty penalty{2 * square / (root + variance), 1 / root};
        if (finishes) {
            const WideFloat level = sqrt(1 + square / (finishing * finishing));
            penalty.cost += 2 * square / (variance * level * (level + 1));
            penalty.weight += 1 / (variance * level * level * level);
        }
        return {penalty.cost, penalty.weight * (1 / (scale * scale))};
    }
};

using RobustLoss = RobustLossOf<float>;
/// One that differs from lane to lane. It has a `finishing` in all of them or in none.
using WideLoss = RobustLossOf<WideFloat>;

} // namespace understudy
