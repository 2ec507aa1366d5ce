#include "core/solve/live_plant.h"

#include "core/solve/tuning.h"

namespace understudy {
namespace {

bool isOnFloor(const EndState& state) {
    return state.performerHeight < tuning::onFloorHeight;
}

} // namespace

EndGoal LivePlant::follow(const EndState& state, const std::array<Vec3, 2>& moved, float seconds,
                          const PlantSettings& settings) {
    if (!state.planted[0] && !state.planted[1]) {
        sinceLifting_ += seconds;
    } else {
        // The floor is still being learnt, so a foot that seemed to rest above it may turn out to be on it.
        if (sinceLifting_ > 0 || seconds == noPast || (held_.raised > 0 && isOnFloor(state)))
            land(state, moved, seconds == noPast);
        else
            hold(state, seconds, settings);
        if (held_.raised == 0)
            held_.shift.y() = landingHeight_ * smoothStep(tuning::live::landingTime, 0, sinceLanding_) - state.height;
    }
    last_ = state;
    EndGoal goal = released();
    goal.shift += across(swingOf(state, Vec3::Zero()), Vec3::UnitY()) * ((2 * goal.toeShare - 1) * goal.support);
    goal.shift = goal.shift.cwiseProduct(
        Vec3(settings.alongFloor, held_.raised > 0 ? settings.alongFloor : settings.vertical, settings.alongFloor));
    return goal;
}

void LivePlant::land(const EndState& state, const std::array<Vec3, 2>& moved, bool first) {
    const int pivot = state.planted[1] ? 1 : 0;
    held_ = {.shift = first ? state.displacement
                            : Vec3(moved[pivot] -
                                   across(swingOf(state, Vec3::Zero()), Vec3::UnitY()) * (pivot == 0 ? -1 : 1)),
             .support = 1,
             .toeShare = static_cast<float>(pivot),
             .raised = isOnFloor(state) ? 0.0F : 1.0F};
    landingHeight_ = state.height + held_.shift.y();
    sinceLanding_ = first ? noPast : 0;
    sinceLifting_ = 0;
    rate_.setZero();
}

void LivePlant::hold(const EndState& state, float seconds, const PlantSettings& settings) {
    const PivotStep step =
        pivotStep(last_, state, swingOf(state, Vec3::Zero()) - swingOf(last_, Vec3::Zero()), seconds, settings);
    const Vec3 before = held_.shift;
    held_.toeShare = step.toeShare;
    held_.shift -= step.slide;
    // Beyond the slack, the foot creeps after the copy's.
    const Vec3 away = held_.shift - state.displacement;
    const float excess = std::max(away.norm() - tuning::anchorSlack * settings.scale, 0.0F);
    held_.shift -= directionOr(away, Vec3::Zero()) * (excess * seconds / (seconds + tuning::live::creepTime));
    rate_ = across(held_.shift - before, Vec3::UnitY()) / seconds;
    sinceLanding_ += seconds;
}

EndGoal LivePlant::released() const {
    if (sinceLifting_ >= tuning::plantRelease)
        return {};
    constexpr float coast = tuning::live::coasting;
    const float share = smoothStep(static_cast<float>(tuning::plantRelease), 0, sinceLifting_);
    return {.shift = (held_.shift + rate_ * (coast * std::tanh(sinceLifting_ / coast))) * share,
            .support = share,
            .toeShare = held_.toeShare,
            .raised = held_.raised * share};
}

} // namespace understudy
