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

/// Calls `visit(frames, posed)` on all cores, with the skin in the first of each run of skinStride() frames.
template <class Visit>
void forEachSample(const Skin& skin, const Clip& clip, const Progress& progress, Visit visit) {
    constexpr std::size_t samplesPerRun = 32;
    const int stride = skinStride(clip);
    const auto run = [&](std::size_t begin, std::size_t end) {
        PosedSkin posed(skin);
        for (int frame = static_cast<int>(begin) * stride; frame < static_cast<int>(end) * stride; frame += stride) {
            posed.pose(clip.frame(frame));
            visit(FrameRange{frame, std::min(frame + stride, clip.frameCount())}, posed);
        }
    };
    parallelFor((clip.frameCount() + stride - 1) / stride, samplesPerRun, run, progress);
}

} // namespace understudy
