#include "core/rig/rig.h"

#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "core/rig/pose_samples.h"
#include "core/rig/toes.h"

namespace understudy {
namespace {

// Of an adult 175 cm tall, in metres.
constexpr float anklesToShoulders = 1.34F;
constexpr float ankleToBall = 0.13F;
constexpr float wristToPalm = 0.06F;
constexpr float adultArm = 0.55F;
constexpr float adultLeg = 0.9F; ///< From the hip to the sole.

constexpr float plainBend = radians(10); ///< A joint that is straighter does not show which way it bends.

bool isAbove(const Skeleton& skeleton, JointIndex upper, JointIndex lower) {
    return upper != noJoint && lower != noJoint && upper != lower && skeleton.isAncestor(upper, lower);
}

std::array<Vec3, 2> pivotsOf(const Character& character, const LimbRoles& roles, JointIndex end, float scale) {
    const Vec3& last = character.reference.world.position(end);
    const bool whole = end == character.roles[roles.end];
    if (roles.isArm) {
        const float missingBones = end == character.roles[roles.upper] ? 1.0F : 0.5F;
        const Vec3 palm =
            last + Vec3::UnitX() * (sideSign(roles.side) * scale * (whole ? wristToPalm : adultArm * missingBones));
        return {palm, palm};
    }
    const Vec3 below(last.x(), 0, last.z());
    if (!whole)
        return {below, below};
    return {last, character.roles.has(roles.tip) ? character.referencePosition(roles.tip)
                                                 : Vec3(below + Vec3(0, 0, ankleToBall * scale))};
}

LimbChain humanoidLimb(const Character& character, const LimbRoles& roles, float scale) {
    LimbChain limb{{character.roles[roles.upper]}, !roles.isArm};
    for (const Role role : {roles.lower, roles.end})
        if (isAbove(character.skeleton, limb.end(), character.roles[role]))
            limb.joints.push_back(character.roles[role]);
    if (roles.isArm && isAbove(character.skeleton, character.roles[roles.base], limb.joints[0]))
        limb.clavicle = character.roles[roles.base];
    if (!roles.isArm && isAbove(character.skeleton, limb.end(), character.roles[roles.tip]))
        limb.toes = toeJoints(character, roles.side);
    limb.hinges.assign(limb.joints.size(), roles.isArm ? Vec3(0, -sideSign(roles.side), 0) : Vec3(1, 0, 0));
    limb.pivots = pivotsOf(character, roles, limb.end(), scale);
    Vec3 below = limb.pivots[0];
    for (auto joint = limb.joints.rbegin(); joint != limb.joints.rend(); ++joint) {
        limb.length += (below - character.reference.world.position(*joint)).norm();
        below = character.reference.world.position(*joint);
    }
    return limb;
}

/// A joint bends in the way that it is already bent. A straight one bends against its neighbour, as a leg zigzags;
/// where all are straight, an elbow points back and a knee forward.
std::vector<Vec3> hingesOf(const Leg& leg, const WorldPose& pose, bool isForeleg) {
    const std::size_t count = leg.joints.size();
    std::vector<Vec3> hinges(count, Vec3::Zero());
    const auto bone = [&](std::size_t i) -> Vec3 {
        return pose.position(leg.joints[i + 1]) - pose.position(leg.joints[i]);
    };
    for (std::size_t i = 1; i + 1 < count; ++i)
        if (angleBetween(bone(i - 1), bone(i)) > plainBend)
            hinges[i] = bone(i - 1).cross(bone(i)).normalized();
    if (count > 2 && hinges[1].isZero())
        hinges[1] = hinges[2].isZero() ? Vec3(isForeleg ? -1 : 1, 0, 0) : Vec3(-hinges[2]);
    for (std::size_t i = 2; i + 1 < count; ++i)
        if (hinges[i].isZero())
            hinges[i] = -hinges[i - 1];
    hinges.front() = hinges.back() = Vec3::UnitX();
    return hinges;
}

std::optional<Rig> rigOfCreature(const Character& character) {
    const std::optional<LeggedBody> body = leggedBodyOf(character);
    if (!body)
        return std::nullopt;
    Rig rig{body->root};
    if (const JointIndex middle = body->spine[body->spine.size() / 2]; middle != body->root)
        rig.spine = middle;
    if (!body->neck.empty()) {
        rig.neck = body->neck.front();
        rig.head = body->neck.back();
    }
    rig.hasPaws = true;
    rig.spineJoints = body->spine;
    rig.neckJoints = body->neck;
    rig.tail = body->tail;
    float length = 0;
    for (const Leg& leg : body->legs) {
        const bool isForeleg = body->legs.size() > 2 && rig.limbs.size() < 2;
        rig.limbs.push_back({leg.joints,
                             true,
                             leg.girdle,
                             leg.toes,
                             hingesOf(leg, character.reference.world, isForeleg),
                             {leg.sole - Vec3(0, 0, leg.soleLength / 2), leg.sole + Vec3(0, 0, leg.soleLength / 2)},
                             leg.length});
        length += leg.length / static_cast<float>(body->legs.size());
    }
    rig.scale = std::max(length / adultLeg, 1e-4F);
    return rig;
}

} // namespace

std::optional<Rig> rigOf(const Character& character) {
    const RoleMap& roles = character.roles;
    const Skeleton& skeleton = character.skeleton;
    if (!isHumanoid(roles))
        return rigOfCreature(character);
    Rig rig{roles[Role::Hips]};
    for (const LimbRoles& limb : limbRoles)
        rig.pelvis = commonAncestor(skeleton, rig.pelvis, roles[limb.upper]);
    if (rig.pelvis == noJoint)
        return std::nullopt;
    for (const Role role : {Role::Chest, Role::Spine})
        if (isAbove(skeleton, rig.pelvis, roles[role]) && !skeleton.isAncestor(roles[role], roles[Role::LeftUpperLeg]))
            rig.spine = roles[role];
    for (const Role role : {Role::Head, Role::Neck})
        if (isAbove(skeleton, rig.pelvis, roles[role]) && !skeleton.isAncestor(roles[role], roles[Role::LeftUpperArm]))
            rig.neck = roles[role];
    rig.head = rig.neck != noJoint && roles.has(Role::Head) ? roles[Role::Head] : rig.neck;

    for (const Role role : {Role::Spine, Role::Chest, Role::UpperChest, Role::Neck, Role::Head})
        if (roles.has(role))
            (role < Role::Neck ? rig.spineJoints : rig.neckJoints).push_back(roles[role]);

    const WorldPose& pose = character.reference.world;
    const float legs = hasBothSides(roles, Role::LeftFoot) ? legLength(pose, roles)
                                                           : middleOfSides(pose, roles, Role::LeftUpperLeg).y();
    rig.scale = std::max((legs + trunkLine(pose, roles).norm()) / anklesToShoulders, 1e-4F);
    for (const LimbRoles& limb : limbRoles)
        rig.limbs.push_back(humanoidLimb(character, limb, rig.scale));
    return rig;
}

} // namespace understudy
