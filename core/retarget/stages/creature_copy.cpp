#include "core/retarget/stages/creature_copy.h"

#include "core/math/rotation.h"
#include "core/rig/chains.h"
#include "core/rig/pose_samples.h"
#include "core/rig/posing.h"

namespace understudy {
namespace {

// Heights of the source's sole, in lengths of its leg.
constexpr float pawDown = 0.02F; ///< Below this, the target's paw keeps its height over the floor, and lies flat;
constexpr float pawUp = 0.14F;   ///< above this, it keeps its place by its hip, and turns as the source's does.

constexpr float pawExtension = radians(50);
constexpr float pawFlexion = radians(80);

JointIndex trunkOf(const Skeleton& skeleton, const LimbChain& leg, const LimbChain& twin) {
    return std::max(commonAncestor(skeleton, leg.joints[0], twin.joints[0]), 0);
}

Vec3 soleOf(const LimbChain& leg) {
    return (leg.pivots[0] + leg.pivots[1]) / 2;
}

float spanOf(const Character& character, const LimbChain& leg) {
    return (character.reference.world.position(leg.joints[0]) - soleOf(leg)).norm();
}

} // namespace

CreatureCopy::CreatureCopy(const Character& source, const Character& target, const std::vector<JointPair>& pairs,
                           Diagnostics& diagnostics)
    : source_(source), target_(target), links_(linkCreature(source, target, pairs, diagnostics)) {
    if (haveSameLegs(source, target))
        anchorAtLegs();
    else
        anchorAtFirstLink();
    mover_ = nearestMovable(target.skeleton, targetBody_);
    // The body is put in its place as a whole, so what carries it has nothing to add.
    for (JointIndex joint = targetBody_; joint != noJoint; joint = target.skeleton.parent(joint)) {
        links_.namesakes[joint] = false;
        if (joint != targetBody_)
            links_.joints[joint] = {};
    }
}

void CreatureCopy::anchorAtLegs() {
    const Rig from = rigOf(source_).value();
    const Rig onto = rigOf(target_).value();
    float sourceSpan = 0;
    float targetSpan = 0;
    for (int i = 0; i < onto.limbCount(); ++i) {
        LegPair& leg = legs_.emplace_back(LegPair{from.limbs[i], onto.limbs[i]});
        leg.sourceTrunk = trunkOf(source_.skeleton, leg.source, from.limbs[i ^ 1]);
        leg.targetTrunk = trunkOf(target_.skeleton, leg.target, onto.limbs[i ^ 1]);
        if (links_.joints[leg.target.joints[0]].source == noJoint)
            leg.fold.emplace(leg.target, target_.reference.world);
        links_.namesakes[leg.target.end()] = false;
        sourceAnchors_.push_back({leg.sourceTrunk, source_.reference.world.position(leg.source.joints[0])});
        targetAnchors_.push_back({leg.targetTrunk, target_.reference.world.position(leg.target.joints[0])});
        sourceSpan += spanOf(source_, leg.source);
        targetSpan += spanOf(target_, leg.target);
    }
    if (std::min(sourceSpan, targetSpan) > 1e-6F)
        scale_ = targetSpan / sourceSpan;
    for (std::size_t i = 0; i < legs_.size(); ++i)
        rise_ +=
            (targetAnchors_[i].point.y() - sourceAnchors_[i].point.y() * scale_) / static_cast<float>(legs_.size());
    sourceBody_ = legs_.back().sourceTrunk;
    targetBody_ = onto.pelvis;
    if (links_.joints[targetBody_].source == noJoint)
        links_.joints[targetBody_] = {sourceBody_};
}

/// The body is the spine's first joint, or else the first that is linked. Its size is that of the linked bones.
void CreatureCopy::anchorAtFirstLink() {
    const std::vector<JointLink>& links = links_.joints;
    const auto isLinked = [](const JointLink& link) { return link.source != noJoint; };
    const auto first = std::ranges::find_if(links, isLinked);
    assert(first != links.end());
    targetBody_ = static_cast<JointIndex>(first - links.begin());
    sourceBody_ = first->source;
    const WorldPose& from = source_.reference.world;
    const WorldPose& onto = target_.reference.world;
    float sourceSize = 0;
    float targetSize = 0;
    for (JointIndex joint = 0; joint < target_.skeleton.size(); ++joint) {
        const JointIndex parent = target_.skeleton.parent(joint);
        if (parent == noJoint || !isLinked(links[joint]) || !isLinked(links[parent]))
            continue;
        const auto place = [&](const JointLink& link) -> Vec3 {
            const Vec3& own = from.position(link.source);
            return link.second == noJoint ? own : Vec3(own + (from.position(link.second) - own) * link.towardSecond);
        };
        sourceSize += (place(links[joint]) - place(links[parent])).norm();
        targetSize += (onto.position(joint) - onto.position(parent)).norm();
    }
    if (std::min(sourceSize, targetSize) > 1e-6F)
        scale_ = targetSize / sourceSize;
    sourceAnchors_ = {{sourceBody_, from.position(sourceBody_)}};
    targetAnchors_ = {{targetBody_, onto.position(targetBody_)}};
    if (!legChains(target_.chains).empty())
        rise_ = onto.position(targetBody_).y() - from.position(sourceBody_).y() * scale_;
}

/// From the reference pose, in the source's world.
Quat CreatureCopy::turnOf(JointIndex sourceJoint, const WorldPose& sourceWorld) const {
    return sourceWorld.rotation(sourceJoint) * source_.reference.world.rotation(sourceJoint).conjugate();
}

Quat CreatureCopy::linkedTurn(JointIndex joint, const WorldPose& sourceWorld) const {
    const JointLink& link = links_.joints[joint];
    Quat turn = turnOf(link.source, sourceWorld);
    if (link.second != noJoint)
        turn = interpolate(turn, turnOf(link.second, sourceWorld), link.towardSecond);
    const std::optional<Realignment>& realignment = links_.realignments[joint];
    if (!realignment || link.paired)
        return turn;
    const Quat base = turnOf(realignment->sourceBase, sourceWorld);
    return base * realignment->turn * base.conjugate() * turn * realignment->turn.conjugate();
}

void CreatureCopy::placeBody(const WorldPose& sourceWorld, const Transform& placement, LocalPoseRef local,
                             WorldPose& world) const {
    const auto middle = [](const Character& character, const std::vector<Anchor>& anchors, const WorldPose& pose) {
        Vec3 sum = Vec3::Zero();
        for (const Anchor& anchor : anchors)
            sum += character.carrier(anchor.joint, pose) * anchor.point;
        return Vec3(sum / static_cast<float>(anchors.size()));
    };
    const Vec3 wanted = placement * (middle(source_, sourceAnchors_, sourceWorld) * scale_) + Vec3(0, rise_, 0);
    const JointIndex above = target_.skeleton.parent(mover_);
    const Quat toLocal = above == noJoint ? Quat::Identity() : world.rotation(above).conjugate();
    local[mover_].translation += toLocal * (wanted - middle(target_, targetAnchors_, world));
    toWorld(target_.skeleton, local, world);
}

/// A captured paw is too small for its twist to be known, and often flips. Only its pitch is taken, within a wrist's
/// range.
Quat CreatureCopy::pawTurn(const LegPair& leg, const WorldPose& sourceWorld) const {
    if (source_.mesh || links_.joints[leg.target.end()].paired)
        return linkedTurn(leg.target.end(), sourceWorld);
    const WorldPose& reference = source_.reference.world;
    const JointIndex paw = leg.source.end();
    const JointIndex above = leg.source.joints[leg.source.joints.size() - 2];
    const Quat trunk = turnOf(leg.sourceTrunk, sourceWorld);
    const auto pitchOf = [&](const Vec3& standing, const Vec3& nowWorld) {
        const Vec3 now = across(trunk.conjugate() * nowWorld, Vec3::UnitX());
        return std::atan2(standing.cross(now).x(), standing.dot(now));
    };
    const Vec3 toSole = soleOf(leg.source) - reference.position(paw);
    const float shin = pitchOf(reference.position(paw) - reference.position(above),
                               sourceWorld.position(paw) - sourceWorld.position(above));
    const float flexion = std::remainder(pitchOf(toSole, turnOf(paw, sourceWorld) * toSole) - shin, 2 * pi);
    return trunk * rotationAbout(Vec3::UnitX(), shin + std::clamp(flexion, -pawExtension, pawFlexion));
}

/// The sole leaves its place under the trunk as the source's does. By the floor, it is the floor that counts.
Transform CreatureCopy::pawGoal(const LegPair& leg, const WorldPose& sourceWorld, const Transform& placement,
                                const WorldPose& world) const {
    const Vec3 sourceRest = soleOf(leg.source);
    const Vec3 targetRest = soleOf(leg.target);
    const Vec3 sourceSole = source_.carrier(leg.source.end(), sourceWorld) * sourceRest;
    const Vec3 strayed = sourceSole - source_.carrier(leg.sourceTrunk, sourceWorld) * sourceRest;
    Vec3 sole = target_.carrier(leg.targetTrunk, world) * targetRest + placement.rotation * strayed * scale_;
    Quat turn = placement.rotation * pawTurn(leg, sourceWorld);

    const Vec3 left = placement.rotation * turnOf(leg.sourceTrunk, sourceWorld) * Vec3::UnitX();
    const float upright = smoothStep(0.7F, 0.3F, std::abs(left.y()));
    const float lift = sourceSole.y() - source_.floor - sourceRest.y();
    const float down = smoothStep(pawUp, pawDown, lift / leg.source.length) * upright;
    sole.y() = std::lerp(sole.y(), target_.floor + std::max(lift, 0.0F) * scale_, down);
    if (!links_.joints[leg.target.end()].paired)
        turn = interpolate(turn, rotationAbout(Vec3::UnitY(), std::atan2(-left.z(), left.x())), down);
    return Transform{turn, sole - turn * targetRest} * target_.reference.world[leg.target.end()];
}

/// Every joint is set in the world, so that a loose paw stays at the end of its leg.
void CreatureCopy::placeLeg(const LegPair& leg, const Transform& paw, const WorldPose& world,
                            LocalPoseRef local) const {
    const Skeleton& skeleton = target_.skeleton;
    const WorldPose& reference = target_.reference.world;
    const std::vector<JointIndex>& joints = leg.target.joints;
    const Quat trunk = target_.carrier(leg.targetTrunk, world).rotation;
    thread_local std::vector<Quat> turns;
    Vec3 place = world.position(joints[0]);
    if (leg.fold)
        leg.fold->reach(trunk.conjugate() * (paw.translation - place), turns);
    for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
        const Quat turn = leg.fold ? trunk * turns[i] : target_.carrier(joints[i], world).rotation;
        setWorld(skeleton, local, joints[i], {turn * reference.rotation(joints[i]), place});
        place += turn * (reference.position(joints[i + 1]) - reference.position(joints[i]));
    }
    setWorld(skeleton, local, joints.back(), {paw.rotation, place});
}

