#include "core/solve/terms/paw_hold.h"

namespace understudy {
namespace {

constexpr double swivelRelease = 0.15;        ///< Seconds over which a paw turns back to the copied heading.
constexpr float furthestSwivel = radians(30); ///< A body that turns further on a planted paw takes it along.
constexpr float clearancePerSpeed = 0.05F;    ///< Seconds: a paw is as high as it travels in this time,
constexpr float fullClearance = 0.04F;        ///< up to this many metres at 175 cm.

void holdHeading(const SolvedFrames& solved, std::span<const EndState> states, const PlantRun& run, float strength,
                 std::span<EndGoal> goals) {
    const float held = states[(run.samples.begin + run.samples.end) / 2].heading;
    const FrameRange shot = solved.shotOf(run.samples.begin);
    const int reach = solved.within(swivelRelease);
    for (int sample = std::max(run.samples.begin - reach, shot.begin);
         sample < std::min(run.samples.end + reach, shot.end); ++sample) {
        const int nearest = std::clamp(sample, run.samples.begin, run.samples.end - 1);
        const float swivel = std::remainder(held - states[nearest].heading, 2 * pi);
        const float share =
            smoothStep(static_cast<float>(reach + 1), 0, static_cast<float>(std::abs(sample - nearest)));
        goals[sample].swivel += std::clamp(swivel, -furthestSwivel, furthestSwivel) * share * strength * run.weight;
    }
}

} // namespace

void holdPaw(const SolvedFrames& solved, std::span<const EndState> states, std::span<const PlantRun> runs,
             const HoldSettings& settings, std::span<EndGoal> goals) {
    std::vector<bool> planted(states.size());
    for (const PlantRun& run : runs) {
        holdHeading(solved, states, run, settings.alongFloor, goals);
        std::fill(planted.begin() + run.samples.begin, planted.begin() + run.samples.end, true);
    }
    const auto speedInto = [&](int sample) {
        const Vec3 step =
            states[sample].pivots[1] + goals[sample].shift - states[sample - 1].pivots[1] - goals[sample - 1].shift;
        return across(step / static_cast<float>(solved.secondsBefore(sample)) - settings.groundVelocity, Vec3::UnitY())
            .norm();
    };
    for (int sample = 0; sample < solved.count(); ++sample) {
        if (planted[sample])
            continue;
        const FrameRange shot = solved.shotOf(sample);
        const float speed =
            std::max(sample > shot.begin ? speedInto(sample) : 0, sample + 1 < shot.end ? speedInto(sample + 1) : 0);
        const float full = fullClearance * settings.scale;
        const float clearance = full * std::tanh(speed * clearancePerSpeed / full) * settings.alongFloor;
        const float lack = clearance - states[sample].height - goals[sample].shift.y();
        if (clearance > 0 && lack > 0) {
            goals[sample].shift.y() += lack;
            goals[sample].support = std::max(goals[sample].support, smoothStep(0, full / 4, std::min(lack, clearance)));
        }
    }
}

} // namespace understudy
