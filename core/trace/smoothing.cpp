#include "core/trace/smoothing.h"

#include "core/math/rotation.h"
#include "core/math/statistics.h"

#include <Eigen/SparseCholesky>

namespace understudy {
namespace {

constexpr int jerkPoses = 4;
constexpr int smoothingRounds = 6;
constexpr double longestJerkSpan = 0.45; ///< Seconds. Across a longer gap, the motion is not known to be smooth.
constexpr double outlierSpread = 3;      ///< Standard deviations, at which a term has half its weight.
constexpr double stepDamping = 100;      ///< Keeps a tilt that nothing shows from running away.

/// A third difference over time, of the poses from `first` on.
struct Jerk {
    int first = 0;
    std::array<double, jerkPoses> factors{};
};

std::vector<Jerk> jerksOf(const std::vector<SeenPose>& poses, const std::vector<double>& seconds, double frameTime) {
    std::vector<Jerk> jerks;
    const auto timeOf = [&](int i) { return seconds[poses[i].sighting->frame]; };
    for (int first = 0; first + jerkPoses <= std::ssize(poses); ++first) {
        const double span = timeOf(first + jerkPoses - 1) - timeOf(first);
        if (span > longestJerkSpan)
            continue;
        Jerk& jerk = jerks.emplace_back(Jerk{first});
        for (int i = 0; i < jerkPoses; ++i) {
            jerk.factors[i] = std::sqrt(span / frameTime);
            for (int other = 0; other < jerkPoses; ++other)
                jerk.factors[i] *= other == i ? 1 : frameTime / (timeOf(first + i) - timeOf(first + other));
        }
    }
    return jerks;
}

PoseStep valueOf(const Jerk& jerk, const std::vector<SeenPose>& poses) {
    PoseStep sum = PoseStep::Zero();
    Vec3 turned = Vec3::Zero();
    for (int i = 1; i < jerkPoses; ++i) {
        const PlanarPose& pose = poses[jerk.first + i].pose;
        turned +=
            rotationVector(pose.transform().rotation * poses[jerk.first + i - 1].pose.transform().rotation.conjugate());
        sum.head<3>() += turned.cast<double>() * jerk.factors[i];
        sum.tail<3>() += (pose.position - poses[jerk.first].pose.position) * jerk.factors[i];
    }
    return sum;
}

/// Variances of the jerk: of turns, from those about the line of sight, and of moves, from those across it.
Eigen::Vector2d usualJerk(const std::vector<Jerk>& jerks, const std::vector<SeenPose>& poses) {

    constexpr double leastVariance = 1e-10;
    std::vector<float> turns;
    std::vector<float> moves;
    for (const Jerk& jerk : jerks) {
        const PoseStep value = valueOf(jerk, poses);
        const Eigen::Vector3d sight = poses[jerk.first + 1].pose.position.normalized();
        turns.push_back(static_cast<float>(std::pow(value.head<3>().dot(sight), 2)));
        moves.push_back(static_cast<float>(value.tail<3>().cross(sight).squaredNorm() / 2));
    }
    return Eigen::Vector2d(quantile(turns, 0.5F), quantile(moves, 0.5F)).cwiseMax(leastVariance);
}

/// The equations for a step of every pose. Only the lower triangle of the matrix is kept.
class SmoothingStep {
public:
    explicit SmoothingStep(int poses) : normal_(6 * poses, 6 * poses), gradient_(Eigen::VectorXd::Zero(6 * poses)) {
        normal_.reserve(Eigen::VectorXi::Constant(6 * poses, 6 + jerkPoses - 1));
    }

    void addSighting(int index, const SeenPose& seen, const Optics& optics, double variance) {
        const Eigen::VectorXd errors = reprojectionErrors(*seen.sighting, optics, seen.pose);
        const auto jacobian = poseJacobian(*seen.sighting, optics, seen.pose);
        const double weight =
            1 / (variance + errors.squaredNorm() / measurementsIn(*seen.sighting) / (outlierSpread * outlierSpread));
        gradient_.segment<6>(6 * index) += weight * jacobian.transpose().lazyProduct(errors);
        for (int column = 0; column < 6; ++column)
            for (int row = column; row < 6; ++row)
                normal_.coeffRef(6 * index + row, 6 * index + column) +=
                    weight * jacobian.col(row).dot(jacobian.col(column)) + (row == column && row < 3 ? stepDamping : 0);
    }

    void addJerk(const Jerk& jerk, const PoseStep& value, const Eigen::Vector2d& variances) {
        for (int axis = 0; axis < 6; ++axis) {
            const double weight = 1 / variances[axis / 3];
            for (int i = 0; i < jerkPoses; ++i) {
                const int column = 6 * (jerk.first + i) + axis;
                gradient_[column] += weight * jerk.factors[i] * value[axis];
                for (int j = i; j < jerkPoses; ++j)
                    normal_.coeffRef(6 * (jerk.first + j) + axis, column) += weight * jerk.factors[i] * jerk.factors[j];
            }
        }
    }

    Eigen::VectorXd solve() const {
        return Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Lower, Eigen::NaturalOrdering<int>>(normal_)
            .solve(-gradient_);
    }

private:
    Eigen::SparseMatrix<double> normal_;
    Eigen::VectorXd gradient_;
};

} // namespace

void smoothPoses(std::vector<SeenPose>& poses, const std::vector<double>& seconds, double frameTime,
                 const Optics& optics) {
    const std::vector<Jerk> jerks = jerksOf(poses, seconds, frameTime);
    const Eigen::Vector2d usual = usualJerk(jerks, poses);
    const double variance =
        std::max(quantile(poses, 0.7F, [](const SeenPose& seen) { return seen.pose.squaredError; }), 1e-4F);
    const auto count = static_cast<int>(poses.size());
    for (int round = 0; round < smoothingRounds; ++round) {
        SmoothingStep equations(count);
        for (int i = 0; i < count; ++i)
            equations.addSighting(i, poses[i], optics, variance);
        for (const Jerk& jerk : jerks) {
            // A jerk that outlasts the first round is a true one, such as a sudden stop.
            const PoseStep value = valueOf(jerk, poses);
            const Eigen::Vector2d own(value.head<3>().squaredNorm(), value.tail<3>().squaredNorm());
            equations.addJerk(jerk, value, usual + own * (round == 0 ? 0 : 1 / (outlierSpread * outlierSpread)));
        }
        const Eigen::VectorXd steps = equations.solve();
        if (!steps.allFinite())
            return;
        for (int i = 0; i < count; ++i)
            poses[i].pose = stepped(poses[i].pose, steps.segment<6>(6 * i));
    }
}

} // namespace understudy
