#pragma once

#include "core/base/parallel.h"
#include "core/quality/skin.h"

namespace understudy {

/// For a parallel loop that poses the joints alone.
inline constexpr std::size_t cheapFramesPerRun = 256;

/// The whole number of frames that is nearest to `seconds`, and at least 1.
inline int framesIn(double seconds, const Clip& clip) {
    return static_cast<int>(std::clamp(std::round(seconds / clip.frameTime()), 1.0, 1e6));
}

/// A whole skin is posed 30 times a second, or more thinly in a take so long that this would hold up the window.
inline int skinStride(const Clip& clip) {
    constexpr int mostSamples = 3000;
    return std::max(framesIn(1.0 / 30, clip), (clip.frameCount() + mostSamples - 1) / mostSamples);
}

/// Calls `visit(samples)` on all cores. Each sample is skinStride() frames, for which the first stands.
template <class Visit>
void forEachRunOfSamples(const Clip& clip, const Progress& progress, Visit visit) {
    constexpr std::size_t samplesPerRun = 32;
    const int stride = skinStride(clip);
    std::vector<FrameRange> samples;
    for (int frame = 0; frame < clip.frameCount(); frame += stride)
        samples.push_back({frame, std::min(frame + stride, clip.frameCount())});
    const auto run = [&](std::size_t begin, std::size_t end) { visit(std::span(samples).subspan(begin, end - begin)); };
    parallelFor(samples.size(), samplesPerRun, run, progress);
}

/// Calls `visit(frames, posed)` for each sample.
template <class Visit>
void forEachSample(const Skin& skin, const Clip& clip, const Progress& progress, Visit visit) {
    forEachRunOfSamples(clip, progress, [&](std::span<const FrameRange> samples) {
        PosedSkin posed(skin);
        for (const FrameRange frames : samples) {
            posed.pose(clip.frame(frames.begin));
            visit(frames, posed);
        }
    });
}

} // namespace understudy
