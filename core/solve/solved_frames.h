#pragma once

#include "core/anim/clip.h"
#include "core/base/parallel.h"
#include "core/ik/least_squares.h"

namespace understudy {

/// The frames that are solved. Corrections are smooth, so about 30 a second are enough and the rest are interpolated.
/// Nothing is filtered or interpolated across a cut.
class SolvedFrames {
public:
    /// `shots` are the frames between cuts, in order. The samples repeat every `period` frames, unless that is 0.
    SolvedFrames(std::span<const FrameRange> shots, double frameTime, int period);

    int count() const { return static_cast<int>(frames_.size()); }
    int frame(int sample) const { return frames_[sample]; }
    double sampleTime() const { return sampleTime_; }
    double secondsBefore(int sample) const { return (frames_[sample] - frames_[sample - 1]) * frameTime_; }
    /// The number of steps from sample to sample within a time.
    int within(double seconds) const { return static_cast<int>(std::min(seconds / sampleTime_ + 0.01, 4096.0)); }
    /// The samples among some frames, or else the next one.
    FrameRange among(FrameRange frames) const;
    /// The samples between the cuts on either side of a sample.
    FrameRange shotOf(int sample) const;

    /// A frame's place: `share` of the way from sample `before` to sample `after`.
    struct Place {
        int before;
        int after;
        float share;
    };
    Place place(int frame) const;

    /// The values at a frame, from a track with `values.size()` for each sample. At a `roundness` of 1 they lie on the
    /// samples' cubic B-spline, which has no kinks; at 0, on straight lines through the samples.
    void interpolate(std::span<const Dofs> track, int frame, float roundness, std::span<Dofs> values) const;

    /// A Gaussian average over time, of a track with `width` numbers or vectors for each sample. It has no lag, and no
    /// sample reaches further than three `sigmaSeconds`.
    template <class Value>
    std::vector<Value> smoothed(const std::vector<Value>& track, double sigmaSeconds, int width = 1) const;
    /// The greatest value within `seconds` of each sample.
    std::vector<float> widened(const std::vector<float>& track, double seconds) const;

private:
    std::vector<float> kernel(double sigmaSeconds) const;

    std::vector<int> frames_;
    std::vector<FrameRange> shots_;
    std::vector<int> shotIndices_; ///< For each sample.
    double frameTime_;
    double sampleTime_;
};

template <class Value>
std::vector<Value> SolvedFrames::smoothed(const std::vector<Value>& track, double sigmaSeconds, int width) const {
    const std::vector<float> weights = kernel(sigmaSeconds);
    std::vector<Value> result(track.size());
    parallelFor(frames_.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (int sample = static_cast<int>(begin); sample < static_cast<int>(end); ++sample) {
            const FrameRange shot = shotOf(sample);
            const auto at = [&](int k) { return &track[std::size_t(std::clamp(k, shot.begin, shot.end - 1)) * width]; };
            Value* const sum = &result[std::size_t(sample) * width];
            for (int i = 0; i < width; ++i)
                sum[i] = at(sample)[i] * weights[0];
            for (int k = 1; k < std::ssize(weights); ++k) {
                const Value* const before = at(sample - k);
                const Value* const after = at(sample + k);
                for (int i = 0; i < width; ++i)
                    sum[i] += (before[i] + after[i]) * weights[k];
            }
        }
    });
    return result;
}

} // namespace understudy
