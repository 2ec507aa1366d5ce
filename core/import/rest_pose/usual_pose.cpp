#include "core/import/rest_pose/usual_pose.h"

#include "core/math/rotation.h"

namespace understudy {
namespace {

constexpr float crouching = 0.85F;   ///< Of the body's usual height. A pose that is lower sits or lies.
constexpr float bearingShare = 0.4F; ///< A paw bears weight in at least this share of any gait's frames.

Vec3 centroidOf(const WorldPose& pose) {
    return meanVectorOver(pose.joints, &Transform::translation);
}

/// The turn about Y, and the move along the floor, that lay one pose's joints nearest to another's.
Transform levelAlignment(const WorldPose& from, const WorldPose& to) {
    const Vec3 fromCentre = across(centroidOf(from), Vec3::UnitY());
    const Vec3 toCentre = across(centroidOf(to), Vec3::UnitY());
    float sine = 0;
    float cosine = 0;
    for (std::size_t joint = 0; joint < from.joints.size(); ++joint) {
        const Vec3 a = across(from.joints[joint].translation - fromCentre, Vec3::UnitY());
        const Vec3 b = across(to.joints[joint].translation - toCentre, Vec3::UnitY());
        sine += a.cross(b).y();
        cosine += a.dot(b);
    }
    const Quat turn = rotationAbout(Vec3::UnitY(), std::atan2(sine, cosine));
    return {turn, toCentre - turn * fromCentre};
}

std::vector<WorldPose> uprightPoses(const std::vector<PoseSample>& samples) {
    std::vector<float> heights;
    for (const PoseSample& sample : samples) {
        const auto height = [](const Transform& joint) { return joint.translation.y(); };
        heights.push_back(centroidOf(sample.world).y() - height(std::ranges::min(sample.world.joints, {}, height)));
    }
    const float least = crouching * quantile(heights, 0.6F);
    std::vector<WorldPose> poses;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (heights[i] < least)
            continue;
        WorldPose& pose = poses.emplace_back(samples[i].world);
        const Transform alignment = levelAlignment(pose, poses.front());
        for (Transform& joint : pose.joints)
            joint = alignment * joint;
    }
    return poses;
}

/// The joint's rotation in the world, and its place on its parent.
Transform meanOfJoint(const Skeleton& skeleton, const std::vector<WorldPose>& poses, JointIndex joint) {
    Eigen::Vector4f turns = Eigen::Vector4f::Zero();
    Vec3 places = Vec3::Zero();
    const JointIndex parent = skeleton.parent(joint);
    for (const WorldPose& pose : poses) {
        const Eigen::Vector4f turn = pose.rotation(joint).coeffs();
        turns += turn * std::copysign(1.0F, turns.dot(turn));
        places += parent == noJoint ? pose.position(joint) : pose[parent].inverse() * pose.position(joint);
    }
    return {Quat(turns.normalized()), places / static_cast<float>(poses.size())};
}

std::vector<WorldPose> posesOnPaw(std::vector<WorldPose> poses, JointIndex paw) {
    const float highest = quantile(poses, bearingShare, [&](const WorldPose& pose) { return pose.position(paw).y(); });
    std::erase_if(poses, [&](const WorldPose& pose) { return pose.position(paw).y() > highest; });
    return poses;
}

} // namespace

LocalPose usualPose(const Skeleton& skeleton, const std::vector<PoseSample>& samples, const std::vector<Leg>& legs) {
    assert(!samples.empty());
    const std::vector<WorldPose> poses = uprightPoses(samples);
    LocalPose means(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        means[joint] = meanOfJoint(skeleton, poses, joint);
    for (const Leg& leg : legs) {
        const std::vector<WorldPose> bearing = posesOnPaw(poses, leg.paw());
        for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
            if (skeleton.isAncestor(leg.hip(), joint) || skeleton.isAncestor(leg.paw(), joint))
                means[joint] = meanOfJoint(skeleton, bearing, joint);
    }
    LocalPose local = means;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (const JointIndex parent = skeleton.parent(joint); parent != noJoint)
            local[joint].rotation = (means[parent].rotation.conjugate() * means[joint].rotation).normalized();
    return local;
}

} // namespace understudy
