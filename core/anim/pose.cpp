#include "core/anim/pose.h"

namespace understudy {

LocalPose restPose(const Skeleton& skeleton) {
    LocalPose pose;
    pose.reserve(skeleton.size());
    for (const Joint& joint : skeleton.joints())
        pose.push_back(joint.rest);
    return pose;
}

[[gnu::flatten]] void toWorld(const Skeleton& skeleton, LocalPoseView local, WorldPose& world) {
    world.joints.resize(skeleton.size());
    for (JointIndex j = 0; j < skeleton.size(); ++j) {
        const JointIndex parent = skeleton.parent(j);
        world[j] = parent == noJoint ? local[j] : world[parent] * local[j];
    }
}

WorldPose toWorld(const Skeleton& skeleton, LocalPoseView local) {
    WorldPose world;
    toWorld(skeleton, local, world);
    return world;
}

[[gnu::flatten]] void toLocal(const Skeleton& skeleton, const WorldPose& world, LocalPoseRef local) {
    for (JointIndex j = 0; j < skeleton.size(); ++j) {
        const JointIndex parent = skeleton.parent(j);
        local[j] = parent == noJoint ? world[j] : world[parent].inverse() * world[j];
        local[j].rotation.normalize();
    }
}

[[gnu::flatten]] Transform worldTransform(const Skeleton& skeleton, LocalPoseView local, JointIndex joint) {
    Transform world;
    for (; joint != noJoint; joint = skeleton.parent(joint))
        world = local[joint] * world;
    return world;
}

} // namespace understudy
