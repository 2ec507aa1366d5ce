#include "core/rig/posing.h"

namespace understudy {

void setWorld(const Skeleton& skeleton, LocalPoseRef pose, JointIndex joint, const Transform& world) {
    pose[joint] = worldTransform(skeleton, pose, skeleton.parent(joint)).inverse() * world;
    pose[joint].rotation.normalize();
}

void setWorldRotation(const Skeleton& skeleton, LocalPoseRef pose, JointIndex joint, const Quat& rotationWorld) {
    const Quat parent = worldTransform(skeleton, pose, skeleton.parent(joint)).rotation;
    pose[joint].rotation = (parent.conjugate() * rotationWorld).normalized();
}

void shiftInWorld(const Skeleton& skeleton, LocalPoseRef pose, JointIndex joint, const Vec3& offsetWorld) {
    const Quat parent = worldTransform(skeleton, pose, skeleton.parent(joint)).rotation;
    pose[joint].translation += parent.conjugate() * offsetWorld;
}

Posing::Posing(const Skeleton& skeleton, LocalPose local)
    : skeleton_(&skeleton), local_(std::move(local)), world_(toWorld(skeleton, local_)) {}

void Posing::setRotation(JointIndex joint, const Quat& rotationWorld) {
    setWorldRotation(*skeleton_, local_, joint, rotationWorld);
    toWorld(*skeleton_, local_, world_);
}

void Posing::shift(JointIndex joint, const Vec3& offsetWorld) {
    shiftInWorld(*skeleton_, local_, joint, offsetWorld);
    toWorld(*skeleton_, local_, world_);
}

} // namespace understudy
