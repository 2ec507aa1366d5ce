#include "core/retarget/stages/rotations.h"

#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

/// The same joints with the same bones, understood alike.
bool isSameRig(const Character& a, const Character& b) {
    if (a.skeleton.size() != b.skeleton.size() || a.reference.adjusted || b.reference.adjusted ||
        !std::ranges::equal(a.chains, b.chains, {}, &Chain::joints, &Chain::joints) ||
        !std::ranges::equal(a.roles.bindings, b.roles.bindings, {}, &RoleBinding::joint, &RoleBinding::joint))
        return false;
    const auto sameJoint = [](const Joint& one, const Joint& other) {
        const bool sameBone = (one.rest.translation - other.rest.translation).norm() < 1e-5F &&
                              angleBetween(one.rest.rotation, other.rest.rotation) < 1e-3F;
        return one.name == other.name && one.parent == other.parent && (one.parent == noJoint || sameBone);
    };
    const auto sameTranslation = [](const Transform& one, const Transform& other) {
        return (one.translation - other.translation).norm() < 1e-3F;
    };
    // Where position channels replace OFFSETs, only the T-pose has the true bones.
    const std::size_t first = isHumanoid(a.roles) ? bodyRoot(a.skeleton, a.roles) + 1 : a.skeleton.size();
    return std::ranges::equal(a.skeleton.joints(), b.skeleton.joints(), sameJoint) &&
           std::ranges::equal(std::span(a.reference.local).subspan(first), std::span(b.reference.local).subspan(first),
                              sameTranslation);
}

Character bareAtRest(const Character& character) {
    const LocalPose rest = restPose(character.skeleton);
    return {character.file,  character.skeleton, {}, {rest, toWorld(character.skeleton, rest)},
            character.floor, character.mesh};
}

float lengthOfBonesUpTo(const Character& character, JointIndex joint, JointIndex top) {
    float length = 0;
    for (; joint != top && character.skeleton.parent(joint) != noJoint; joint = character.skeleton.parent(joint))
        length += character.reference.local[joint].translation.norm();
    return length;
}

template <class Pose>
auto anchorPoint(const Pose& pose, const std::array<JointIndex, 2>& anchor) -> decltype(pose[0].translation) {
    return (pose.position(anchor[0]) + pose.position(anchor[1])) / 2;
}

} // namespace

int firstFrameOfTake(const Character& source, const Clip& motion) {
    if (motion.frameCount() < 3)
        return 0;
    const auto change = [&](int frame) {
        float sum = 0;
        for (JointIndex joint = 0; joint < source.skeleton.size(); ++joint)
            sum += angleBetween(motion.frame(frame)[joint].rotation, motion.frame(frame + 1)[joint].rotation);
        return sum;
    };
    return change(0) > 5 * change(1) + 1 ? 1 : 0;
}

Transform turnToFaceForward(const Character& source, const Clip& motion, JointIndex anchor, float scale) {
    const WorldPose start = toWorld(source.skeleton, motion.frame(firstFrameOfTake(source, motion)));
    const Quat heading = isHumanoid(source.roles)
                             ? headingOf(start, source.roles)
                             : splitSwingTwist(source.carrier(anchor, start).rotation, Vec3::UnitY()).twist;
    const Vec3 pivot = start.position(isHumanoid(source.roles) ? source.roles[Role::Hips] : anchor) * scale;
    return {heading.conjugate(), pivot - heading.conjugate() * pivot};
}

RotationStage::RotationStage(const Character& source, const Clip& motion, const Character& target,
                             const RetargetSettings& settings, Diagnostics& diagnostics)
    : sourceSkeleton_(source.skeleton), target_(target), twist_(target),
      copies_(settings.pairs.empty() && isSameRig(source, target)) {
    if (!copies_ && kinshipOf(source, target) == Kinship::SameJointsReadApart)
        atRest_ = std::make_shared<std::array<Character, 2>>(std::array{bareAtRest(source), bareAtRest(target)});
    if (atRest_ || (!copies_ && goByChainsOrNames(source, target))) {
        scale_ = creature_
                     .emplace(atRest_ ? atRest_->front() : source, atRest_ ? atRest_->back() : target, settings.pairs,
                              diagnostics)
                     .scale();
        sourceAnchor_.fill(creature_->sourceBody());
    } else if (!copies_) {
        const std::vector<JointLink> links = linkJoints(source, target, twist_, settings.pairs, diagnostics);
        prepareDrivers(source, links);
        if (isHumanoid(source.roles) && isHumanoid(target.roles))
            anchorAtHips(source);
        else if (hasLimbs(source.roles) && hasLimbs(target.roles) && std::ranges::none_of(links, &JointLink::paired))
            anchorLoneLimbs(source, links);
        else
            anchorAtFirstPair(source, links);
    }
    if (settings.startFacingForward && !motion.empty())
        placement_ = turnToFaceForward(source, motion, sourceAnchor_[0], scale_);
    placement_.translation.y() += target.floor - source.floor * scale_;
}

