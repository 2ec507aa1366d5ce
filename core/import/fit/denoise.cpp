// Each track is smoothed at several widths, and the results are blended frame by frame, by an estimate of their error.
// A hand at rest thus gets a wide filter and a punch a narrow one, with no setting for the user to choose.

#include "core/import/fit/denoise.h"

#include "core/import/rest_pose/checks.h"

#include <numbers>

namespace understudy {
namespace {

/// Metres. Less is rounding, and turns no limb by a fifth of a degree.
constexpr float leastNoise = 0.0005F;
/// Frames. The narrowest filter passes everything below a quarter of the frame rate. Each next is twice as wide.
constexpr double narrowestFilter = 0.6;
/// Seconds. The widest passes what is slower than 1 Hz, such as a standing body's sway.
constexpr double widestFilter = 0.17;
/// Errors are summed over about this long on either side: a gesture's length, but enough frames to beat the noise.
constexpr double judgingSeconds = 0.1;
constexpr double fewestJudgingFrames = 4;

/// White noise gives a fourth difference 1 + 16 + 36 + 16 + 1 times its own variance, and motion gives it little.
float noiseOverTime(const PointTrack& track) {
    const FrameSample starts = sampleFrames(static_cast<int>(track.size()) - 4);
    float variance = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const float size = medianOver(starts, [&](int first) {
            const auto at = [&](int i) { return track[first + i][axis]; };
            return std::abs(at(0) - 4 * at(1) + 6 * at(2) - 4 * at(3) + at(4));
        });
        variance += std::pow(deviationsPerMad * size, 2.0F) / 70 / 3;
    }
    return std::sqrt(variance);
}

/// Whittaker's smoother: the z that minimises |z - y|^2 + width^4 |D z|^2, where D takes second differences. It solves
/// A z = y with A = I + width^4 D'D, a matrix of five diagonals that is factored once as L diag(pivot) L'.
class WhittakerSmoother {
public:
    WhittakerSmoother(int frames, double width) : rows_(frames + 2 * margin) {
        const double stiffness = std::pow(width, 4);
        // Each second difference (1, -2, 1) adds its outer product to three rows.
        const auto starts = [&](int first) { return first >= 0 && first + 2 < frames ? stiffness : 0; };
        for (int i = 0; i < frames; ++i) {
            const Row& one = row(i - 1);
            const Row& two = row(i - 2);
            const double pivot = 1 + starts(i) + 4 * starts(i - 1) + starts(i - 2) - one.next * one.next * one.pivot -
                                 two.second * two.second * two.pivot;
            const double next = -2 * (starts(i) + starts(i - 1)) - one.next * one.second * one.pivot;
            row(i) = {pivot, next / pivot, starts(i) / pivot};
        }
        // The diagonal of A's inverse S, by Takahashi's recurrence: S = inv(diag(pivot)) inv(L) + (I - L') S.
        double between = 0; // S(i + 1, i + 2).
        for (int i = frames - 1; i >= 0; --i) {
            Row& own = row(i);
            const double toSecond = -own.next * between - own.second * row(i + 2).leverage;
            between = -own.next * row(i + 1).leverage - own.second * between;
            own.leverage = 1 / own.pivot - own.next * between - own.second * toSecond;
        }
    }

    /// How much of a frame's own value is in its smoothed one.
    double leverage(int frame) const { return rows_[frame + margin].leverage; }

    void smooth(std::span<const Vec3> raw, std::vector<Eigen::Vector3d>& smoothed) const {
        smoothed.resize(raw.size());
        Eigen::Vector3d one = Eigen::Vector3d::Zero();
        Eigen::Vector3d two = Eigen::Vector3d::Zero();
        for (std::size_t i = 0; i < raw.size(); ++i) {
            smoothed[i] = raw[i].cast<double>() - rows_[i + margin - 2].second * two - rows_[i + margin - 1].next * one;
            two = std::exchange(one, smoothed[i]);
        }
        one = two = Eigen::Vector3d::Zero();
        for (std::size_t i = raw.size(); i-- > 0;) {
            const Row& own = rows_[i + margin];
            smoothed[i] = smoothed[i] * (1 / own.pivot) - own.second * two - own.next * one;
            two = std::exchange(one, smoothed[i]);
        }
    }

private:
    struct Row {
        double pivot = 0;
        double next = 0;   ///< L(i + 1, i).
        double second = 0; ///< L(i + 2, i).
        double leverage = 0;
    };
    static constexpr int margin = 2; ///< Rows of zeros at either end.

