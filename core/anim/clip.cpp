#include "core/anim/clip.h"

#include "core/math/rotation.h"

#include <algorithm>

namespace understudy {

Clip::Clip(LocalPoseView pose, int frames, double frameTime)
    : Clip(uninitialised(static_cast<int>(pose.size()), frames, frameTime)) {
    for (int f = 0; f < frames; ++f)
        std::copy(pose.begin(), pose.end(), frame(f).begin());
}

Clip Clip::uninitialised(int joints, int frames, double frameTime) {
    Clip clip;
    clip.data_.resize(static_cast<std::size_t>(joints) * frames);
    clip.joints_ = joints;
    clip.frames_ = frames;
    clip.frameTime_ = frameTime;
    return clip;
}

void Clip::truncate(int frames) {
    frames_ = std::min(frames_, frames);
    data_.resize(static_cast<std::size_t>(joints_) * frames_);
    for (ScalarCurve& curve : curves)
        curve.values.resize(frames_);
}

void sample(const Clip& clip, double seconds, LocalPoseRef pose) {
    const int last = clip.frameCount() - 1;
    const double position = std::clamp(seconds / clip.frameTime(), 0.0, static_cast<double>(last));
    const int before = static_cast<int>(position);
    const LocalPoseView a = clip.frame(before);
    const LocalPoseView b = clip.frame(std::min(before + 1, last));
    for (int j = 0; j < clip.jointCount(); ++j)
        pose[j] = interpolate(a[j], b[j], static_cast<float>(position - before));
}

} // namespace understudy