void RotationStage::prepareDrivers(const Character& source, const std::vector<JointLink>& links) {
    const WorldPose& sourcePose = source.reference.world;
    drivers_.resize(links.size());
    for (JointIndex joint = 0; joint < target_.skeleton.size(); ++joint) {
        Driver& driver = drivers_[joint];
        const JointLink& link = driver.link = links[joint];
        driver.idleLocal = target_.reference.local[joint];
        if (link.source != noJoint)
            driver.offset = sourcePose.rotation(link.source).conjugate() * target_.reference.world.rotation(joint);
        if (link.second != noJoint)
            driver.secondOffset =
                sourcePose.rotation(link.second).conjugate() * target_.reference.world.rotation(joint);
        if (link.aimAt != noJoint)
            driver.aimLocal = sourcePose[link.source].inverse() * sourcePose.position(link.aimAt);
        if (driver.aimLocal.norm() < 1e-4F)
            driver.link.aimAt = noJoint;
    }
    std::vector<bool> leads(links.size());
    for (JointIndex joint = target_.skeleton.size() - 1; joint >= 0; --joint) {
        if (!leads[joint] && links[joint].source == noJoint)
            continue;
        leadingJoints_.push_back(joint);
        if (const JointIndex parent = target_.skeleton.parent(joint); parent != noJoint)
            leads[parent] = true;
    }
    std::ranges::reverse(leadingJoints_);
    for (const Limb limb : allOf<Limb>()) {
        bool userPairedItsTwist = false;
        for (JointIndex joint = 0; joint < target_.skeleton.size(); ++joint)
            userPairedItsTwist |= links[joint].paired && twist_.drives(joint) &&
                                  target_.skeleton.isAncestor(target_.roles[limbRoles[limb].upper], joint);
        if (userPairedItsTwist)
            continue;
        twistedLimbs_.push_back(limb);
        if (const JointIndex lower = target_.roles[limbRoles[limb].lower]; twist_.spreadsLower(limb))
            drivers_[lower].untwistedBoneLocal =
                target_.reference.world[lower].inverse() * target_.referencePosition(limbRoles[limb].end);
    }
}

void RotationStage::anchorAtHips(const Character& source) {
    sourceAnchor_ = {source.roles[Role::LeftUpperLeg], source.roles[Role::RightUpperLeg]};
    targetAnchor_ = {target_.roles[Role::LeftUpperLeg], target_.roles[Role::RightUpperLeg]};
    mover_ = nearestMovable(target_.skeleton, bodyRoot(target_.skeleton, target_.roles));
    const float sourceHeight = anchorPoint(source.reference.world, sourceAnchor_).y();
    const float targetHeight = anchorPoint(target_.reference.world, targetAnchor_).y();
    const float sourceLeg = legLength(source.reference.world, source.roles);
    const float targetLeg = legLength(target_.reference.world, target_.roles);
    if (std::min(sourceLeg, targetLeg) > 1e-6F)
        scale_ = targetLeg / sourceLeg;
    else if (std::min(sourceHeight, targetHeight) > 1e-6F)
        scale_ = targetHeight / sourceHeight;
    anchorShift_.y() = targetHeight - sourceHeight * scale_; // Ankles are not equally high.
}

/// A limb alone goes where the performer's is. A whole body stays where it stands, as a limb has no travel to give it,
/// and so do limbs that would be torn from a body which has no roles.
void RotationStage::anchorLoneLimbs(const Character& source, const std::vector<JointLink>& links) {
    const float sourceSize = bodySize(source.skeleton, source.roles, source.reference.world);
    if (sourceSize > 1e-6F)
        scale_ = bodySize(target_.skeleton, target_.roles, target_.reference.world) / sourceSize;
    const std::vector<MappingProblem> problems = checkMapping(target_);
    if (isHumanoid(target_.roles) || std::ranges::count(problems, MappingFault::LeftBehind, &MappingProblem::fault) > 0)
        return;
    for (JointIndex joint = 0; joint < target_.skeleton.size(); ++joint) {
        const auto isAbove = [&](JointIndex first) { return target_.skeleton.isAncestor(first, joint); };
        if (links[joint].source != noJoint && std::ranges::none_of(loneLimbs_, isAbove))
            loneLimbs_.push_back(joint);
    }
}

