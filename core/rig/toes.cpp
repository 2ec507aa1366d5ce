#include "core/rig/toes.h"

#include "core/rig/joint_name.h"

namespace understudy {

std::vector<JointIndex> toeJoints(const Character& character, Side side) {
    const LimbRoles& leg = limbRoles[legOf(side)];
    if (!character.roles.has(leg.tip) || !character.roles.has(leg.end))
        return {};
    const Skeleton& skeleton = character.skeleton;
    const JointIndex foot = character.roles[leg.end];
    const JointIndex named = character.roles[leg.tip];
    const auto ahead = [&](JointIndex joint) {
        return character.reference.world.position(joint).z() - character.reference.world.position(foot).z();
    };
    const auto isForward = [&](JointIndex joint) { return ahead(joint) > 0.7F * ahead(named); };
    std::vector<JointIndex> joints{named};
    for (JointIndex joint = foot + 1; joint < skeleton.size(); ++joint)
        if (skeleton.isAncestor(foot, joint) && !skeleton.isAncestor(joint, named) && isForward(joint) &&
            !isForward(skeleton.parent(joint)) && !parseJointName(skeleton[joint].name).helper)
            joints.push_back(joint);
    return joints;
}

} // namespace understudy
