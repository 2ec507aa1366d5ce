#pragma once

#include "core/solve/follower.h"
#include "core/solve/plant_plan.h"

namespace understudy {

/// planPlants() for one hand or foot, when only the past is known. A foot is held where it landed, and goes back to the
/// copied path after it lifts.
class LivePlant {
public:
    /// The goal at the next frame, which comes `seconds` after the last. `moved` is how far the last frame's
    /// corrections take each pivot from the copied pose.
    EndGoal follow(const EndState& state, const std::array<Vec3, 2>& moved, float seconds,
                   const PlantSettings& settings);

private:
    void land(const EndState& state, const std::array<Vec3, 2>& moved, bool first);
    void hold(const EndState& state, float seconds, const PlantSettings& settings);
    EndGoal released() const;

    EndState last_;
    EndGoal held_;             ///< At the last planted frame, before the strengths.
    Vec3 rate_ = Vec3::Zero(); ///< Of its shift then, in metres a second.
    float landingHeight_ = 0;
    float sinceLanding_ = 0;
    float sinceLifting_ = noPast;
};

} // namespace understudy
