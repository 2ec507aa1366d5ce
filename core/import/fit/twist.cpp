// A bone's twist is measured from a direction that is carried along with the bone by the shortest turns, from frame to
// frame. Unlike any direction that depends on the bone's alone, that one has no pose at which it spins, so an angle
// from it that is smooth in time is a twist that never flips.

#include "core/import/fit/twist.h"

#include "core/math/rotation.h"

namespace understudy {
namespace {

/// Seconds over which evidence of confidence 1 is smoothed. Confidence c is smoothed over this / sqrt(c).
constexpr double twistSeconds = 0.02;
/// Radians a second: half a turn in a quarter of a second. Only a thrower's arm is faster.
constexpr double fastestTwist = radians(720);

struct TwistSample {
    Vec3 carried; ///< The direction that the angle is measured from.
    double angle = 0;
    double weight = 0;
};

/// Each angle is given the number of whole turns that puts it nearest to an estimate which lags behind. A few frames of
/// evidence from the far side therefore cannot wind the limb round.
std::vector<TwistSample> measureTwist(std::span<const TwistEvidence> evidence, double frameTime) {
    constexpr double leastWeight = 1e-6; // Keeps the system regular where nothing is known.
    std::vector<TwistSample> samples(evidence.size());
    Vec3 carried = evidence.front().bone.unitOrthogonal();
    double estimate = 0;
    for (std::size_t i = 0; i < evidence.size(); ++i) {
        const Vec3& bone = evidence[i].bone;
        carried = rotationBetween(evidence[i - (i > 0 ? 1 : 0)].bone, bone) * carried;
        carried = directionOr(across(carried, bone), bone.unitOrthogonal());
        const Vec2 side(evidence[i].side.dot(carried), evidence[i].side.dot(bone.cross(carried)));
        const double ahead = std::remainder(std::atan2(side.y(), side.x()) - estimate, 2 * std::numbers::pi);
        samples[i] = {carried, estimate + ahead, side.norm() + leastWeight};
        const double share = std::min(std::sqrt(samples[i].weight) * frameTime / twistSeconds, 1.0);
        estimate += i == 0 ? ahead : std::clamp(share * ahead, -fastestTwist * frameTime, fastestTwist * frameTime);
    }
    return samples;
}

/// The x that minimises the sum of weight (x - angle)^2 + stiffness (x - previous x)^2. Going forward, all terms so far
/// are one quadratic in the present x, with a `mean` and a `weight`; going back, each x settles between that mean
/// and the next x.
std::vector<double> smoothAngles(const std::vector<TwistSample>& samples, double stiffness) {
    std::vector<double> mean(samples.size());
    std::vector<double> weight(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double passed = i == 0 ? 0 : weight[i - 1] * stiffness / (weight[i - 1] + stiffness);
        weight[i] = passed + samples[i].weight;
        mean[i] = ((i == 0 ? 0 : passed * mean[i - 1]) + samples[i].weight * samples[i].angle) / weight[i];
    }
    for (std::size_t i = samples.size() - 1; i-- > 0;)
        mean[i] = (weight[i] * mean[i] + stiffness * mean[i + 1]) / (weight[i] + stiffness);
    return mean;
}

/// The mean of a forward and a backward limiter, which keeps the limit and neither lags nor leads.
void limitSteps(std::vector<double>& angles, double step) {
    std::vector<double> backward = angles;
    for (std::size_t i = 1, k = angles.size() - 1; i < angles.size(); ++i, --k) {
        angles[i] = std::clamp(angles[i], angles[i - 1] - step, angles[i - 1] + step);
        backward[k - 1] = std::clamp(backward[k - 1], backward[k] - step, backward[k] + step);
    }
    std::ranges::transform(angles, backward, angles.begin(), [](double a, double b) { return (a + b) / 2; });
}

} // namespace

std::vector<Vec3> steadyTwist(std::span<const TwistEvidence> evidence, const BodyTracks& body) {
    std::vector<Vec3> sides(evidence.size());
    for (const FrameRange& shot : body.shots) {
        const std::vector<TwistSample> samples =
            measureTwist(evidence.subspan(shot.begin, shot.size()), body.frameTime);
        std::vector<double> angles = smoothAngles(samples, std::pow(twistSeconds / body.frameTime, 2));
        limitSteps(angles, fastestTwist * body.frameTime);
        for (int i = 0; i < shot.size(); ++i) {
            const auto angle = static_cast<float>(std::remainder(angles[i], 2 * std::numbers::pi));
            const Vec3& carried = samples[i].carried;
            sides[shot.begin + i] =
                std::cos(angle) * carried + std::sin(angle) * evidence[shot.begin + i].bone.cross(carried);
        }
    }
    return sides;
}

} // namespace understudy
