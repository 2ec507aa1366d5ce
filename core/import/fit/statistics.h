#pragma once

#include "core/import/fit/point_take.h"
#include "core/rig/pose_samples.h"

// Robust measures of tracks. They look at a sample of the frames, so none costs more on a long take.
namespace understudy {

using FrameSample = std::vector<int>;

/// Up to `most` of the frames, evenly spread. The default puts a median within 0.06 of a standard deviation.
inline FrameSample sampleFrames(int frames, int most = 500) {
    FrameSample sample(std::clamp(frames, 0, most));
    for (std::size_t i = 0; i < sample.size(); ++i)
        sample[i] = static_cast<int>(i * frames / sample.size());
    return sample;
}

/// The standard deviation of a normal distribution over its median absolute deviation.
inline constexpr float deviationsPerMad = 1.4826F;

struct DistanceMeasure {
    float median = 0;
    float deviation = 0; ///< A robust standard deviation.
};

/// Between two points, over the frames that have both.
inline DistanceMeasure distanceBetween(const PointTrack& a, const PointTrack& b) {
    const FrameSample frames = sampleFrames(static_cast<int>(a.size()));
    const auto distance = [&](int frame) { return (a[frame] - b[frame]).norm(); };
    const float median = medianOver(frames, distance);
    return {median,
            deviationsPerMad * medianOver(frames, [&](int frame) { return std::abs(distance(frame) - median); })};
}

} // namespace understudy
