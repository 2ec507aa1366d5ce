#include "core/edit/joint_ik.h"

#include "core/ik/two_bone.h"
#include "core/math/rotation.h"
#include "core/rig/chains.h"
#include "core/rig/posing.h"
#include "core/rig/rig.h"

namespace understudy::edits {
namespace {

constexpr float mostWristBend = radians(75);
constexpr float mostWristTwist = radians(100);

JointLimit anatomicalLimit(const Character& character, const std::vector<TwoBoneLimb>& limbs, JointIndex joint) {
    JointLimit limit{character.reference.local[joint].rotation};
    if (const auto limb = std::ranges::find(limbs, joint, &TwoBoneLimb::lower); limb != limbs.end()) {
        const Quat parent = character.reference.world.rotation(character.skeleton.parent(joint));
        return {limit.centre, parent.conjugate() * limb->hinge, 0, TwoBoneLimits{}.maxBend};
    }
    for (const LimbRoles& limb : limbRoles)
        if (limb.isArm && joint == character.roles[limb.base])
            limit.most = radians(40);
    for (const Role role : {Role::Spine, Role::Chest, Role::UpperChest, Role::Neck})
        if (joint == character.roles[role])
            limit.most = radians(60);
    return limit;
}

/// It bends at the joint that gives it the longest reach. The leg has three joints or more.
TwoBoneLimb twoBonesOf(const LimbChain& leg, const WorldPose& reference) {
    const auto reachBy = [&](std::size_t i) {
        const Vec3& middle = reference.position(leg.joints[i]);
        return (middle - reference.position(leg.joints.front())).norm() +
               (middle - reference.position(leg.end())).norm();
    };
    std::size_t best = 1;
    for (std::size_t i = 2; i + 1 < leg.joints.size(); ++i)
        best = reachBy(i) > reachBy(best) ? i : best;
    return {leg.joints.front(), leg.joints[best], leg.end(), leg.hinges[best], true};
}

/// The hand's local rotation, bent and twisted no further than a wrist goes, or than it was `before`.
Quat limitedWrist(const Character& character, const TwoBoneLimb& arm, const Quat& rotation, const Quat& before) {
    const WorldPose& reference = character.reference.world;
    const Quat& straight = character.reference.local[arm.end].rotation;
    const Vec3 forearmLocal = reference.rotation(arm.end).conjugate() *
                              directionOr(reference.position(arm.end) - reference.position(arm.lower), Vec3::UnitX());
    const SwingTwist now = splitSwingTwist(straight.conjugate() * rotation, forearmLocal);
    const SwingTwist was = splitSwingTwist(straight.conjugate() * before, forearmLocal);
    const auto limited = [](const Quat& turn, const Quat& earlier, float most) {
        const float angle = rotationVector(turn).norm();
        const float allowed = std::max(most, rotationVector(earlier).norm());
        return angle > allowed ? scaledRotation(turn, allowed / angle) : turn;
    };
    return (straight * limited(now.swing, was.swing, mostWristBend) * limited(now.twist, was.twist, mostWristTwist))
        .normalized();
}

} // namespace

std::vector<TwoBoneLimb> twoBoneLimbs(const Character& character) {
    std::vector<TwoBoneLimb> limbs;
    if (const std::optional<Rig> rig = isCreature(character) ? rigOf(character) : std::nullopt) {
        for (const LimbChain& leg : rig->limbs)
            if (leg.joints.size() >= 3)
                limbs.push_back(twoBonesOf(leg, character.reference.world));
        return limbs;
    }
    for (const LimbRoles& roles : limbRoles) {
        // Elbows bend forward, and knees back.
        const TwoBoneLimb limb{character.roles[roles.upper], character.roles[roles.lower], character.roles[roles.end],
                               roles.isArm ? Vec3(0, -sideSign(roles.side), 0) : Vec3(1, 0, 0), !roles.isArm};
        if (limb.upper != noJoint && limb.upper < limb.lower && limb.lower < limb.end &&
            character.skeleton.isAncestor(limb.upper, limb.lower) &&
            character.skeleton.isAncestor(limb.lower, limb.end))
            limbs.push_back(limb);
    }
    return limbs;
}

std::optional<TwoBoneLimb> limbEndingAt(const Character& character, JointIndex joint) {
    const std::vector<TwoBoneLimb> limbs = twoBoneLimbs(character);
    const auto found = std::ranges::find(limbs, joint, &TwoBoneLimb::end);
    return found == limbs.end() ? std::nullopt : std::optional(*found);
}

JointIndex pelvisOf(const Character& character) {
    const std::optional<Rig> rig = isCreature(character) ? rigOf(character) : std::nullopt;
    return rig ? rig->pelvis : character.roles[Role::Hips];
}

JointIk::JointIk(const Character& character, JointIndex joint) : JointIk(character, joint, DragJoint{}.depth, {}) {
    limb_ = limbEndingAt(character, joint);
}

JointIk::JointIk(const Character& character, JointIndex joint, int depth, const ChainSettings& settings)
    : character_(character), joint_(joint), settings_(settings) {
    const Skeleton& skeleton = character.skeleton;
    const JointIndex hips = pelvisOf(character);
    if (hips != noJoint && joint != hips && skeleton.isAncestor(joint, hips))
        return; // A root takes the feet along.
    const std::vector<TwoBoneLimb> limbs = twoBoneLimbs(character);
    // The hips carry the whole body, so they turn only for a joint that nothing else can move.
    for (JointIndex up = skeleton.parent(joint); joint != hips && up != noJoint && std::ssize(links_) < depth;
         up = skeleton.parent(up)) {
        if (up != hips || links_.empty())
            links_.push_back({up, anatomicalLimit(character, limbs, up)});
        if (up == hips)
            break;
    }
    const JointIndex top = links_.empty() ? joint : links_.back().joint;
    for (const TwoBoneLimb& limb : limbs)
        if (limb.isLeg && skeleton.isAncestor(top, limb.upper) && !skeleton.isAncestor(limb.upper, joint))
            legs_.push_back(limb);
}

float JointIk::reach(LocalPoseRef pose, const Transform& goalWorld, Wrist wrist) const {
    const Skeleton& skeleton = character_.skeleton;
    if (limb_) {
        const Quat before = pose[joint_].rotation;
        bend(pose, *limb_, goalWorld.translation);
        if (isFoot() || wrist != Wrist::Follows)
            setWorldRotation(skeleton, pose, joint_, goalWorld.rotation);
        if (!isFoot() && wrist == Wrist::Limited)
            pose[joint_].rotation = limitedWrist(character_, *limb_, pose[joint_].rotation, before);
    } else {
        overFeet(pose, [&] {
            if (links_.empty())
                setWorld(skeleton, pose, joint_, {worldOf(pose, joint_).rotation, goalWorld.translation});
            else
                solveChain(skeleton, pose, links_, joint_, goalWorld.translation, settings_);
        });
    }
    return (worldOf(pose, joint_).translation - goalWorld.translation).norm();
}

float JointIk::correct(LocalPoseRef pose, const Transform& fromWorld, const Correction& correction,
                       const FootMove& footMove) const {
    const Skeleton& skeleton = character_.skeleton;
    const Quat turn = turnOf(correction);
    const Transform goal{fromWorld.rotation * turn, fromWorld.translation + moveOf(correction)};
    const bool isHead = joint_ == character_.roles[Role::Head];
    const auto turnJoint = [&] {
        if (isFoot() || isHead)
            setWorldRotation(skeleton, pose, joint_, goal.rotation);
        else
            pose[joint_].rotation = (pose[joint_].rotation * turn).normalized();
    };
    if (limb_) {
        bend(pose, *limb_, goal.translation, swivelOf(correction));
        turnJoint();
    } else if (links_.empty()) {
        overFeet(pose, [&] { setWorld(skeleton, pose, joint_, withinLegs(pose, goal, footMove)); });
    } else {
        overFeet(pose, [&] {
            if (isHead)
                lean(pose, goal.translation);
            else if (!moveOf(correction).isZero(0))
                solveChain(skeleton, pose, links_, joint_, goal.translation, settings_);
            turnJoint();
        });
    }
    return (worldOf(pose, joint_).translation - goal.translation).norm();
}

Transform JointIk::worldOf(LocalPoseView pose, JointIndex joint) const {
    return worldTransform(character_.skeleton, pose, joint);
}

void JointIk::bend(LocalPoseRef pose, const TwoBoneLimb& limb, const Vec3& goalWorld, float swivel) const {
    const Transform upper = worldOf(pose, limb.upper);
    const Transform lower = worldOf(pose, limb.lower);
    const LimbPoints points{upper.translation, lower.translation, worldOf(pose, limb.end).translation};
    const Quat carried = upper.rotation * character_.reference.world.rotation(limb.upper).conjugate();
    const TwoBoneTurns turns = solveTwoBone(points, carried * limb.hinge, goalWorld);
    const Quat round = rotationAbout(directionOr(goalWorld - points.root, Vec3::UnitY()), swivel);
    setWorldRotation(character_.skeleton, pose, limb.upper, round * turns.upper * upper.rotation);
    setWorldRotation(character_.skeleton, pose, limb.lower, round * turns.lower * lower.rotation);
}

void JointIk::overFeet(LocalPoseRef pose, const std::function<void()>& move) const {
    std::vector<Transform> feet;
    feet.reserve(legs_.size());
    for (const TwoBoneLimb& leg : legs_)
        feet.push_back(worldOf(pose, leg.end));
    move();
    for (std::size_t i = 0; i < legs_.size(); ++i) {
        bend(pose, legs_[i], feet[i].translation);
        setWorldRotation(character_.skeleton, pose, legs_[i].end, feet[i].rotation);
    }
}

/// Each leg keeps its hip joint inside a ball round its foot. The goal is pulled into the balls in turn.
Transform JointIk::withinLegs(LocalPoseView pose, Transform goalWorld, const FootMove& footMove) const {
    constexpr int rounds = 12;
    struct Tether {
        Vec3 hipLocal;
        Vec3 footWorld;
        float length;
    };
    const Transform toLocal = worldOf(pose, joint_).inverse();
    std::vector<Tether> tethers;
    for (const TwoBoneLimb& leg : legs_) {
        const Vec3 hip = worldOf(pose, leg.upper).translation;
        const Vec3 knee = worldOf(pose, leg.lower).translation;
        const Vec3 ankle = worldOf(pose, leg.end).translation;
        const Vec3 foot = footMove ? Vec3(ankle + footMove(leg.end)) : ankle;
        const float straight = ((knee - hip).norm() + (ankle - knee).norm()) * (1 - TwoBoneLimits{}.softness);
        tethers.push_back({toLocal * hip, foot, std::max(straight, (foot - hip).norm())});
    }
    for (int round = 0; round < rounds; ++round)
        for (const Tether& tether : tethers)
            if (const Vec3 leg = goalWorld * tether.hipLocal - tether.footWorld; leg.norm() > tether.length)
                goalWorld.translation -= leg * (1 - tether.length / leg.norm());
    return goalWorld;
}

/// Each link, from the lowest, takes a share of the turn that is still needed. Unlike an iterative solve, this
/// cannot buckle a spine that is pushed along its length, nor differ from one frame to the next.
void JointIk::lean(LocalPoseRef pose, const Vec3& goalWorld) const {
    for (std::size_t left = links_.size(); left > 0; --left) {
        const JointIndex link = links_[left - 1].joint;
        const Transform base = worldOf(pose, link);
        const Quat aim =
            rotationBetween(worldOf(pose, joint_).translation - base.translation, goalWorld - base.translation);
        const float share = 2 / static_cast<float>(left + 1);
        setWorldRotation(character_.skeleton, pose, link, scaledRotation(aim, share) * base.rotation);
    }
}

} // namespace understudy::edits
