#include "core/rig/posing.h"

namespace understudy {

Posing::Posing(const Skeleton& skeleton, LocalPose local, std::vector<LooseEnd> loose)
    : skeleton_(&skeleton), local_(std::move(local)), world_(toWorld(skeleton, local_)), loose_(std::move(loose)) {}

void Posing::setRotation(JointIndex joint, const Quat& rotationWorld) {
    local_[joint].rotation = (parentWorld(joint).rotation.conjugate() * rotationWorld).normalized();
    updateAfterEditOf(joint);
}

void Posing::shift(JointIndex joint, const Vec3& offsetWorld) {
    local_[joint].translation += parentWorld(joint).rotation.conjugate() * offsetWorld;
    updateAfterEditOf(joint);
}

Transform Posing::parentWorld(JointIndex joint) const {
    return worldTransform(*skeleton_, local_, skeleton_->parent(joint));
}

void Posing::updateAfterEditOf(JointIndex joint) {
    for (const auto& [end, lower] : loose_)
        if (skeleton_->isAncestor(joint, lower))
            local_[end] = parentWorld(end).inverse() * worldTransform(*skeleton_, local_, lower) *
                          world_[lower].inverse() * world_[end];
    toWorld(*skeleton_, local_, world_);
}

} // namespace understudy
