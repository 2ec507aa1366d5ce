#include "core/edit/constraint.h"

#include "core/anim/frame_runs.h"
#include "core/edit/body_placement.h"
#include "core/edit/grip.h"
#include "core/edit/joint_ik.h"
#include "core/edit/layers.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"

#include <fmt/format.h>

namespace understudy::edits {
namespace {

/// The share of its length to which an arm is stretched, unless it is straighter already.
constexpr float easyReach = 0.94F;

/// An arm in one pose.
struct PosedArm {
    Vec3 shoulder;
    Vec3 elbow;
    Transform wrist;

    float length() const { return (elbow - shoulder).norm() + (wrist.translation - elbow).norm(); }

    /// The nearest place to `point` that the wrist reaches with ease.
    Vec3 withinReach(const Vec3& point) const {
        const float reach = std::max(easyReach * length(), (wrist.translation - shoulder).norm());
        return shoulder + (point - shoulder) * (reach / std::max((point - shoulder).norm(), reach));
    }
};

/// How far forward the trunk's skin comes, in reference space.
float frontOfTrunk(const Character& character) {
    const Vec3& shoulder = character.referencePosition(Role::LeftUpperArm);
    float front = shoulder.z() + 0.6F * std::abs(shoulder.x());
    if (!character.mesh)
        return front;
    std::vector<bool> ofTrunk(character.skeleton.size());
    for (const Role role : {Role::Hips, Role::Spine, Role::Chest, Role::UpperChest})
        if (character.roles.has(role))
            ofTrunk[character.roles[role]] = true;
    const std::vector<Transform> skinning = skinningTransforms(character.skeleton, character.reference.world);
    for (const MeshPart& part : character.mesh->parts)
        for (std::size_t i = 0; i < part.weights.size() && !part.rigidProp; ++i)
            if (ofTrunk[part.weights[i].joints[0]])
                front = std::max(front, skinPoint(part.positions[i], part.weights[i], skinning).z());
    return front;
}

/// One hand that holds on to what the other carries. The character has both arms whole.
class HandPair {
public:
    HandPair(const Character& character, Side side, bool twoHanded)
        : character_(character), side_(side), other_(side == Side::Left ? Side::Right : Side::Left),
          chest_(carrierOf(character.skeleton, character.roles, Role::LeftUpperArm)), twoHanded_(twoHanded),
          front_(twoHanded ? frontOfTrunk(character) : 0) {}

    JointIndex otherHand() const { return joint(Role::LeftHand, other_); }

    /// Returns the miss in metres.
    float reach(LocalPoseRef pose, const Transform& goal) const {
        const Transform chest =
            worldTransform(character_.skeleton, pose, chest_) * character_.reference.world[chest_].inverse();
        const PosedArm own = armIn(pose, side_);
        const PosedArm other = armIn(pose, other_);
        const Transform goalInOther = other.wrist.inverse() * goal;
        const auto bringNear = [&](const Quat& turn) {
            Transform carrier{turn * other.wrist.rotation, other.wrist.translation};
            carrier.translation += shiftFor((carrier * goalInOther).translation, own, other, chest);
            moveArm(pose, other_, other, carrier, chest);
        };
        bringNear(Quat::Identity());
        if (twoHanded_)
            bringNear(turnFor(other, armIn(pose, other_), goal.translation, chest.rotation));
        return moveArm(pose, side_, own, armIn(pose, other_).wrist * goalInOther, chest);
    }

private:
    JointIndex joint(Role left, Side side) const { return character_.roles[onSide(left, side)]; }

    PosedArm armIn(LocalPoseView pose, Side side) const {
        const auto world = [&](Role left) { return worldTransform(character_.skeleton, pose, joint(left, side)); };
        return {world(Role::LeftUpperArm).translation, world(Role::LeftLowerArm).translation, world(Role::LeftHand)};
    }