void RotationStage::anchorAtFirstPair(const Character& source, const std::vector<JointLink>& links) {
    const auto first = static_cast<JointIndex>(std::ranges::find_if(links, &JointLink::paired) - links.begin());
    sourceAnchor_ = {links[first].source, links[first].source};
    targetAnchor_ = {first, first};
    mover_ = nearestMovable(target_.skeleton, first);
    float sourceSize = 0;
    float targetSize = 0;
    for (JointIndex joint = first; joint < target_.skeleton.size(); ++joint) {
        if (links[joint].source == noJoint)
            continue;
        sourceSize += lengthOfBonesUpTo(source, links[joint].source, sourceAnchor_[0]);
        targetSize += lengthOfBonesUpTo(target_, joint, first);
    }
    if (std::min(sourceSize, targetSize) > 1e-6F)
        scale_ = targetSize / sourceSize;
}

WideQuat RotationStage::drivenRotation(const Driver& driver, const WidePose& sourceWorld,
                                       const WideQuat& parent) const {
    const JointLink& link = driver.link;
    const WideTransform& from = sourceWorld[link.source];
    WideQuat rotation = from.rotation * WideQuat(driver.offset);
    if (link.second != noJoint) // Neighbours in a chain are near each other.
        rotation =
            blended(rotation, sourceWorld.rotation(link.second) * WideQuat(driver.secondOffset), link.towardSecond);
    if (link.aimAt != noJoint)
        rotation = rotationBetween(from.rotation * WideVec3(driver.aimLocal),
                                   sourceWorld.position(link.aimAt) - from.translation) *
                   rotation;
    rotation = WideQuat(placement_.rotation) * rotation;
    if (!driver.untwistedBoneLocal)
        return rotation;
    const WideQuat straight = parent * WideQuat(driver.idleLocal.rotation);
    const WideVec3 bone = *driver.untwistedBoneLocal;
    return rotationBetween(straight * bone, rotation * bone) * straight;
}

void RotationStage::drive(const WidePose& sourceWorld, const LanePoses& local) const {
    thread_local std::vector<WideQuat> rotationsWorld;
    rotationsWorld.resize(drivers_.size());
    vectorised([&, world = std::span(rotationsWorld)] {
        for (const JointIndex joint : leadingJoints_) {
            const Driver& driver = drivers_[joint];
            const JointIndex parent = target_.skeleton.parent(joint);
            const WideQuat above = parent == noJoint ? WideQuat::identity() : world[parent];
            if (driver.link.source == noJoint) {
                world[joint] = above * WideQuat(driver.idleLocal.rotation);
            } else {
                world[joint] = drivenRotation(driver, sourceWorld, above);
                local.setRotation(joint, (above.conjugate() * world[joint]).normalized());
            }
        }
    });
}

void RotationStage::placeBody(const WidePose& sourceWorld, const Bundle& frames, Clip& result) const {
    const Skeleton& skeleton = target_.skeleton;
    const LanePoses local(result, frames);
    const auto world = [&](JointIndex joint) { return worldTransform(skeleton, result, frames, joint); };
    vectorised([&] {
        const WideTransform placement = placement_;
        for (const JointIndex first : loneLimbs_)
            local.setTranslation(first, world(skeleton.parent(first)).inverse() *
                                            (placement * (sourceWorld.position(drivers_[first].link.source) * scale_)));
        if (mover_ == noJoint)
            return;
        const WideVec3 wanted = placement * (anchorPoint(sourceWorld, sourceAnchor_) * scale_) + anchorShift_;
        const WideVec3 now = (world(targetAnchor_[0]).translation + world(targetAnchor_[1]).translation) / 2;
        local.setTranslation(mover_, local.translation(mover_) +
                                         world(skeleton.parent(mover_)).rotation.conjugate() * (wanted - now));
    });
}

/// All of a creature's pose or of a plain copy; otherwise the pose from which the drivers start.
void RotationStage::applyToFrame(LocalPoseView source, LocalPoseRef local) const {
    if (creature_) {
        thread_local WorldPose sourceWorld;
        thread_local WorldPose world;
        toWorld(sourceSkeleton_, source, sourceWorld);
        creature_->apply(source, sourceWorld, placement_, local, world);
    } else if (copies_) {
        for (JointIndex joint = 0; joint < target_.skeleton.size(); ++joint)
            local[joint] = target_.skeleton.parent(joint) == noJoint ? placement_ * source[joint] : source[joint];
    } else {
        std::ranges::copy(target_.reference.local, local.begin());
    }
}

void RotationStage::apply(const Clip& motion, const Bundle& frames, Clip& result) const {
    frames.forEach([&](int /*lane*/, int frame) { applyToFrame(motion.frame(frame), result.frame(frame)); });
    if (creature_ || copies_)
        return;
    thread_local WidePose sourceWorld;
    toWorld(sourceSkeleton_, motion, frames, sourceWorld);
    const LanePoses local(result, frames);
    drive(sourceWorld, local);
    for (const Limb limb : twistedLimbs_)
        twist_.apply(limb, local);
    placeBody(sourceWorld, frames, result);
}

} // namespace understudy
