#include "core/import/rest_pose/pose_in_file.h"

#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

/// A take's zero pose is often no human pose. True when it stands on its legs with both arms alike, whichever side is
/// which.
bool restIsNatural(const Take& take) {
    const Character& character = take.character;
    const RoleMap& roles = character.roles;
    if (take.clip.empty() || character.mesh || character.reference.fromRest)
        return true;
    if (!isHumanoid(roles) || !hasBothSides(roles, Role::LeftFoot) || !hasBothSides(roles, Role::LeftHand))
        return false;
    const WorldPose rest = toWorld(character.skeleton, restPose(character.skeleton));
    const auto middle = [&](Role left) { return middleOfSides(rest, roles, left); };
    const Vec3 trunk = trunkLine(rest, roles);
    const Vec3 legs = middle(Role::LeftUpperLeg) - middle(Role::LeftFoot);
    const Vec3 lopsided = across(middle(Role::LeftHand) - middle(Role::LeftUpperArm), Vec3::UnitY());
    return trunk.normalized().y() > 0.9F && legs.normalized().y() > 0.9F && lopsided.norm() < 0.4F * trunk.norm();
}

WorldPose poseInFile(const Take& take) {
    const Skeleton& skeleton = take.character.skeleton;
    return restIsNatural(take) ? toWorld(skeleton, restPose(skeleton)) : toWorld(skeleton, take.clip.frame(0));
}

/// Toward the body's left, from the way that its toes point, whichever leg is called which.
std::optional<Vec3> leftByToes(const WorldPose& pose, const RoleMap& roles) {
    Vec3 sum = Vec3::Zero();
    for (const Side side : allOf<Side>()) {
        const LimbRoles& leg = limbRoles[legOf(side)];
        const std::optional<Vec3> up = boneDirection(pose, roles, leg.end, leg.lower);
        const std::optional<Vec3> forward = boneDirection(pose, roles, leg.end, leg.tip);
        if (up && forward)
            sum += up->cross(*forward);
    }
    return sum.norm() > 1 ? std::optional<Vec3>(sum.normalized()) : std::nullopt;
}

/// The most that any limb's joint turns from one frame to the next, in radians.
float greatestLimbTurn(const Take& take, int frame) {
    float greatest = 0;
    for (const LimbRoles& limb : limbRoles)
        for (const Role role : {limb.upper, limb.lower})
            if (const JointIndex joint = take.character.roles[role]; joint != noJoint)
                greatest = std::max(greatest, angleBetween(take.clip.frame(frame)[joint].rotation,
                                                           take.clip.frame(frame + 1)[joint].rotation));
    return greatest;
}

} // namespace

WorldPose poseWithoutMap(const Take& take) {
    WorldPose pose = poseInFile(take);
    const Vec3 left = leftByToes(pose, take.character.roles).value_or(Vec3::UnitX());
    const Transform turn{rotationAbout(Vec3::UnitY(), std::atan2(left.z(), left.x()))};
    for (Transform& joint : pose.joints)
        joint = turn * joint;
    return pose;
}

std::vector<Role> crossedPairs(const Take& take, const RoleMap& roles) {
    constexpr float opposed = -0.5F; // The cosine of 120 degrees.
    if (!isHumanoid(roles))
        return {};
    const WorldPose pose = poseInFile(take);
    const Vec3 arms = rightToLeft(pose, roles, Role::LeftUpperArm);
    const Vec3 legs = rightToLeft(pose, roles, Role::LeftUpperLeg);
    const bool legsCrossed = legs.dot(leftByToes(pose, roles).value_or(legs)) < opposed;
    if (arms.dot(legs) < opposed)
        return {legsCrossed ? Role::LeftUpperLeg : Role::LeftUpperArm};
    // The toes of one captured frame are too weak a reason to doubt a map whose arms and legs agree.
    if (legsCrossed && restIsNatural(take))
        return {Role::LeftUpperLeg, Role::LeftUpperArm};
    return {};
}

bool startsWithTPose(const Take& take) {
    constexpr float leastJump = radians(20);
    constexpr float leastJumpInSteps = 4;
    constexpr float tolerance = 25; // Degrees. A performer's T-pose is rougher than a rig's.
    if (take.clip.frameCount() < 3 || !isHumanoid(take.character.roles) ||
        greatestLimbTurn(take, 0) < std::max(leastJump, leastJumpInSteps * greatestLimbTurn(take, 1)))
        return false;
    const WorldPose first = toWorld(take.character.skeleton, take.clip.frame(0));
    return std::ranges::none_of(checkPose(take.character, first), [](const PoseCheck& check) {
        return (check.rule == PoseRule::ArmsLevel || check.rule == PoseRule::ArmsStraight) && check.error > tolerance;
    });
}

} // namespace understudy
