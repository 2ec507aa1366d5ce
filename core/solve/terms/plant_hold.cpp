#include "core/solve/terms/plant_hold.h"

namespace understudy {
namespace {

// Seconds.
constexpr double anchorReach = 0.6; ///< A planted foot keeps to its mean place over this long, each way.
constexpr double release = 0.3;     ///< A shift fades over this long after a plant, and grows before one.
constexpr double coasting = 0.06;

constexpr float stillSpeed = 0.02F; ///< Metres a second at 175 cm, below which two pivots are equally still.

class PlantHolder {
public:
    PlantHolder(const SolvedFrames& solved, std::span<const EndState> states, const HoldSettings& settings)
        : goals(states.size()), solved_(solved), states_(states), settings_(settings) {}

    /// Cancels the planted pivots' travel, less its mean nearby, so that a long stand never drifts far from the take.
    void hold(const PlantRun& run) {
        const int count = run.samples.size();
        std::vector<Eigen::Vector3d> travel(count, Eigen::Vector3d::Zero());
        std::vector<Eigen::Vector3d> sums(count + 1, Eigen::Vector3d::Zero());
        for (int i = 0; i < count; ++i) {
            const int sample = run.samples.begin + i;
            if (i > 0)
                travel[i] = travel[i - 1] + pivotStep(sample).cast<double>();
            sums[i + 1] = sums[i] + travel[i] + states_[sample].displacement.cast<double>();
        }
        goals[run.samples.begin].toeShare = goals[run.samples.begin + std::min(count - 1, 1)].toeShare;
        const bool onFloor = std::ranges::any_of(states_.subspan(run.samples.begin, count),
                                                 [](const EndState& s) { return s.performerHeight < onFloorHeight; });
        const int reach = solved_.within(anchorReach);
        for (int i = 0; i < count; ++i) {
            // The window stops moving at the ends of the run, so that a short plant has one anchor.
            const int first = std::clamp(i - reach, 0, std::max(count - 2 * reach - 1, 0));
            const int last = std::min(first + 2 * reach + 1, count);
            const Vec3 still = ((sums[last] - sums[first]) / (last - first) - travel[i]).cast<float>();
            EndGoal& goal = goals[run.samples.begin + i];
            goal.shift = still * (settings_.alongFloor * run.weight);
            if (onFloor)
                goal.shift.y() = -states_[run.samples.begin + i].height * settings_.vertical * run.weight;
            goal.support = 1;
        }
    }

    /// Eases the shift of the sample at a plant's edge out to nothing, within `room` samples.
    void fade(const PlantRun& run, int step, int room) {
        const int edge = step < 0 ? run.samples.begin : run.samples.end - 1;
        const EndGoal last = goals[edge];
        // It leaves at the rate that it had, or smoothing would let the foot creep before it lifts.
        const Vec3 rate =
            run.samples.size() < 2 ? Vec3::Zero() : across(last.shift - goals[edge - step].shift, Vec3::UnitY());
        const auto coast = static_cast<float>(coasting / solved_.sampleTime());
        const FrameRange shot = solved_.shotOf(edge);
        const int length = std::min(solved_.within(release), room);
        for (int k = 1, sample = edge + step; k < length && sample >= shot.begin && sample < shot.end;
             ++k, sample += step) {
            const float share = smoothStep(static_cast<float>(length), 0, static_cast<float>(k));
            goals[sample].shift += (last.shift + rate * (coast * std::tanh(static_cast<float>(k) / coast))) * share;
            goals[sample].toeShare += last.toeShare * share;
            goals[sample].support = std::min(goals[sample].support + share, 1.0F);
        }
    }

    std::vector<EndGoal> goals;

private:
    /// How far the planted pivot has slid since the sample before. With both planted, a foot rolls about the stiller.
    Vec3 pivotStep(int sample) {
        const auto seconds = static_cast<float>(solved_.secondsBefore(sample));
        const auto slid = [&](int pivot) {
            return Vec3(states_[sample].pivots[pivot] - states_[sample - 1].pivots[pivot] -
                        settings_.groundVelocity * seconds);
        };
        const float still = std::max(stillSpeed * settings_.scale * seconds, 1e-9F);
        const auto unrest = [&](int pivot) { return std::pow(slid(pivot).squaredNorm() / (still * still) + 1, 2.0F); };
        const PlantedPivots& planted = states_[sample].planted;
        const float toe =
            planted[0] == planted[1] ? unrest(0) / (unrest(0) + unrest(1)) : static_cast<float>(planted[1]);
        goals[sample].toeShare = toe;
        return slid(0) * (1 - toe) + slid(1) * toe;
    }

    const SolvedFrames& solved_;
    std::span<const EndState> states_;
    const HoldSettings& settings_;
};

} // namespace

std::vector<EndGoal> holdPlants(const SolvedFrames& solved, std::span<const EndState> states,
                                std::span<const PlantRun> runs, const HoldSettings& settings) {
    PlantHolder holder(solved, states, settings);
    for (const PlantRun& run : runs)
        holder.hold(run);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const int distant = std::numeric_limits<int>::max();
        holder.fade(runs[i], -1, i == 0 ? distant : runs[i].samples.begin - runs[i - 1].samples.end + 1);
        holder.fade(runs[i], 1, i + 1 == runs.size() ? distant : runs[i + 1].samples.begin - runs[i].samples.end + 1);
    }
    return std::move(holder.goals);
}

} // namespace understudy