    Row& row(int frame) { return rows_[frame + margin]; }

    std::vector<Row> rows_;
};

/// Replaces each value by the sum of all, weighted by `decay` to the power of their distance.
void sumNearby(std::vector<float>& values, float decay) {
    std::vector<float> later(values.size());
    for (std::size_t i = values.size() - 1; i-- > 0;)
        later[i] = decay * (values[i + 1] + later[i + 1]);
    float earlier = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        earlier = values[i] + decay * earlier;
        values[i] = earlier + later[i];
    }
}

/// Stein's unbiased estimate of a linear smoother's squared error in one frame is |z - y|^2 + 3 s^2 (2 h - 1), for
/// noise s in each of three coordinates and leverage h. The smoothers are blended with weights exp(-error / 4 s^2),
/// which is known to come near the best of them (Leung and Barron, 2006). Errors here are relative to that of no
/// smoothing, where z = y and h = 1, so that its weight is 1.
void blendSmoothers(std::span<Vec3> track, const std::vector<WhittakerSmoother>& smoothers, float noise, float decay) {
    constexpr double largestExponent = 600; // Within a double's range.
    std::vector<Eigen::Vector3d> sums(track.size(), Eigen::Vector3d::Zero());
    std::vector<double> weights(track.size(), 1);
    std::vector<Eigen::Vector3d> smoothed;
    std::vector<float> errors(track.size());
    for (const WhittakerSmoother& smoother : smoothers) {
        smoother.smooth(track, smoothed);
        for (std::size_t i = 0; i < track.size(); ++i) {
            smoothed[i] -= track[i].cast<double>();
            errors[i] = static_cast<float>(smoothed[i].squaredNorm() / (noise * noise) +
                                           6 * (smoother.leverage(static_cast<int>(i)) - 1));
        }
        sumNearby(errors, decay);
        for (std::size_t i = 0; i < track.size(); ++i) {
            const double weight = std::exp(std::clamp(-errors[i] / 4.0, -largestExponent, largestExponent));
            sums[i] += weight * smoothed[i];
            weights[i] += weight;
        }
    }
    for (std::size_t i = 0; i < track.size(); ++i)
        track[i] += (sums[i] / weights[i]).cast<float>();
}

} // namespace

float measureNoise(const BodyTracks& body) {
    constexpr int fewestFramesToDifference = 10;
    std::vector<float> inLengths;
    std::vector<float> overTime;
    for (const LimbRoles& limb : limbRoles)
        for (const Role role : {limb.lower, limb.end})
            if (const Role above = *parentRole(role); body.has(role) && body.has(above)) {
                // A length has the noise of both its ends.
                inLengths.push_back(distanceBetween(body[role], body[above]).deviation / std::numbers::sqrt2_v<float>);
                overTime.push_back(noiseOverTime(body[role]));
            }
    float noise = quantile(inLengths, 0.5F);
    if (body.frames >= fewestFramesToDifference)
        noise = std::min(noise, quantile(overTime, 0.5F));
    return noise < leastNoise ? 0 : noise;
}

void denoise(BodyTracks& body) {
    if (body.noise == 0)
        return;
    const std::vector<PointTrack*> tracks = body.tracks();
    std::vector<float> noises(tracks.size());
    for (std::size_t i = 0; i < tracks.size(); ++i) // Estimators place some joints worse than others.
        noises[i] = std::clamp(noiseOverTime(*tracks[i]), body.noise, 2 * body.noise);
    constexpr double mostFramesInAFilter = 100; // Keeps the matrix well conditioned at any frame rate.
    const double widest = std::clamp(widestFilter / body.frameTime, narrowestFilter, mostFramesInAFilter);
    const auto decay =
        static_cast<float>(std::exp(-1 / std::max(judgingSeconds / body.frameTime, fewestJudgingFrames)));
    for (const FrameRange& shot : body.shots) {
        std::vector<WhittakerSmoother> smoothers;
        for (int doublings = 0; std::ldexp(narrowestFilter, doublings) <= widest; ++doublings)
            smoothers.emplace_back(shot.size(), std::ldexp(narrowestFilter, doublings));
        parallelFor(tracks.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
            blendSmoothers(std::span(*tracks[i]).subspan(shot.begin, shot.size()), smoothers, noises[i], decay);
        });
    }
}

} // namespace understudy
