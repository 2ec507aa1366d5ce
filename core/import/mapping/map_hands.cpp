#include "core/import/mapping/map_parts.h"
#include "core/rig/body_measures.h"
#include "core/rig/fingers.h"

#include <set>

namespace understudy {
namespace {

/// Where the named fingers of one side, or of no side, meet; noJoint unless there are several, of one hand.
JointIndex meetingOfFingers(const RigShape& rig, std::optional<Side> side) {
    std::set<NamedPart> fingers;
    std::set<std::string> names;
    JointIndex meeting = noJoint;
    for (JointIndex joint = 0; joint < rig.skeleton().size(); ++joint) {
        const JointName& name = rig.name(joint);
        if (!name.isFinger() || name.side != side || name.trust() < 1 || !rig.usable(joint))
            continue;
        if (!names.insert(rig.skeleton()[joint].name).second)
            return noJoint;
        meeting = fingers.empty() ? joint : commonAncestor(rig.skeleton(), meeting, joint);
        fingers.insert(name.part);
    }
    return fingers.size() > 1 ? meeting : noJoint;
}

JointIndex namedHand(const RigShape& rig, Side side) {
    for (JointIndex joint = 0; joint < rig.skeleton().size(); ++joint)
        if (const JointName& name = rig.name(joint); (name.part == NamedPart::Hand || name.part == NamedPart::Wrist) &&
                                                     name.side == side && name.trust() == 1 &&
                                                     rig.below(joint).size() > 2)
            return joint;
    return noJoint;
}

/// Fingers curl, and the thumb hangs, on the side of the palm.
Side sideByCurl(const RigShape& rig, JointIndex hand) {
    RoleMap asLeft;
    asLeft.set(Role::LeftHand, hand);
    mapFingers(rig, Side::Left, asLeft);
    float towardLeftPalm = 0;
    for (const WorldPose& pose : rig.poses()) {
        const Vec3 along = handDirection(pose, asLeft, Side::Left).value_or(Vec3::Zero());
        const Vec3 palm = along.cross(knuckleLine(pose, asLeft, Side::Left).value_or(Vec3::Zero()));
        for (const Finger finger : allOf<Finger>())
            if (const JointIndex last = asLeft[fingerRole(Side::Left, finger, jointsPerFinger - 1)]; last != noJoint)
                towardLeftPalm += (pose.position(last) - pose.position(hand)).dot(palm);
    }
    return towardLeftPalm < 0 ? Side::Right : Side::Left;
}

void assignHand(const RigShape& rig, JointIndex hand, Side side, float confidence, RoleMap& roles) {
    const LimbRoles& arm = limbRoles[armOf(side)];
    setIfFree(roles, arm.end, hand, confidence);
    for (JointIndex joint = rig.skeleton().parent(hand); joint != noJoint; joint = rig.skeleton().parent(joint))
        if (rig.name(joint).part == NamedPart::Forearm && rig.name(joint).trust() == 1)
            setIfFree(roles, arm.lower, joint, confidence);
}

} // namespace

void mapLoneHands(const RigShape& rig, RoleMap& roles) {
    for (const Side side : allOf<Side>()) {
        const JointIndex named = namedHand(rig, side);
        if (const JointIndex hand = named != noJoint ? named : meetingOfFingers(rig, side); hand != noJoint)
            assignHand(rig, hand, side, 0.9F, roles);
    }
    if (roles.has(Role::LeftHand) || roles.has(Role::RightHand))
        return;
    if (const JointIndex hand = meetingOfFingers(rig, std::nullopt); hand != noJoint)
        assignHand(rig, hand, sideByCurl(rig, hand), 0.4F, roles);
}

} // namespace understudy
