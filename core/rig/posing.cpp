#include "core/rig/posing.h"

namespace understudy {

Posing::Posing(const Skeleton& skeleton, LocalPose local)
    : skeleton_(&skeleton), local_(std::move(local)), world_(toWorld(skeleton, local_)) {}

void Posing::setRotation(JointIndex joint, const Quat& rotationWorld) {
    local_[joint].rotation = (parentWorld(joint).rotation.conjugate() * rotationWorld).normalized();
    toWorld(*skeleton_, local_, world_);
}

void Posing::shift(JointIndex joint, const Vec3& offsetWorld) {
    local_[joint].translation += parentWorld(joint).rotation.conjugate() * offsetWorld;
    toWorld(*skeleton_, local_, world_);
}

Transform Posing::parentWorld(JointIndex joint) const {
    return worldTransform(*skeleton_, local_, skeleton_->parent(joint));
}

} // namespace understudy
