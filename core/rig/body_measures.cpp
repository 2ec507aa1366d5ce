#include "core/rig/body_measures.h"

#include "core/math/rotation.h"
#include "core/rig/fingers.h"
#include "core/rig/joint_name.h"
#include "core/rig/pose_samples.h"

namespace understudy {
namespace {

constexpr float shortestTip = 5e-4F; ///< Metres. Exporters make up a tiny End Site where they have none.

std::optional<Vec3> directionOf(const Vec3& v) {
    return v.norm() > 1e-5F ? std::optional<Vec3>(v.normalized()) : std::nullopt;
}

std::vector<Vec3> knucklePositions(const WorldPose& pose, const RoleMap& roles, Side side) {
    std::vector<Vec3> knuckles;
    for (const Finger finger : allOf<Finger>())
        if (finger != Finger::Thumb && roles.has(fingerRole(side, finger, 0)))
            knuckles.push_back(pose.position(roles[fingerRole(side, finger, 0)]));
    return knuckles;
}

/// For part of a body: a leg's length, from the first of these that there is and an adult's proportions.
float legLengthOfPart(const WorldPose& pose, const RoleMap& roles) {
    constexpr float legOverArm = 1.56F;
    constexpr float legOverPalm = 9;
    const auto span = [&](Role from, Role to) {
        return roles.has(from) && roles.has(to) ? (pose.position(roles[from]) - pose.position(roles[to])).norm() : 0;
    };
    for (const Limb which : {Limb::LeftLeg, Limb::RightLeg, Limb::LeftArm, Limb::RightArm})
        if (const LimbRoles& limb = limbRoles[which]; roles.has(limb.upper) && span(limb.lower, limb.end) > 0)
            return (span(limb.upper, limb.lower) + span(limb.lower, limb.end)) * (limb.isArm ? legOverArm : 1);
    return legOverPalm *
           std::max(span(Role::LeftHand, Role::LeftMiddleProximal), span(Role::RightHand, Role::RightMiddleProximal));
}

} // namespace

bool hasBothSides(const RoleMap& roles, Role left) {
    return roles.has(left) && roles.has(mirrored(left));
}

Vec3 middleOfSides(const WorldPose& pose, const RoleMap& roles, Role left) {
    return (pose.position(roles[left]) + pose.position(roles[onSide(left, Side::Right)])) / 2;
}

Vec3 rightToLeft(const WorldPose& pose, const RoleMap& roles, Role left) {
    return directionOr(pose.position(roles[left]) - pose.position(roles[mirrored(left)]), Vec3::Zero());
}

bool isHumanoid(const RoleMap& roles) {
    return roles.has(Role::Hips) && hasBothSides(roles, Role::LeftUpperArm) && hasBothSides(roles, Role::LeftUpperLeg);
}

bool hasLimbs(const RoleMap& roles) {
    return std::ranges::any_of(
        limbRoles, [&](const LimbRoles& limb) { return roles.has(limb.upper) || (limb.isArm && roles.has(limb.end)); });
}

Vec3 trunkLine(const WorldPose& pose, const RoleMap& roles) {
    return middleOfSides(pose, roles, Role::LeftUpperArm) - middleOfSides(pose, roles, Role::LeftUpperLeg);
}

Vec3 bodyLine(const WorldPose& pose, const RoleMap& roles) {
    const Role lowest = hasBothSides(roles, Role::LeftFoot) ? Role::LeftFoot : Role::LeftUpperLeg;
    return middleOfSides(pose, roles, Role::LeftUpperArm) - middleOfSides(pose, roles, lowest);
}

JointIndex bodyRoot(const Skeleton& skeleton, const RoleMap& roles) {
    JointIndex root = commonAncestor(skeleton, roles[Role::Hips], carrierOf(skeleton, roles, Role::LeftUpperLeg));
    if (root == noJoint)
        return roles[Role::Hips];
    for (const Role role : {Role::Spine, Role::Chest, Role::UpperChest, Role::Neck, Role::Head})
        if (skeleton.isAncestor(roles[role], root))
            root = roles[role];
    return root;
}

JointIndex carrierOf(const Skeleton& skeleton, const RoleMap& roles, Role leftUpper) {
    const JointIndex carrier = commonAncestor(skeleton, roles[leftUpper], roles[mirrored(leftUpper)]);
    return carrier == noJoint ? roles[Role::Hips] : carrier;
}

Quat headingOf(const WorldPose& pose, const RoleMap& roles) {
    const Vec3 left = rightToLeft(pose, roles, Role::LeftUpperLeg);
    return rotationAbout(Vec3::UnitY(), std::atan2(-left.z(), left.x()));
}

std::vector<bool> deformingJoints(const Skeleton& skeleton, const SkinnedMesh* mesh) {
    constexpr int jointsOfABody = 12; // A mesh on fewer, such as a hat, says nothing of the others.
    std::vector<bool> deforming(skeleton.size());
    for (const MeshPart& part : mesh != nullptr ? std::span(mesh->parts) : std::span<const MeshPart>())
        for (const VertexWeights& vertex : part.weights)
            for (std::size_t slot = 0; slot < vertex.joints.size(); ++slot)
                if (vertex.weights[slot] > 0)
                    deforming[vertex.joints[slot]] = true;
    if (std::count(deforming.begin(), deforming.end(), true) >= jointsOfABody)
        return deforming;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        deforming[joint] = nameFamily(skeleton[joint].name).starts_with("def");
    return std::count(deforming.begin(), deforming.end(), true) >= jointsOfABody ? deforming : std::vector<bool>();
}

float legLength(const WorldPose& pose, const RoleMap& roles) {
    if (!hasBothSides(roles, Role::LeftUpperLeg) || !hasBothSides(roles, Role::LeftFoot))
        return 0;
    float sum = 0;
    for (const Side side : allOf<Side>()) {
        const LimbRoles& leg = limbRoles[legOf(side)];
        const Vec3& knee = pose.position(roles[roles.has(leg.lower) ? leg.lower : leg.upper]);
        sum += (knee - pose.position(roles[leg.upper])).norm() + (pose.position(roles[leg.end]) - knee).norm();
    }
    return sum / 2;
}

float bodySize(const Skeleton& skeleton, const RoleMap& roles, const WorldPose& pose) {
    if (const float leg = legLength(pose, roles); leg > 0)
        return leg;
    if (const float leg = isHumanoid(roles) ? 0 : legLengthOfPart(pose, roles); leg > 0)
        return leg;
    Eigen::AlignedBox3f box;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        box.extend(pose.position(joint));
        box.extend(pose[joint] * skeleton[joint].endSite.value_or(Vec3::Zero()));
    }
    return box.isEmpty() ? 0 : box.sizes().maxCoeff() / 2;
}

