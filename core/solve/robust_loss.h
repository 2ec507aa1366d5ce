#pragma once

#include <algorithm>
#include <cmath>

namespace understudy {

/// Each residual is weighed by the miss that it tolerates: one of that size costs 1.
constexpr float weightFor(float tolerance) {
    return 1 / (tolerance * tolerance);
}

/// How hard a residual pulls. Lengths are metres on a body 175 cm tall.
struct RobustLoss {
    float tolerance;
    /// The most that it pulls, as weight times miss. Past that its cost grows only linearly, so a goal that cannot be
    /// met bends the pose by a bounded amount. For scale, an arm resists a turn of one radian with about 30.
    float force;
    /// It pulls this much harder as the miss falls below 6 cm: what is nearly met is worth finishing.
    float finalForce = 0;

    /// The weight for a miss, on a body of `scale`. `share` eases it in: against a limb's own stiffness it then moves
    /// the limb about that share of the way, where a plain factor would already move it all the way at 0.01.
    float weight(float miss, float scale, float share = 1) const {
        constexpr float nearlyMet = 0.06F;
        constexpr float limbCompliance = 0.14F * 0.14F;
        const float eased = tolerance * tolerance + limbCompliance * (1 - share) / std::max(share, 1e-6F);
        const float length = miss / scale;
        const float yielding = length / (force + finalForce / (1 + length * length / (nearlyMet * nearlyMet)));
        return 1 / (std::sqrt(eased * eased + yielding * yielding) * scale * scale);
    }
};

} // namespace understudy
