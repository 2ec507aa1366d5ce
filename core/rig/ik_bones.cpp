#include "core/rig/ik_bones.h"

#include "core/base/parallel.h"
#include "core/rig/body_measures.h"
#include "core/rig/joint_name.h"

namespace understudy {
namespace {

constexpr float onTheJoint = 0.02F; ///< Leg lengths.

struct IkBone {
    JointIndex joint = noJoint;
    JointIndex leader = noJoint;
    Transform offsetLocal; ///< In the leader's space.
};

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

/// By where the bone rests if that is on a hand or foot, and else by its name.
JointIndex leaderOf(const Character& character, const WorldPose& rest, float size, JointIndex joint) {
    const JointName name = parseJointName(character.skeleton[joint].name);
    if (!name.ik)
        return noJoint;
    for (const LimbRoles& limb : limbRoles)
        if (const JointIndex end = character.roles[limb.end];
            end != noJoint && (rest.position(end) - rest.position(joint)).norm() < onTheJoint * size)
            return end;
    const std::optional<Role> left = leftRoleOfPart(name.part);
    return left && name.side ? character.roles[onSide(*left, *name.side)] : noJoint;
}

std::vector<IkBone> findIkBones(const Character& character) {
    const Skeleton& skeleton = character.skeleton;
    const WorldPose rest = toWorld(skeleton, restPose(skeleton));
    const float size = bodySize(skeleton, character.roles, character.reference.world);
    std::vector<IkBone> bones;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const JointIndex leader = leaderOf(character, rest, size, joint);
        const auto isCarried = [&](const RoleBinding& role) { return skeleton.isAncestor(joint, role.joint); };
        if (leader == noJoint || skeleton.isAncestor(leader, joint) ||
            std::ranges::any_of(character.roles.bindings, isCarried))
            continue;
        Transform offsetLocal = rest[leader].inverse() * rest[joint];
        // A rest pose that is no body's says nothing of where the bone belongs.
        if (!character.reference.fromRest)
            offsetLocal.translation.setZero();
        bones.push_back({joint, leader, offsetLocal});
    }
    return bones;
}

} // namespace

void moveIkBones(const Character& character, Clip& clip) {
    const std::vector<IkBone> bones = findIkBones(character);
    const Skeleton& skeleton = character.skeleton;
    parallelFor(bones.empty() ? 0 : clip.frameCount(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t frame = begin; frame < end; ++frame) {
            const LocalPoseRef pose = clip.frame(frame);
            for (const IkBone& bone : bones) {
                pose[bone.joint] = worldTransform(skeleton, pose, skeleton.parent(bone.joint)).inverse() *
                                   worldTransform(skeleton, pose, bone.leader) * bone.offsetLocal;
                pose[bone.joint].rotation.normalize();
            }
        }
    });
}

} // namespace understudy
