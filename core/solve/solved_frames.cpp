#include "core/solve/solved_frames.h"

namespace understudy {
namespace {

constexpr double samplesPerSecond = 30;

} // namespace

SolvedFrames::SolvedFrames(std::span<const FrameRange> shots, double frameTime, int period) : frameTime_(frameTime) {
    int stride = static_cast<int>(std::clamp(1 / samplesPerSecond / frameTime + 0.25, 1.0, 4096.0));
    while (period % stride != 0)
        --stride;
    sampleTime_ = stride * frameTime;
    for (const FrameRange& shot : shots) {
        const int first = count();
        for (int frame = shot.begin; frame < shot.end - 1; frame += stride)
            frames_.push_back(frame);
        frames_.push_back(shot.end - 1);
        shotIndices_.resize(frames_.size(), static_cast<int>(shots_.size()));
        shots_.push_back({first, count()});
    }
}

FrameRange SolvedFrames::among(FrameRange frames) const {
    const auto firstFrom = [&](int frame) {
        return static_cast<int>(std::ranges::lower_bound(frames_, frame) - frames_.begin());
    };
    const int begin = firstFrom(frames.begin);
    return {begin, std::min(std::max(firstFrom(frames.end), begin + 1), count())};
}

FrameRange SolvedFrames::shotOf(int sample) const {
    return shots_[shotIndices_[sample]];
}

SolvedFrames::Place SolvedFrames::place(int frame) const {
    const int before = static_cast<int>(std::ranges::upper_bound(frames_, frame) - frames_.begin()) - 1;
    if (before + 1 == shotOf(before).end)
        return {before, before, 0};
    return {before, before + 1,
            static_cast<float>(frame - frames_[before]) / static_cast<float>(frames_[before + 1] - frames_[before])};
}

[[gnu::flatten]] void SolvedFrames::interpolate(std::span<const Dofs> track, int frame, float roundness,
                                                std::span<Dofs> values) const {
    const auto [before, after, t] = place(frame);
    const FrameRange shot = shotOf(before);
    // The spline is the straight line, plus each end's second difference times a cubic that fades from 1/6 to 0.
    // A shot's first and last samples have none, so it passes through them.
    const auto bow = [&](int sample, float away) {
        return sample == shot.begin || sample == shot.end - 1 ? 0 : roundness * away * away * away / 6;
    };
    const float first = bow(before, 1 - t);
    const float second = bow(after, t);
    const auto at = [&](int sample) { return &track[std::clamp(sample, shot.begin, shot.end - 1) * values.size()]; };
    const std::array samples{at(before - 1), at(before), at(after), at(after + 1)};
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = samples[0][i] * first + samples[1][i] * (1 - t - 2 * first + second) +
                    samples[2][i] * (t + first - 2 * second) + samples[3][i] * second;
}

std::vector<float> SolvedFrames::widened(const std::vector<float>& track, double seconds) const {
    const int reach = within(seconds);
    std::vector<float> highest(track.size());
    for (int sample = 0; sample < count(); ++sample) {
        const FrameRange shot = shotOf(sample);
        highest[sample] = *std::max_element(track.begin() + std::max(sample - reach, shot.begin),
                                            track.begin() + std::min(sample + reach + 1, shot.end));
    }
    return highest;
}

std::vector<float> SolvedFrames::kernel(double sigmaSeconds) const {
    std::vector<float> weights{1};
    float total = 1;
    for (int k = 1; k <= within(3 * sigmaSeconds); ++k) {
        const double x = k * sampleTime_ / sigmaSeconds;
        weights.push_back(static_cast<float>(std::exp(-x * x / 2)));
        total += 2 * weights.back();
    }
    for (float& weight : weights)
        weight /= total;
    return weights;
}

} // namespace understudy