std::optional<Vec3> boneDirection(const WorldPose& pose, const RoleMap& roles, Role from, Role to) {
    if (!roles.has(from) || !roles.has(to))
        return std::nullopt;
    return directionOf(pose.position(roles[to]) - pose.position(roles[from]));
}

std::optional<Vec3> knuckleLine(const WorldPose& pose, const RoleMap& roles, Side side) {
    const std::vector<Vec3> knuckles = knucklePositions(pose, roles, side);
    return knuckles.size() < 2 ? std::nullopt : directionOf(knuckles.front() - knuckles.back());
}

std::optional<Vec3> handDirection(const WorldPose& pose, const RoleMap& roles, Side side) {
    const LimbRoles& arm = limbRoles[armOf(side)];
    const std::vector<Vec3> knuckles = knucklePositions(pose, roles, side);
    if (roles.has(arm.tip) || !roles.has(arm.end))
        return boneDirection(pose, roles, arm.end, arm.tip);
    Vec3 sum = Vec3::Zero();
    for (const Vec3& knuckle : knuckles)
        sum += knuckle - pose.position(roles[arm.end]);
    return directionOf(sum);
}

std::optional<Vec3> tipDirection(const Skeleton& skeleton, const WorldPose& pose, JointIndex joint,
                                 JointIndex exceptChild) {
    Vec3 sum = pose.rotation(joint) * skeleton[joint].endSite.value_or(Vec3::Zero());
    for (const JointIndex child : skeleton.children(joint))
        if (const JointName name = parseJointName(skeleton[child].name);
            child != exceptChild && !name.attachment && !name.ik)
            sum += pose.position(child) - pose.position(joint);
    return sum.norm() > shortestTip ? directionOf(sum) : std::nullopt;
}

std::optional<Vec3> footDirection(const Skeleton& skeleton, const WorldPose& pose, const RoleMap& roles, Side side) {
    const LimbRoles& leg = limbRoles[legOf(side)];
    if (!roles.has(leg.end))
        return std::nullopt;
    if (roles.has(leg.tip))
        return boneDirection(pose, roles, leg.end, leg.tip);
    // Any child that could be toes has that role, so the others are markers and say nothing.
    const std::optional<Vec3>& tip = skeleton[roles[leg.end]].endSite;
    return tip && tip->norm() > shortestTip ? directionOf(pose.rotation(roles[leg.end]) * *tip) : std::nullopt;
}

Vec3 snappedToAxis(const Vec3& direction, const Quat& frame, float withinRadians) {
    const Vec3 local = frame.conjugate() * direction;
    int axis = 0;
    local.cwiseAbs().maxCoeff(&axis);
    const Vec3 nearest = frame * (Vec3::Unit(axis) * (local[axis] < 0 ? -1.0F : 1.0F));
    return angleBetween(nearest, direction) <= withinRadians ? nearest : direction;
}

} // namespace understudy
