#include "core/edit/reacher.h"

#include "core/edit/edits.h"
#include "core/ik/two_bone.h"
#include "core/rig/posing.h"

namespace understudy::edits {
namespace {

/// In reference space: elbows bend forward, and knees back.
Vec3 hingeOf(const LimbRoles& limb) {
    return limb.isArm ? Vec3(0, -sideSign(limb.side), 0) : Vec3::UnitX();
}

JointLimit anatomicalLimit(const Character& character, JointIndex joint) {
    JointLimit limit{character.reference.local[joint].rotation};
    for (const LimbRoles& limb : limbRoles) {
        if (joint == character.roles[limb.lower] && limbEndingAt(character, character.roles[limb.end])) {
            const Quat parent = character.reference.world.rotation(character.skeleton.parent(joint));
            return {limit.centre, parent.conjugate() * hingeOf(limb), 0, TwoBoneLimits{}.maxBend};
        }
        if (limb.isArm && joint == character.roles[limb.base])
            limit.most = radians(40);
    }
    for (const Role role : {Role::Spine, Role::Chest, Role::UpperChest, Role::Neck})
        if (joint == character.roles[role])
            limit.most = radians(60);
    return limit;
}

} // namespace

std::optional<Limb> limbEndingAt(const Character& character, JointIndex joint) {
    const RoleMap& roles = character.roles;
    for (const Limb limb : allOf<Limb>()) {
        const JointIndex upper = roles[limbRoles[limb].upper];
        const JointIndex lower = roles[limbRoles[limb].lower];
        if (joint != noJoint && roles[limbRoles[limb].end] == joint && upper != noJoint && upper < lower &&
            character.skeleton.isAncestor(upper, lower) && character.skeleton.isAncestor(lower, joint))
            return limb;
    }
    return std::nullopt;
}

Reacher::Reacher(const Character& character, JointIndex joint) : Reacher(character, joint, DragJoint{}.depth, {}) {
    limb_ = limbEndingAt(character, joint);
}

Reacher::Reacher(const Character& character, JointIndex joint, int depth, const ChainSettings& settings)
    : character_(character), joint_(joint), settings_(settings) {
    const Skeleton& skeleton = character.skeleton;
    const JointIndex hips = character.roles[Role::Hips];
    if (hips != noJoint && skeleton.isAncestor(joint, hips))
        return;
    // The hips carry the whole body, so they turn only for a joint that nothing else can move.
    for (JointIndex up = skeleton.parent(joint); up != noJoint && std::ssize(links_) < depth;
         up = skeleton.parent(up)) {
        if (up != hips || links_.empty())
            links_.push_back({up, anatomicalLimit(character, up)});
        if (up == hips)
            break;
    }
}

float Reacher::reach(LocalPoseRef pose, const Transform& goalWorld) const {
    if (limb_)
        reachWithLimb(pose, *limb_, goalWorld);
    else if (links_.empty())
        moveOverFeet(pose, goalWorld.translation);
    else
        solveChain(character_.skeleton, pose, links_, joint_, goalWorld.translation, settings_);
    return (worldTransform(character_.skeleton, pose, joint_).translation - goalWorld.translation).norm();
}

void Reacher::reachWithLimb(LocalPoseRef pose, Limb limb, const Transform& goalWorld) const {
    const Skeleton& skeleton = character_.skeleton;
    const JointIndex upper = character_.roles[limbRoles[limb].upper];
    const JointIndex lower = character_.roles[limbRoles[limb].lower];
    const JointIndex end = character_.roles[limbRoles[limb].end];
    const Transform upperWorld = worldTransform(skeleton, pose, upper);
    const Transform lowerWorld = worldTransform(skeleton, pose, lower);
    const LimbPoints points{upperWorld.translation, lowerWorld.translation,
                            worldTransform(skeleton, pose, end).translation};
    const Quat carried = upperWorld.rotation * character_.reference.world.rotation(upper).conjugate();
    const TwoBoneTurns turns = solveTwoBone(points, carried * hingeOf(limbRoles[limb]), goalWorld.translation);
    setWorldRotation(skeleton, pose, upper, turns.upper * upperWorld.rotation);
    setWorldRotation(skeleton, pose, lower, turns.lower * lowerWorld.rotation);
    setWorldRotation(skeleton, pose, end, goalWorld.rotation);
}

void Reacher::moveOverFeet(LocalPoseRef pose, const Vec3& goalWorld) const {
    const Skeleton& skeleton = character_.skeleton;
    const WorldPose before = toWorld(skeleton, pose);
    setWorld(skeleton, pose, joint_, {before.rotation(joint_), goalWorld});
    for (const Side side : allOf<Side>()) {
        const JointIndex foot = character_.roles[onSide(Role::LeftFoot, side)];
        if (joint_ == character_.roles[Role::Hips] && limbEndingAt(character_, foot))
            reachWithLimb(pose, legOf(side), before[foot]);
    }
}

} // namespace understudy::edits