    /// How the carrying hand turns, once its arm has had to move. It pitches with its forearm. A long thing that came
    /// far also swings toward the other hand, so that its butt stays beside the body.
    Quat turnFor(const PosedArm& was, const PosedArm& now, const Vec3& goal, const Quat& chest) const {
        const Vec3 from = chest.conjugate() * (was.wrist.translation - was.elbow);
        const Vec3 to = chest.conjugate() * (now.wrist.translation - now.elbow);
        const Quat pitch = rotationAbout(
            Vec3::UnitX(),
            std::atan2(from.cross(to).x(), std::max(from.tail<2>().dot(to.tail<2>()), 0.2F * from.squaredNorm())));
        const float ahead = (pitch * chest.conjugate() * (goal - was.wrist.translation)).z() / was.length();
        const float moved = (now.wrist.translation - was.wrist.translation).norm() / was.length();
        const float swing = radians(40) * smoothStep(0.1F, 0.3F, ahead) * smoothStep(0.25F, 0.5F, moved);
        return chest * rotationAbout(Vec3::UnitY(), sideSign(side_) * swing) * pitch * chest.conjugate();
    }

    /// How far both hands move for each to be in reach, and for an arm that crosses the body to pass in front of it.
    Vec3 shiftFor(const Vec3& goal, const PosedArm& own, const PosedArm& other, const Transform& chest) const {
        const Vec3& shoulder = character_.referencePosition(onSide(Role::LeftUpperArm, side_));
        Vec3 wanted = chest.inverse() * goal;
        const float crossing = !twoHanded_ ? 0
                                           : smoothStep(1, 0.2F, wanted.x() / shoulder.x()) *
                                                 smoothStep(0.5F * own.length(), 0, wanted.y() - shoulder.y());
        wanted.x() += crossing * shoulder.x() * std::max(0.2F - wanted.x() / shoulder.x(), 0.0F);
        wanted.z() += crossing * std::max(front_ + 0.2F * own.length() - wanted.z(), 0.0F);
        const Vec3 ahead = chest.rotation * Vec3::UnitZ();
        const Vec3 start = chest * wanted;
        const Vec3 apart = other.wrist.translation - goal;
        // Each limit is met in turn. The last rounds are for reach alone, which comes first.
        constexpr int rounds = 32;
        Vec3 place = start;
        for (int round = 0; round < rounds; ++round) {
            if (round < rounds * 3 / 4)
                place += ahead * (crossing * std::max((start - place).dot(ahead), 0.0F));
            place = own.withinReach(other.withinReach(place + apart) - apart);
        }
        return place - goal;
    }

    /// An arm that goes far from where it `was` turns its elbow out and down, clear of the body.
    float moveArm(LocalPoseRef pose, Side side, const PosedArm& was, const Transform& goal,
                  const Transform& chest) const {
        const Skeleton& skeleton = character_.skeleton;
        const float miss = JointIk(character_, joint(Role::LeftHand, side)).reach(pose, goal);
        const float far = smoothStep(0.1F, 0.4F, (goal.translation - was.wrist.translation).norm() / was.length());
        if (!twoHanded_ || far == 0)
            return miss;
        const PosedArm arm = armIn(pose, side);
        const Vec3 axis = directionOr(arm.wrist.translation - arm.shoulder, Vec3::UnitY());
        const Vec3 from = across(arm.elbow - arm.shoulder, axis);
        const Vec3 to = across(chest.rotation * Vec3(sideSign(side), -0.6F, -0.2F), axis);
        const JointIndex upper = joint(Role::LeftUpperArm, side);
        const Quat swivel = rotationAbout(axis, far * std::atan2(from.cross(to).dot(axis), from.dot(to)));
        setWorldRotation(skeleton, pose, upper, swivel * worldTransform(skeleton, pose, upper).rotation);
        setWorldRotation(skeleton, pose, joint(Role::LeftHand, side), goal.rotation);
        return miss;
    }