void CreatureCopy::apply(LocalPoseView source, const WorldPose& sourceWorld, const Transform& placement,
                         LocalPoseRef local, WorldPose& world) const {
    const Skeleton& skeleton = target_.skeleton;
    world.joints.resize(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const Transform above = skeleton.parent(joint) == noJoint ? Transform() : world[skeleton.parent(joint)];
        const Quat toLocal = above.rotation.conjugate() * placement.rotation;
        const JointIndex from = links_.joints[joint].source;
        local[joint] = target_.reference.local[joint];
        if (from != noJoint)
            local[joint].rotation =
                (toLocal * linkedTurn(joint, sourceWorld) * target_.reference.world.rotation(joint)).normalized();
        if (links_.namesakes[joint] && !links_.joints[joint].paired) {
            const JointIndex parent = source_.skeleton.parent(from);
            const Vec3 slid = (source[from].translation - source_.reference.local[from].translation) * scale_;
            local[joint].translation +=
                toLocal * (parent == noJoint ? slid : Vec3(sourceWorld.rotation(parent) * slid));
        }
        world[joint] = above * local[joint];
    }
    placeBody(sourceWorld, placement, local, world);
    for (const LegPair& leg : legs_)
        placeLeg(leg, leg.fold ? pawGoal(leg, sourceWorld, placement, world) : world[leg.target.end()], world, local);
}

} // namespace understudy
