#include "core/import/mapping/map_parts.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

// What the limbs that were found say of which way the body faces.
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

} // namespace understudy
