#include "core/rig/pose_samples.h"

namespace understudy {

std::vector<PoseSample> samplePoses(const Skeleton& skeleton, const Clip& clip) {
    constexpr int mostTransforms = 100'000;
    const int wanted = std::clamp(mostTransforms / std::max(skeleton.size(), 1), 8, 240);
    const int count = std::min(wanted, clip.frameCount());
    std::vector<PoseSample> samples(count);
    for (int i = 0; i < count; ++i) {
        samples[i].frame = static_cast<int>(std::int64_t{i} * (clip.frameCount() - 1) / std::max(count - 1, 1));
        toWorld(skeleton, clip.frame(samples[i].frame), samples[i].world);
    }
    return samples;
}

float speedOfJoint(const Skeleton& skeleton, const Clip& clip, const PoseSample& sample, JointIndex joint) {
    const int step = static_cast<int>(std::clamp(0.04 / clip.frameTime(), 1.0, 1000.0));
    const int other = sample.frame + step < clip.frameCount() ? sample.frame + step : std::max(sample.frame - step, 0);
    const Vec3 moved = worldTransform(skeleton, clip.frame(other), joint).translation - sample.world.position(joint);
    return moved.norm() / static_cast<float>(step * clip.frameTime());
}

JointIndex commonAncestor(const Skeleton& skeleton, JointIndex a, JointIndex b) {
    // Parents come first, so the later of two joints is never above the other.
    while (a != b && a != noJoint && b != noJoint) {
        JointIndex& later = a > b ? a : b;
        later = skeleton.parent(later);
    }
    return a == b ? a : noJoint;
}

} // namespace understudy
