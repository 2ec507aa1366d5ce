#include "core/anim/wide_pose.h"

namespace understudy {

void toWorld(const Skeleton& skeleton, const Clip& clip, const Bundle& frames, WidePose& world) {
    world.joints.resize(skeleton.size());
    std::array<const Transform*, laneCount> poses;
    for (int lane = 0; lane < laneCount; ++lane)
        poses[lane] = clip.frame(frames[lane]).data();
    vectorised([&] {
        for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
            const auto local = WideTransform::load([&](int lane) -> const Transform& { return poses[lane][joint]; });
            if (const JointIndex parent = skeleton.parent(joint); parent == noJoint)
                world[joint] = local;
            else
                world[joint] = world[parent] * local;
        }
    });
}

WideTransform worldTransform(const Skeleton& skeleton, const Clip& clip, const Bundle& frames, JointIndex joint) {
    return vectorised([&] {
        WideTransform world(WideQuat::identity(), WideVec3::zero());
        for (JointIndex above = joint; above != noJoint; above = skeleton.parent(above))
            world = localTransform(clip, frames, above) * world;
        return world;
    });
}

} // namespace understudy
