#include "core/import/mapping/map_parts.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

// What the limbs that were found say of the body's build: which way it faces, and whether it is a human's.
namespace understudy {

FacingEvidence facingEvidence(const RigShape& rig, const RoleMap& roles) {
    FacingEvidence evidence;
    if (!hasBothSides(roles, Role::LeftUpperLeg) || !hasBothSides(roles, Role::LeftLowerLeg) ||
        !hasBothSides(roles, Role::LeftFoot))
        return evidence;
    const float share = 0.5F / static_cast<float>(rig.poses().size());
    for (const WorldPose& pose : rig.poses()) {
        const Vec3 left = rightToLeft(pose, roles, Role::LeftUpperLeg);
        for (const Side side : allOf<Side>()) {
            const LimbRoles& leg = limbRoles[legOf(side)];
            const JointIndex foot = roles[leg.end];
            const Vec3& knee = pose.position(roles[leg.lower]);
            const Vec3 thigh = directionOr(knee - pose.position(roles[leg.upper]), Vec3::Zero());
            const Vec3 shin = directionOr(pose.position(foot) - knee, Vec3::Zero());
            const Vec3 toe = rig.mainChild(foot) != noJoint
                                 ? pose.position(rig.mainChild(foot))
                                 : pose[foot] * rig.skeleton()[foot].endSite.value_or(Vec3::Zero());
            evidence.knees += share * thigh.cross(shin).dot(left);
            evidence.toes += share * directionOr(toe - pose.position(foot), Vec3::Zero()).cross(shin).dot(left);
        }
    }
    return evidence;
}

bool isQuadruped(const RigShape& rig, const RoleMap& roles) {
    for (const Role role : {Role::LeftUpperArm, Role::LeftHand, Role::LeftUpperLeg, Role::LeftFoot})
        if (!hasBothSides(roles, role))
            return false;
    const auto onAllFours = [&](const WorldPose& pose) {
        const Vec3 hips = middleOfSides(pose, roles, Role::LeftUpperLeg);
        const Vec3 shoulders = middleOfSides(pose, roles, Role::LeftUpperArm);
        const Vec3 legs = middleOfSides(pose, roles, Role::LeftFoot) - hips;
        const Vec3 arms = middleOfSides(pose, roles, Role::LeftHand) - shoulders;
        const float bend = degrees(angleBetween(shoulders - hips, legs));
        return bend > 45 && bend < 135 && angleBetween(arms, legs) < radians(60) && arms.norm() > 0.4F * legs.norm();
    };
    const auto share = static_cast<float>(std::ranges::count_if(rig.poses(), onAllFours));
    if (share < 0.7F * static_cast<float>(rig.poses().size()))
        return false;
    // People crawl too, but they are not built that way, and have no tail.
    const Skeleton& skeleton = rig.skeleton();
    const JointIndex pelvis = commonAncestor(skeleton, roles[Role::LeftUpperLeg], roles[Role::RightUpperLeg]);
    const auto isTail = [&](JointIndex joint) {
        const auto leadsTo = [&](const LimbRoles& limb) { return skeleton.isAncestor(joint, roles[limb.upper]); };
        return std::ranges::none_of(limbRoles, leadsTo) &&
               rig.reach(joint) > 0.3F * rig.reach(roles[Role::LeftUpperLeg]);
    };
    return onAllFours(toWorld(skeleton, restPose(skeleton))) ||
           (pelvis != noJoint && std::ranges::any_of(skeleton.children(pelvis), isTail));
}

bool hasOtherLimbs(const RigShape& rig, const RoleMap& roles) {
    const bool hasArms = roles.has(Role::LeftUpperArm) || roles.has(Role::RightUpperArm);
    if (hasArms || !hasBothSides(roles, Role::LeftUpperLeg))
        return false;
    return std::ranges::any_of(rig.pairs(), [&](const BranchPair& pair) {
        const auto holdsLeg = [&](JointIndex branch) {
            return rig.skeleton().isAncestor(branch, roles[Role::LeftUpperLeg]) ||
                   rig.skeleton().isAncestor(branch, roles[Role::RightUpperLeg]);
        };
        return !holdsLeg(pair.first) && !holdsLeg(pair.second) &&
               rig.reach(pair.first) > 0.6F * rig.reach(roles[Role::LeftUpperLeg]);
    });
}

} // namespace understudy
