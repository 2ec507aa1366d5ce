#include "core/base/parallel.h"
#include "core/edit/body_placement.h"
#include "core/edit/layers.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/math/rotation.h"

#include <fmt/format.h>

namespace understudy::edits {
namespace {

/// A quaternion's coefficients, or a position and a zero, in each frame.
struct JointTrack {
    std::vector<Eigen::Vector4d> values;
    bool rotations = false;

    int size() const { return static_cast<int>(values.size()); }

    /// `value`, or its negative where that is the same rotation and nearer to `other`.
    Eigen::Vector4d beside(const Eigen::Vector4d& value, const Eigen::Vector4d& other) const {
        return rotations && value.dot(other) < 0 ? Eigen::Vector4d(-value) : value;
    }
    double distance(int a, int b) const { return (beside(values[a], values[b]) - values[b]).norm(); }
};

/// A run of up to three frames that lies far from those around it, measured by their usual step.
bool isSpike(const JointTrack& track, int frame) {
    constexpr int span = 8;
    constexpr double least = 0.02; // Metres, or 2.3 degrees.
    const int first = std::clamp(frame - span / 2, 0, track.size() - 1 - span);
    std::array<double, span + 1> distances{};
    for (int i = 0; i <= span; ++i)
        distances[i] = track.distance(frame, first + i);
    if (std::ranges::count_if(distances, [](double distance) { return distance <= least; }) > 3)
        return false;
    std::array<double, span> steps{};
    for (int i = 0; i < span; ++i)
        steps[i] = track.distance(first + i, first + i + 1);
    std::ranges::sort(distances);
    std::ranges::sort(steps);
    return distances[3] > least + 6 * steps[span / 2];
}

void bridgeSpikes(JointTrack& track) {
    if (track.size() < 9)
        return;
    std::vector<int> sound;
    for (int frame = 0; frame < track.size(); ++frame)
        if (!isSpike(track, frame))
            sound.push_back(frame);
    if (sound.empty())
        return;
    std::fill_n(track.values.begin(), sound.front(), track.values[sound.front()]);
    std::fill(track.values.begin() + sound.back() + 1, track.values.end(), track.values[sound.back()]);
    for (std::size_t i = 1; i < sound.size(); ++i) {
        const Eigen::Vector4d from = track.values[sound[i - 1]];
        const Eigen::Vector4d to = track.beside(track.values[sound[i]], from);
        for (int frame = sound[i - 1] + 1; frame < sound[i]; ++frame)
            track.values[frame] = from + (to - from) * (double(frame - sound[i - 1]) / (sound[i] - sound[i - 1]));
    }
}

/// A second-order Butterworth filter, run forward and then back. `cutoff` is in cycles a frame.
void lowPass(std::vector<Eigen::Vector4d>& values, double cutoff) {
    constexpr double twoPasses = 0.802; // Keeps the half-power point of both passes together at the cutoff.
    const double k = std::tan(std::numbers::pi * cutoff) / twoPasses;
    const double scale = 1 / (1 + std::numbers::sqrt2 * k + k * k);
    const double b = k * k * scale;
    const double a1 = 2 * (k * k - 1) * scale;
    const double a2 = (1 - std::numbers::sqrt2 * k + k * k) * scale;

    // Steady motion is set aside and each end is turned about itself, so that the ends neither lag nor ring.
    const auto last = static_cast<int>(values.size()) - 1;
    const Eigen::Vector4d start = values[0];
    const Eigen::Vector4d slope = (values[last] - start) / last;
    const auto residual = [&](int frame) -> Eigen::Vector4d { return values[frame] - start - slope * frame; };
    const auto padding = static_cast<int>(std::min<double>(last, std::ceil(3 / cutoff)));
    std::vector<Eigen::Vector4d> padded;
    padded.reserve(values.size() + 2 * std::size_t(padding));
    for (int frame = -padding; frame <= last + padding; ++frame) {
        const int inside = frame > last ? 2 * last - frame : std::abs(frame);
        padded.emplace_back(residual(inside) * (inside == frame ? 1 : -1));
    }
    for (int pass = 0; pass < 2; ++pass) {
        Eigen::Vector4d near = padded.front() * (1 - b);
        Eigen::Vector4d far = padded.front() * (b - a2);
        for (Eigen::Vector4d& value : padded) {
            const Eigen::Vector4d in = value;
            value = b * in + near;
            near = 2 * b * in - a1 * value + far;
            far = b * in - a2 * value;
        }
        std::ranges::reverse(padded);
    }
    for (int frame = 0; frame <= last; ++frame)
        values[frame] = padded[frame + padding] + start + slope * frame;
}

/// Beyond `range`, the filtered motion fades into the unfiltered.
void smoothTrack(Clip& clip, JointIndex joint, bool rotations, const Smooth& edit, FrameRange range) {
    // The filter sees three periods of the cutoff beyond what it changes, by when its start has died away.
    const double cutoff = edit.hertz * clip.frameTime();
    const auto margin = static_cast<int>(std::min<double>(edit.ease + 8 + std::ceil(3 / cutoff), clip.frameCount()));
    const FrameRange seen{std::max(range.begin - margin, 0), std::min(range.end + margin, clip.frameCount())};
    JointTrack track{std::vector<Eigen::Vector4d>(seen.size()), rotations};
    for (int i = 0; i < track.size(); ++i) {
        const auto& [rotation, at] = clip.frame(seen.begin + i)[joint];
        track.values[i] = (rotations ? rotation.coeffs() : Eigen::Vector4f(at.x(), at.y(), at.z(), 0)).cast<double>();
    }
    if (edit.removeSpikes)
        bridgeSpikes(track);
    for (int i = 1; i < track.size(); ++i)
        track.values[i] = track.beside(track.values[i], track.values[i - 1]);
    if (edit.lowPass)
        lowPass(track.values, cutoff);
    for (int frame = seen.begin; frame < seen.end; ++frame) {
        const Eigen::Vector4f value = track.values[frame - seen.begin].cast<float>();
        Transform& local = clip.frame(frame)[joint];
        Transform filtered = local;
        if (!rotations)
            filtered.translation = value.head<3>();
        else if (value.norm() > 1e-6F)
            filtered.rotation.coeffs() = value.normalized();
        if (const float share = fade(frame - std::clamp(frame, range.begin, range.end - 1), edit.ease + 1); share > 0)
            local = share < 1 ? interpolate(local, filtered, share) : filtered;
    }
}

Quat meanRotation(const Clip& clip, JointIndex joint) {
    Eigen::Vector4d sum = Eigen::Vector4d::Zero();
    for (int frame = 0; frame < clip.frameCount(); ++frame) {
        const Eigen::Vector4d value = clip.frame(frame)[joint].rotation.coeffs().cast<double>();
        sum += value * (value.dot(sum) < 0 ? -1 : 1);
    }
    return Quat(Eigen::Vector4f(sum.normalized().cast<float>()));
}

} // namespace

void perform(const Smooth& edit, Editing& editing) {
    Clip& clip = editing.take.clip;
    const FrameRange range = rangeIn(clip, edit.frames);
    if (edit.lowPass && edit.hertz * clip.frameTime() >= 0.499)
        throw Error(fmt::format("{:g} Hz is too high for {:.4g} frames a second; use less than {:.4g}", edit.hertz,
                                1 / clip.frameTime(), 0.5 / clip.frameTime()));
    const std::vector<JointIndex> joints = jointsNamed(editing.take.character, edit.joints);
    const std::vector<JointActivity> activity = activityOf(clip);
    parallelFor(joints.size(), 4, [&](std::size_t begin, std::size_t end) {
        for (const JointIndex joint : std::span(joints).subspan(begin, end - begin)) {
            if (activity[joint].turns)
                smoothTrack(clip, joint, true, edit, range);
            if (activity[joint].moves)
                smoothTrack(clip, joint, false, edit, range);
        }
    });
}

void perform(const Exaggerate& edit, Editing& editing) {
    const Character& character = editing.take.character;
    Clip& clip = editing.take.clip;
    requireFrames(clip);
    const JointIndex body = BodyPlacement(editing.take).body();
    for (const JointIndex joint : jointsNamed(character, edit.joints)) {
        if (edit.joints.empty() && character.skeleton.isAncestor(joint, body))
            continue;
        const Quat base =
            edit.from == Baseline::Mean ? meanRotation(clip, joint) : character.reference.local[joint].rotation;
        forFrames({0, clip.frameCount()}, [&](int frame) {
            Quat& rotation = clip.frame(frame)[joint].rotation;
            rotation = (base * scaledRotation(base.conjugate() * rotation, float(edit.factor))).normalized();
        });
    }
}

} // namespace understudy::edits
