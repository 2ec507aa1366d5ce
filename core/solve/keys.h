#pragma once

#include "core/anim/clip.h"
#include "core/base/parallel.h"
#include "core/ik/least_squares.h"

namespace understudy {

/// The frames that are solved. Corrections are smooth, so about 30 a second are enough and the rest are interpolated.
/// Nothing is filtered or interpolated across a cut.
class Keys {
public:
    /// `shots` are the frames between cuts, in order. The keys repeat every `period` frames, unless that is 0.
    Keys(std::span<const FrameRange> shots, double frameTime, int period);

    int count() const { return static_cast<int>(frames_.size()); }
    int frame(int key) const { return frames_[key]; }
    double keyTime() const { return keyTime_; }
    double secondsBefore(int key) const { return (frames_[key] - frames_[key - 1]) * frameTime_; }
    /// The number of steps from key to key within a time.
    int within(double seconds) const { return static_cast<int>(std::min(seconds / keyTime_ + 0.01, 4096.0)); }
    /// The keys among some frames, or else the next one.
    FrameRange among(FrameRange frames) const;
    /// The keys between the cuts on either side of a key.
    FrameRange shotOf(int key) const;

    /// A frame's place: `share` of the way from key `before` to key `after`.
    struct Place {
        int before;
        int after;
        float share;
    };
    Place place(int frame) const;

    /// The values at a frame, from a track with `values.size()` for each key. At a `roundness` of 1 they lie on the
    /// keys' cubic B-spline, which has no kinks; at 0, on straight lines through the keys.
    void interpolate(std::span<const Dofs> track, int frame, float roundness, std::span<Dofs> values) const;

    /// A Gaussian average over time, of a track with `width` numbers or vectors for each key. It has no lag, and no
    /// key reaches further than three `sigmaSeconds`.
    template <class Value>
    std::vector<Value> smoothed(const std::vector<Value>& track, double sigmaSeconds, int width = 1) const;
    /// The greatest value within `seconds` of each key.
    std::vector<float> widened(const std::vector<float>& track, double seconds) const;

private:
    std::vector<float> kernel(double sigmaSeconds) const;

    std::vector<int> frames_;
    std::vector<FrameRange> shots_;
    std::vector<int> shotIndices_; ///< For each key.
    double frameTime_;
    double keyTime_;
};

template <class Value>
std::vector<Value> Keys::smoothed(const std::vector<Value>& track, double sigmaSeconds, int width) const {
    const std::vector<float> weights = kernel(sigmaSeconds);
    std::vector<Value> result(track.size());
    parallelFor(frames_.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (int key = static_cast<int>(begin); key < static_cast<int>(end); ++key) {
            const FrameRange shot = shotOf(key);
            const auto at = [&](int k) { return &track[std::size_t(std::clamp(k, shot.begin, shot.end - 1)) * width]; };
            Value* const sum = &result[std::size_t(key) * width];
            for (int i = 0; i < width; ++i)
                sum[i] = at(key)[i] * weights[0];
            for (int k = 1; k < std::ssize(weights); ++k) {
                const Value* const before = at(key - k);
                const Value* const after = at(key + k);
                for (int i = 0; i < width; ++i)
                    sum[i] += (before[i] + after[i]) * weights[k];
            }
        }
    });
    return result;
}

} // namespace understudy