    const Character& character_;
    Side side_;
    Side other_;
    JointIndex chest_;
    bool twoHanded_;
    float front_;
};

std::optional<HandPair> handPairOf(const Character& character, const Constraint& constraint) {
    for (const Side side : allOf<Side>())
        if (const Role hand = onSide(Role::LeftHand, side);
            character.roles[hand] == constraint.joint && isHumanoid(character.roles) &&
            limbEndingAt(character, constraint.joint) && limbEndingAt(character, character.roles[mirrored(hand)]))
            return HandPair(character, side, constraint.twoHanded);
    return std::nullopt;
}

/// A hand that falls short is helped by its collarbone. Returns the miss in metres.
float reachWithShoulder(const Character& character, const JointIk& ik, JointIndex joint, LocalPoseRef pose,
                        const Transform& goal) {
    constexpr float mostShrug = 0.15F; // Of the collarbone's length, in each round.
    float miss = ik.reach(pose, goal);
    const std::optional<Side> side = wristAt(character, joint);
    if (!side || !limbEndingAt(character, joint) || !character.roles.has(onSide(Role::LeftShoulder, *side)))
        return miss;
    const auto world = [&](JointIndex one) { return worldTransform(character.skeleton, pose, one); };
    const JointIndex collar = character.roles[onSide(Role::LeftShoulder, *side)];
    for (int round = 0; round < 3 && miss > 1e-4F; ++round) {
        const Vec3 bone =
            world(character.roles[onSide(Role::LeftUpperArm, *side)]).translation - world(collar).translation;
        const Vec3 wanted =
            (goal.translation - world(joint).translation) * std::min(1.5F, mostShrug * bone.norm() / miss);
        setWorldRotation(character.skeleton, pose, collar,
                         rotationBetween(bone, bone + wanted) * world(collar).rotation);
        miss = ik.reach(pose, goal);
    }
    return miss;
}

/// Adds to the frames that lead away from `edge`, by `step`, a fading share of the change that was made there. Where
/// two fades meet, each gives way to the other.
void fadeChange(Clip& clip, const Constraint& constraint, int edge, int step, const LocalPose& before) {
    const int count = clip.frameCount();
    const auto frameAt = [&](int distance) {
        return clip.loops ? ((edge + step * distance) % count + count) % count : edge + step * distance;
    };
    int ease = constraint.ease + 1;
    for (int distance = 1; distance < ease && frameAt(distance) >= 0 && frameAt(distance) < count; ++distance)
        if (constraint.held[frameAt(distance)])
            ease = distance;
    const LocalPoseView after = clip.frame(edge);
    for (int distance = 1; distance < ease && frameAt(distance) >= 0 && frameAt(distance) < count; ++distance) {
        const LocalPoseRef pose = clip.frame(frameAt(distance));
        const float share = fade(distance, ease);
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            pose[joint].translation += share * (after[joint].translation - before[joint].translation);
            if (after[joint].rotation.coeffs() != before[joint].rotation.coeffs())
                pose[joint].rotation =
                    (scaledRotation(after[joint].rotation * before[joint].rotation.conjugate(), share) *
                     pose[joint].rotation)
                        .normalized();
        }
    }
}

} // namespace

void meetConstraint(Take& take, const Constraint& constraint, Diagnostics& diagnostics) {
    const Character& character = take.character;
    Clip& clip = take.clip;
    assert(std::ssize(constraint.held) == clip.frameCount() && constraint.goals.size() == constraint.held.size() &&
           constraint.carriers.size() == constraint.held.size());
    const JointIk ik(character, constraint.joint);
    const std::optional<HandPair> hands = handPairOf(character, constraint);
    const bool turnsItself =
        !limbEndingAt(character, constraint.joint) && constraint.joint != character.roles[Role::Hips];
    std::vector<float> misses(clip.frameCount());
    const auto copyOf = [&](int frame) { return LocalPose(clip.frame(frame).begin(), clip.frame(frame).end()); };
    for (const FrameRange run : runsWhere(clip.frameCount(), [&](int frame) { return constraint.held[frame]; })) {
        const LocalPose first = copyOf(run.begin);
        const LocalPose last = copyOf(run.end - 1);
        forFrames(run, [&](int frame) {
            const LocalPoseRef pose = clip.frame(frame);
            const Transform& goal = constraint.goals[frame];
            const JointIndex carrier = constraint.carriers[frame];
            const bool paired =
                hands && carrier != noJoint && character.skeleton.isAncestor(hands->otherHand(), carrier);
            misses[frame] =
                paired ? hands->reach(pose, goal) : reachWithShoulder(character, ik, constraint.joint, pose, goal);
            if (turnsItself)
                setWorldRotation(character.skeleton, pose, constraint.joint, goal.rotation);
        });
        fadeChange(clip, constraint, run.begin, -1, first);
        fadeChange(clip, constraint, run.end - 1, 1, last);
    }
    constexpr float noticeable = 0.01F;
    if (const auto worst = std::ranges::max_element(misses); worst != misses.end() && *worst > noticeable)
        diagnostics.warn({character.file},
                         fmt::format("{} stops {:.0f} cm short of its constraint at frame {}",
                                     character.skeleton[constraint.joint].name, *worst * 100, worst - misses.begin()));
}

} // namespace understudy::edits
