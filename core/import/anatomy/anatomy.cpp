#include "core/import/anatomy/anatomy.h"

#include "core/import/anatomy/joint_tree.h"
#include "core/import/rest_pose/checks.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"

namespace understudy {
namespace {

/// Joints are compared in pairs, which is too slow beyond this. The largest face rigs have half as many.
constexpr int mostJointsToRehang = 2048;

std::optional<Role> leftRoleOfPart(NamedPart part) {
    switch (part) {
    case NamedPart::Hand:
    case NamedPart::Wrist:
    case NamedPart::Arm:
        return Role::LeftHand;
    case NamedPart::Foot:
    case NamedPart::Ankle:
    case NamedPart::Leg:
    case NamedPart::Thigh: // MikuMikuDance's word for a leg is also that for its thigh.
    case NamedPart::Toe:
        return Role::LeftFoot;
    case NamedPart::Forearm:
        return Role::LeftLowerArm;
    case NamedPart::Shin:
        return Role::LeftLowerLeg;
    default:
        return std::nullopt;
    }
}

/// By where the bone is if that is on a hand or foot, and else by its name.
JointIndex leaderOfIkBone(const JointTree& tree, const RoleMap& roles, JointIndex joint) {
    constexpr float onTheJoint = 0.01F; // Of the body's size.
    for (const LimbRoles& limb : limbRoles)
        if (roles.has(limb.end) && tree.distance(roles[limb.end], joint) < onTheJoint * tree.size())
            return roles[limb.end];
    const JointName& name = tree[joint].name;
    const std::optional<Role> left = leftRoleOfPart(name.part);
    return left && name.side ? roles[onSide(*left, *name.side)] : noJoint;
}

} // namespace

Parents parentsByEvidence(const Asset& asset) {
    if (asset.skeleton.size() > mostJointsToRehang)
        return parentsOf(asset.skeleton);
    JointTree tree(asset.skeleton, asset.clip, asset.mesh.get());
    if (tree.size() > 0) {
        hangCopies(tree);
        if (!asset.roles) // A file that states its roles has them in order.
            hangByNames(tree);
        hangStrays(tree, topOfSkin(tree), Strays::Unnamed);
    }
    return tree.parents();
}

Parents parentsByRoles(const Asset& asset, const RoleMap& roles) {
    const Skeleton& skeleton = asset.skeleton;
    if (skeleton.size() > mostJointsToRehang || !hasLimbs(roles))
        return parentsOf(skeleton);
    JointTree tree(skeleton, asset.clip, asset.mesh.get());
    const auto isAbove = [&](JointIndex joint) {
        return [&tree, joint](const RoleBinding& role) { return tree.isAncestor(role.joint, tree.parent(joint)); };
    };
    const auto isBelow = [&](JointIndex joint) {
        return [&tree, joint](const RoleBinding& role) { return tree.isAncestor(joint, role.joint); };
    };
    // A joint that hangs from another part of the body was mapped wrongly, which the checks are to show.
    for (const MappingProblem& problem : checkMapping(skeleton, roles))
        if (problem.fault == MappingFault::WronglyParented && problem.other &&
            std::ranges::none_of(roles.bindings, isAbove(roles[problem.role])))
            tree.hang(roles[problem.role], roles[*problem.other]);
    if (isHumanoid(roles)) {
        JointIndex top = roles[Role::Hips];
        for (const RoleBinding& role : roles.bindings)
            if (role.joint != noJoint)
                top = tree.commonAncestor(top, role.joint);
        hangStrays(tree, top, Strays::All);
    }
    for (JointIndex joint = 0; joint < tree.count(); ++joint)
        if (const JointIndex leader = tree[joint].name.ik ? leaderOfIkBone(tree, roles, joint) : noJoint;
            leader != noJoint && !tree.isAncestor(leader, joint) &&
            std::ranges::none_of(roles.bindings, isBelow(joint)))
            tree.hang(joint, leader);
    return tree.parents();
}

Parents parentsByLegs(const Character& character) {
    JointTree tree(character.skeleton, {}, nullptr);
    for (const Chain* leg : legChains(character.chains))
        for (std::size_t i = 1; i < leg->joints.size(); ++i)
            if (!tree.isAncestor(leg->joints[i - 1], leg->joints[i]))
                tree.hang(leg->joints[i], leg->joints[i - 1]);
    return tree.parents();
}

} // namespace understudy
