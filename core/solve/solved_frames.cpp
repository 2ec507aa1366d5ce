#include "core/solve/solved_frames.h"

#include "core/solve/tuning.h"

namespace understudy {

SolvedFrames::SolvedFrames(const std::vector<bool>& cuts, double frameTime, int period) : frameTime_(frameTime) {
    assert(frameTime > 0 && period >= 0);
    int stride = static_cast<int>(std::clamp(1 / tuning::samplesPerSecond / frameTime + 0.25, 1.0, 4096.0));
    while (period % stride != 0)
        --stride;
    sampleTime_ = stride * frameTime;
    for (int begin = 0; begin < std::ssize(cuts);) {
        const auto end = static_cast<int>(std::find(cuts.begin() + begin + 1, cuts.end(), true) - cuts.begin());
        const int first = count();
        for (int frame = begin; frame < end - 1; frame += stride)
            frames_.push_back(frame);
        frames_.push_back(end - 1);
        shotIndices_.resize(frames_.size(), static_cast<int>(shots_.size()));
        shots_.push_back({first, count()});
        begin = end;
    }
    period_ = shots_.size() == 1 ? period / stride : 0;
}

FrameRange SolvedFrames::among(FrameRange frames) const {
    const auto firstFrom = [&](int frame) {
        return static_cast<int>(std::ranges::lower_bound(frames_, frame) - frames_.begin());
    };
    const int begin = firstFrom(frames.begin);
    return {begin, std::min(std::max(firstFrom(frames.end), begin + 1), count())};
}

void SolvedFrames::paint(std::vector<float>& track, FrameRange frames, float value) const {
    if (const FrameRange samples = among(frames); frames.size() > 0 && samples.size() > 0)
        std::fill(track.begin() + samples.begin, track.begin() + samples.end, value);
}

SolvedFrames::Place SolvedFrames::place(int frame) const {
    const int before = static_cast<int>(std::ranges::upper_bound(frames_, frame) - frames_.begin()) - 1;
    if (before + 1 == shotOf(before).end)
        return {before, before, 0};
    return {before, before + 1,
            static_cast<float>(frame - frames_[before]) / static_cast<float>(frames_[before + 1] - frames_[before])};
}

[[gnu::flatten]] void SolvedFrames::interpolate(std::span<const std::vector<Dofs>> tracks, Place at,
                                                std::span<Dofs> values) const {
    assert(tracks.size() == values.size());
    const auto [before, after, t] = at;
    const FrameRange shot = shotOf(before);
    // The spline is the straight line, less each end's second difference times a cubic that is 0 at both ends.
    // A shot's first and last samples have none.
    const float first = before == shot.begin ? 0 : -t * (1 - t) * (1 - t) / 2;
    const float second = after == shot.end - 1 ? 0 : -t * t * (1 - t) / 2;
    const int earliest = std::max(before - 1, shot.begin);
    const int latest = std::min(after + 1, shot.end - 1);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = tracks[i][earliest] * first + tracks[i][before] * (1 - t - 2 * first + second) +
                    tracks[i][after] * (t + first - 2 * second) + tracks[i][latest] * second;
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
