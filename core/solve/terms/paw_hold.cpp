#include "core/solve/terms/paw_hold.h"

namespace understudy {
namespace {

constexpr double swivelRelease = 0.15;        ///< Seconds over which a paw turns back to the copied heading.
constexpr float furthestSwivel = radians(30); ///< A body that turns further on a planted paw takes it along.
constexpr float clearancePerSpeed = 0.05F;    ///< Seconds: a paw is as high as it travels in this time,
constexpr float fullClearance = 0.04F;        ///< up to this many metres at 175 cm.

void holdHeading(const Keys& keys, std::span<const EndState> states, const PlantRun& run, float strength,
                 std::span<EndGoal> goals) {
    const float held = states[(run.keys.begin + run.keys.end) / 2].heading;
    const FrameRange shot = keys.shotOf(run.keys.begin);
    const int reach = keys.within(swivelRelease);
    for (int key = std::max(run.keys.begin - reach, shot.begin); key < std::min(run.keys.end + reach, shot.end);
         ++key) {
        const int nearest = std::clamp(key, run.keys.begin, run.keys.end - 1);
        const float swivel = std::remainder(held - states[nearest].heading, 2 * pi);
        const float share = smoothStep(static_cast<float>(reach + 1), 0, static_cast<float>(std::abs(key - nearest)));
        goals[key].swivel += std::clamp(swivel, -furthestSwivel, furthestSwivel) * share * strength * run.weight;
    }
}

} // namespace

void holdPaw(const Keys& keys, std::span<const EndState> states, std::span<const PlantRun> runs,
             const HoldSettings& settings, std::span<EndGoal> goals) {
    std::vector<bool> planted(states.size());
    for (const PlantRun& run : runs) {
        holdHeading(keys, states, run, settings.alongFloor, goals);
        std::fill(planted.begin() + run.keys.begin, planted.begin() + run.keys.end, true);
    }
    const auto speedInto = [&](int key) {
        const Vec3 step = states[key].pivots[1] + goals[key].shift - states[key - 1].pivots[1] - goals[key - 1].shift;
        return across(step / static_cast<float>(keys.secondsBefore(key)) - settings.groundVelocity, Vec3::UnitY())
            .norm();
    };
    for (int key = 0; key < keys.count(); ++key) {
        if (planted[key])
            continue;
        const FrameRange shot = keys.shotOf(key);
        const float speed =
            std::max(key > shot.begin ? speedInto(key) : 0, key + 1 < shot.end ? speedInto(key + 1) : 0);
        const float full = fullClearance * settings.scale;
        const float clearance = full * std::tanh(speed * clearancePerSpeed / full) * settings.alongFloor;
        const float lack = clearance - states[key].height - goals[key].shift.y();
        if (clearance > 0 && lack > 0) {
            goals[key].shift.y() += lack;
            goals[key].support = std::max(goals[key].support, smoothStep(0, full / 4, std::min(lack, clearance)));
        }
    }
}

} // namespace understudy
