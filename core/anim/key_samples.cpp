#include "core/anim/key_samples.h"

#include "core/anim/key_reduction.h"
#include "core/base/parallel.h"
#include "core/math/rotation.h"

#include <algorithm>

namespace understudy {
namespace {

/// What one track may add to the skin's error. A chain of joints, converted twice, then stays within a millimetre.
constexpr float trackToleranceMetres = 1e-4F;
/// A third of a gap has a ninth of its error, so thirds need no test while the whole is within this many tolerances.
constexpr float settledError = 4 * trackToleranceMetres;
/// The finest gap is then a 729th of a frame.
constexpr int mostRounds = 6;
/// Samples times joints, at 32 bytes each. Past this no gap is split further.
constexpr std::size_t mostSampledPoses = 30'000'000;

/// The frames of two clips, in the order of their times.
Clip merged(const Clip& a, std::span<const double> timesOfA, const Clip& b, std::span<const double> timesOfB) {
    Clip both = Clip::uninitialised(a.jointCount(), a.frameCount() + b.frameCount(), a.frameTime());
    for (const ScalarCurve& curve : a.curves)
        both.curves.push_back({curve.name, std::vector<float>(both.frameCount())});
    for (std::size_t i = 0, k = 0; i < timesOfA.size() || k < timesOfB.size();) {
        const std::size_t place = i + k;
        const bool fromA = k == timesOfB.size() || (i < timesOfA.size() && timesOfA[i] < timesOfB[k]);
        const Clip& from = fromA ? a : b;
        const std::size_t frame = fromA ? i++ : k++;
        std::ranges::copy(from.frame(frame), both.frame(place).begin());
        for (std::size_t curve = 0; curve < both.curves.size(); ++curve)
            both.curves[curve].values[place] = from.curves[curve].values[frame];
    }
    return both;
}

} // namespace

BlendError errorOfNumbers(std::span<const float> values, int width, float metres) {
    return [=](int from, int to, float share, int sample) {
        const auto at = [&](std::size_t index) {
            return Eigen::Map<const Eigen::VectorXf>(values.data() + index * width, width);
        };
        return metres * (at(from) + (at(to) - at(from)) * share - at(sample)).norm();
    };
}

BlendError errorOfVectors(std::span<const Vec3> values, float metres) {
    return errorOfNumbers({values.front().data(), 3 * values.size()}, 3, metres);
}

BlendError errorOfRotations(std::span<const Quat> values, float metres) {
    return [=](int from, int to, float share, int sample) {
        return 2 * metres * (values[from].slerp(share, values[to]).conjugate() * values[sample]).vec().norm();
    };
}

KeySamples::KeySamples(const Clip& clip) : clip_(clip), motion_(clip), times_(motion_.corners()) {
    assert(!clip.empty());
    if (motion_.followsFile())
        split(std::vector<std::uint8_t>(times_.size() - 1, 1));
    if (!dense_ && std::ssize(times_) > clip.frameCount())
        dense_ = motion_.sample(times_);
}

std::vector<float> KeySamples::reachOfJoints(const Skeleton& skeleton, const SkinnedMesh* mesh) const {
    constexpr float leastMetres = 0.1F; // A joint with no skin may be given something to carry.
    std::vector<float> reach =
        isPlain() ? std::vector<float>(skeleton.size()) : understudy::reachOfJoints(skeleton, mesh, clip_);
    for (float& metres : reach)
        metres = std::max(metres, leastMetres);
    return reach;
}

/// In three, since a spline may cross its chord in the middle.
bool KeySamples::split(std::span<const std::uint8_t> gaps) {
    const std::size_t count = times_.size() + 2 * std::ranges::count(gaps, 1);
    untested_.clear();
    if (++rounds_ > mostRounds || count * clip_.jointCount() > mostSampledPoses)
        return false;
    std::vector<double> times;
    std::vector<double> added;
    for (std::size_t i = 0; i < times_.size(); ++i) {
        times.push_back(times_[i]);
        if (i == gaps.size() || gaps[i] == 0 || motion_.isInstant(times_[i], times_[i + 1]))
            continue;
        untested_.push_back(static_cast<int>(times.size()) - 1);
        for (const double share : {1.0 / 3, 2.0 / 3})
            times.push_back(added.emplace_back(std::lerp(times_[i], times_[i + 1], share)));
    }
    if (untested_.empty())
        return false;
    dense_ = dense_ ? merged(*dense_, times_, motion_.sample(added), added) : motion_.sample(times);
    times_ = std::move(times);
    return true;
}

float KeySamples::errorAt(const BlendError& track, int from, int to, int sample) const {
    return track(from, to, static_cast<float>((times_[sample] - times_[from]) / (times_[to] - times_[from])), sample);
}

bool KeySamples::refine(std::span<const BlendError> tracks) {
    if (untested_.empty())
        return false;
    std::vector<std::uint8_t> gaps(times_.size() - 1);
    parallelFor(untested_.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (const int first : std::span(untested_).subspan(begin, end - begin)) {
            const auto strays = [&](const BlendError& track) {
                return errorAt(track, first, first + 3, first + 1) > settledError ||
                       errorAt(track, first, first + 3, first + 2) > settledError;
            };
            std::fill_n(gaps.begin() + first, 3, std::ranges::any_of(tracks, strays) ? 1 : 0);
        }
    });
    return split(gaps);
}

/// Empty unless the track jumps, and is level everywhere else.
std::optional<std::vector<int>> KeySamples::jumpsOf(const BlendError& track) const {
    std::vector<int> keys{0};
    const int last = static_cast<int>(times_.size()) - 1;
    for (int sample = 1; sample <= last; ++sample) {
        const auto movedSince = [&](int earlier) { return track(earlier, earlier, 0, sample); };
        if (motion_.isInstant(times_[sample - 1], times_[sample]) && movedSince(sample - 1) > trackToleranceMetres / 8)
            keys.push_back(sample);
        else if (movedSince(keys.back()) > trackToleranceMetres / 2)
            return std::nullopt;
    }
    if (keys.size() == 1)
        return std::nullopt;
    if (keys.back() != last)
        keys.push_back(last);
    return keys;
}

TrackKeys KeySamples::keysOf(const BlendError& track) const {
    if (std::optional<std::vector<int>> jumps = isPlain() ? std::nullopt : jumpsOf(track))
        return {std::move(*jumps), true};
    TrackKeys keys{{0}};
    const int last = static_cast<int>(times_.size()) - 1;
    for (int sample = 1; sample <= last; ++sample)
        if (sample == last || times_[sample] == std::round(times_[sample]))
            thinKeysUpTo(sample, trackToleranceMetres, keys.samples,
                         [&](int from, int to, int at) { return errorAt(track, from, to, at); });
    return keys;
}

} // namespace understudy
