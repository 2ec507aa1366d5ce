#include "core/edit/body_placement.h"

#include "core/base/parallel.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"

namespace understudy::edits {

std::vector<JointActivity> activityOf(const Clip& clip) {
    std::vector<JointActivity> activity(clip.jointCount());
    for (int frame = 1; frame < clip.frameCount(); ++frame)
        for (JointIndex joint = 0; joint < clip.jointCount(); ++joint) {
            const Transform& first = clip.frame(0)[joint];
            const Transform& now = clip.frame(frame)[joint];
            activity[joint].turns |= (now.rotation.coeffs() - first.rotation.coeffs()).squaredNorm() > 1e-11F;
            activity[joint].moves |= (now.translation - first.translation).squaredNorm() > 1e-10F;
        }
    return activity;
}

void forFrames(FrameRange frames, const std::function<void(int)>& body) {
    parallelFor(std::max(frames.size(), 0), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            body(frames.begin + static_cast<int>(i));
    });
}

Vec3 onGround(const Vec3& point) {
    return {point.x(), 0, point.z()};
}

void slideUnderChildren(const Skeleton& skeleton, LocalPoseRef pose, JointIndex joint, const Transform& world) {
    const Transform change = world.inverse() * worldTransform(skeleton, pose, joint);
    for (const JointIndex child : skeleton.children(joint))
        pose[child] = change * pose[child];
    setWorld(skeleton, pose, joint, world);
}

BodyPlacement::BodyPlacement(const Take& take) : character_(take.character), activity_(activityOf(take.clip)) {
    const Skeleton& skeleton = character_.skeleton;
    if (character_.roles.has(Role::Hips))
        body_ = character_.roles[Role::Hips];
    else if (const auto travels = std::ranges::find_if(activity_, &JointActivity::moves); travels != activity_.end())
        body_ = static_cast<JointIndex>(travels - activity_.begin());

    activity_.resize(skeleton.size());
    fixed_.resize(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        if (skeleton.parent(joint) != noJoint && !fixed_[skeleton.parent(joint)])
            continue;
        fixed_[joint] = joint != body_ && activity_[joint].still() && skeleton.isAncestor(joint, body_);
        if (!fixed_[joint])
            carriers_.push_back(joint);
    }
}

Vec3 BodyPlacement::position(LocalPoseView pose) const {
    return worldTransform(character_.skeleton, pose, body_).translation;
}

float BodyPlacement::heading(LocalPoseView pose) const {
    const Quat world = worldTransform(character_.skeleton, pose, body_).rotation;
    return twistAngle(world * character_.reference.world.rotation(body_).conjugate(), Vec3::UnitY());
}

Transform BodyPlacement::stance(LocalPoseView pose) const {
    return {rotationAbout(Vec3::UnitY(), heading(pose)), onGround(position(pose))};
}

void BodyPlacement::move(LocalPoseRef pose, const Transform& motion) const {
    for (const JointIndex joint : carriers_)
        setWorld(character_.skeleton, pose, joint, motion * worldTransform(character_.skeleton, pose, joint));
}

void BodyPlacement::move(Clip& clip, const Transform& motion) const {
    forFrames({0, clip.frameCount()}, [&](int frame) { move(clip.frame(frame), motion); });
}

} // namespace understudy::edits
