#pragma once

#include "core/anim/clip.h"
#include "core/base/parallel.h"
#include "core/ik/least_squares.h"

#include <cassert>

namespace understudy {

/// For each link, its correction at each solved frame. A link's frames lie side by side, so that several can go through
/// one vector.
using Corrections = std::vector<std::vector<Dofs>>;

/// The frames that are solved. Corrections are smooth, so about 30 a second are enough and the rest are interpolated.
/// A sample is an index among them. Nothing is filtered or interpolated across a cut.
class SolvedFrames {
public:
    /// `cuts` marks each frame that does not follow from the one before. `period` is a loop's, in frames, or 0.
    SolvedFrames(const std::vector<bool>& cuts, double frameTime, int period);

    /// A loop's, in samples; 0 unless the take is one unbroken loop.
    int period() const { return period_; }
    int count() const { return static_cast<int>(frames_.size()); }
    int frame(int sample) const { return frames_[sample]; }
    Bundle frames(const Bundle& samples) const {
        return Bundle::of(0, samples.count, [&](int lane) { return frames_[samples[lane]]; });
    }
    double sampleTime() const { return sampleTime_; }
    double secondsBefore(int sample) const { return (frames_[sample] - frames_[sample - 1]) * frameTime_; }
    /// The number of steps from sample to sample within a time.
    int within(double seconds) const { return static_cast<int>(std::min(seconds / sampleTime_ + 0.01, 4096.0)); }
    /// The samples among some frames, or else the next one.
    FrameRange among(FrameRange frames) const;
    /// The frames from a run's first sample up to the sample after it.
    FrameRange framesOf(FrameRange samples) const {
        return {frames_[samples.begin], samples.end < count() ? frames_[samples.end] : frames_.back() + 1};
    }
    /// The samples between the cuts on either side of a sample.
    FrameRange shotOf(int sample) const { return shots_[shotIndices_[sample]]; }

    /// A frame's place: `share` of the way from sample `before` to sample `after`.
    struct Place {
        int before;
        int after;
        float share;
    };
    Place place(int frame) const;

    /// Each track's value at a place, on the Catmull-Rom spline through its samples.
    void interpolate(std::span<const std::vector<Dofs>> tracks, Place at, std::span<Dofs> values) const;

    /// A Gaussian average over time, for planning. It has no lag, and reaches three `sigmaSeconds`.
    template <class Value>
    std::vector<Value> smoothed(const std::vector<Value>& track, double sigmaSeconds) const;
    /// The greatest value within `seconds` of each sample.
    std::vector<float> widened(const std::vector<float>& track, double seconds) const;
    /// A track that keeps its peaks, and falls from them smoothly over about `seconds`.
    std::vector<float> eased(const std::vector<float>& track, double seconds) const {
        return smoothed(widened(track, seconds), seconds / 2);
    }
    /// Sets a track's samples among some frames.
    void paint(std::vector<float>& track, FrameRange frames, float value) const;

private:
    std::vector<float> kernel(double sigmaSeconds) const;

    std::vector<int> frames_;
    std::vector<FrameRange> shots_;
    std::vector<int> shotIndices_; ///< For each sample.
    int period_ = 0;
    double frameTime_;
    double sampleTime_;
};

template <class Value>
std::vector<Value> SolvedFrames::smoothed(const std::vector<Value>& track, double sigmaSeconds) const {
    assert(track.size() == frames_.size());
    const std::vector<float> weights = kernel(sigmaSeconds);
    std::vector<Value> result(track.size());
    parallelFor(frames_.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (int sample = static_cast<int>(begin); sample < static_cast<int>(end); ++sample) {
            const FrameRange shot = shotOf(sample);
            Value sum = track[sample] * weights[0];
            for (int k = 1; k < std::ssize(weights); ++k)
                sum +=
                    (track[std::max(sample - k, shot.begin)] + track[std::min(sample + k, shot.end - 1)]) * weights[k];
            result[sample] = sum;
        }
    });
    return result;
}

} // namespace understudy
