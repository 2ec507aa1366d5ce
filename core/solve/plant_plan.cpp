#include "core/solve/plant_plan.h"

namespace understudy {
namespace {

class PlantHolder {
public:
    PlantHolder(const SolvedFrames& solved, std::span<const EndState> states, const PlantSettings& settings)
        : goals(states.size()), solved_(solved), states_(states), settings_(settings) {}

    /// Cancels the planted pivots' travel, less its mean. In a long stand the place follows the take's, if that drifts
    /// far.
    void hold(const PlantRun& run) {
        const int count = run.samples.size();
        const bool onFloor = std::ranges::any_of(states_.subspan(run.samples.begin, count), [](const EndState& s) {
            return s.performerHeight < tuning::onFloorHeight;
        });
        holdRotation(run, onFloor);
        std::vector<Eigen::Vector3d> travel(count, Eigen::Vector3d::Zero());
        std::vector<Eigen::Vector3d> sums(count + 1, Eigen::Vector3d::Zero());
        for (int i = 0; i < count; ++i) {
            const int sample = run.samples.begin + i;
            if (i > 0)
                travel[i] = travel[i - 1] + slideInto(sample).cast<double>();
            sums[i + 1] = sums[i] + travel[i] + states_[sample].displacement.cast<double>();
        }
        goals[run.samples.begin].toeShare = goals[run.samples.begin + std::min(count - 1, 1)].toeShare;
        const int reach = solved_.within(tuning::anchorReach);
        const float slack = tuning::anchorSlack * settings_.scale;
        for (int i = 0; i < count; ++i) {
            const int sample = run.samples.begin + i;
            const int first = std::clamp(i - reach, 0, std::max(count - 2 * reach - 1, 0));
            const int last = std::min(first + 2 * reach + 1, count);
            const Eigen::Vector3d nearby = (sums[last] - sums[first]) / (last - first);
            const Vec3 back = (sums[count] / count - nearby).cast<float>();
            const Vec3 still = (nearby - travel[i]).cast<float>() + back * (slack / std::max(back.norm(), slack));
            EndGoal& goal = goals[sample];
            goal.shift = (still + swing(sample) * (2 * goal.toeShare - 1)) * (settings_.alongFloor * run.weight);
            if (onFloor)
                goal.shift.y() = -states_[sample].height * settings_.vertical * run.weight;
            goal.raised = onFloor ? 0 : 1;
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
        const auto coast = static_cast<float>(tuning::coasting / solved_.sampleTime());
        const FrameRange shot = solved_.shotOf(edge);
        const int length = std::min(solved_.within(tuning::plantRelease), room);
        for (int k = 1, sample = edge + step; k < length && sample >= shot.begin && sample < shot.end;
             ++k, sample += step) {
            const float share = smoothStep(static_cast<float>(length), 0, static_cast<float>(k));
            goals[sample].shift += (last.shift + rate * (coast * std::tanh(static_cast<float>(k) / coast))) * share;
            goals[sample].rotation += last.rotation * share;
            goals[sample].raised = std::min(goals[sample].raised + last.raised * share, 1.0F);
            goals[sample].toeShare += last.toeShare * share;
            goals[sample].support = std::min(goals[sample].support + share, 1.0F);
        }
    }

    /// Raises a paw that is not planted, the more the faster it travels.
    void lift(int sample) {
        const auto speedInto = [&](int k) {
            const Vec3 step = states_[k].pivots[1] + goals[k].shift - states_[k - 1].pivots[1] - goals[k - 1].shift;
            return across(step / static_cast<float>(solved_.secondsBefore(k)) - settings_.groundVelocity, Vec3::UnitY())
                .norm();
        };
        const FrameRange shot = solved_.shotOf(sample);
        const float speed =
            std::max(sample > shot.begin ? speedInto(sample) : 0, sample + 1 < shot.end ? speedInto(sample + 1) : 0);
        const float full = tuning::fullClearance * settings_.scale;
        const float clearance = full * std::tanh(speed * tuning::clearanceTime / full) * settings_.alongFloor;
        EndGoal& goal = goals[sample];
        if (const float lack = clearance - states_[sample].height - goal.shift.y(); clearance > 0 && lack > 0) {
            goal.shift.y() += lack;
            goal.support = std::max(goal.support, smoothStep(0, full / 4, std::min(lack, clearance)));
        }
    }

    std::vector<EndGoal> goals;

private:
    /// A paw or a robot's foot keeps its heading. Off the ground, a sole or palm lies flat on what it stands on, whose
    /// slope it shows best with heel and toe both down.
    void holdRotation(const PlantRun& run, bool onFloor) {
        Vec3 down = Vec3::Zero();
        for (const EndState& state : states_.subspan(run.samples.begin, run.samples.size()))
            down += state.underside * (state.planted[0] && state.planted[1] ? 1 : 0.05F);
        const float heading = states_[(run.samples.begin + run.samples.end) / 2].heading;
        for (int sample = run.samples.begin; sample < run.samples.end; ++sample) {
            Vec3& rotation = goals[sample].rotation;
            if (!onFloor)
                rotation =
                    levelling(states_[sample].underside, directionOr(down, -Vec3::UnitY())) * settings_.orientation;
            if (settings_.swivel > 0)
                rotation.y() = std::clamp(std::remainder(heading - states_[sample].heading, 2 * pi), -settings_.swivel,
                                          settings_.swivel) *
                               settings_.alongFloor;
            rotation *= run.weight;
        }
    }

    Vec3 swing(int sample) const { return swingOf(states_[sample], goals[sample].rotation); }

    Vec3 slideInto(int sample) {
        const PivotStep step = pivotStep(states_[sample - 1], states_[sample], swing(sample) - swing(sample - 1),
                                         static_cast<float>(solved_.secondsBefore(sample)), settings_);
        goals[sample].toeShare = step.toeShare;
        return step.slide;
    }

    const SolvedFrames& solved_;
    std::span<const EndState> states_;
    const PlantSettings& settings_;
};

} // namespace

Vec3 swingOf(const EndState& state, const Vec3& rotation) {
    const Vec3 half = (state.pivots[1] - state.pivots[0]) / 2;
    return fromRotationVector(rotation) * (fromRotationVector(state.levelling) * half) - half;
}

PivotStep pivotStep(const EndState& before, const EndState& now, const Vec3& swung, float seconds,
                    const PlantSettings& settings) {
    const auto slid = [&](int pivot) {
        return Vec3(now.pivots[pivot] - before.pivots[pivot] - settings.groundVelocity * seconds +
                    swung * (pivot == 0 ? -1 : 1));
    };
    const float still = std::max(tuning::stillSpeed * settings.scale * seconds, 1e-9F);
    const auto unrest = [&](int pivot) { return std::pow(slid(pivot).squaredNorm() / (still * still) + 1, 2.0F); };
    const float toe =
        now.planted[0] == now.planted[1] ? unrest(0) / (unrest(0) + unrest(1)) : static_cast<float>(now.planted[1]);
    return {slid(0) * (1 - toe) + slid(1) * toe, toe};
}

std::vector<EndGoal> planPlants(const SolvedFrames& solved, std::span<const EndState> states,
                                std::span<const PlantRun> runs, const PlantSettings& settings) {
    PlantHolder holder(solved, states, settings);
    for (const PlantRun& run : runs)
        holder.hold(run);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const int distant = std::numeric_limits<int>::max();
        holder.fade(runs[i], -1, i == 0 ? distant : runs[i].samples.begin - runs[i - 1].samples.end + 1);
        holder.fade(runs[i], 1, i + 1 == runs.size() ? distant : runs[i + 1].samples.begin - runs[i].samples.end + 1);
    }
    for (std::size_t i = 0; i <= runs.size() && settings.paw; ++i)
        for (int sample = i == 0 ? 0 : runs[i - 1].samples.end;
             sample < (i == runs.size() ? solved.count() : runs[i].samples.begin); ++sample)
            holder.lift(sample);
    return std::move(holder.goals);
}

} // namespace understudy
