#include "core/retarget/stages/twist.h"

#include "core/math/rotation.h"
#include "core/rig/joint_name.h"

#include <map>

namespace understudy {
namespace {

/// How far along the bone from `root` to `end` each of its twist joints is, 0 to 1.
std::map<JointIndex, float> twistJointPlaces(const Character& target, JointIndex root, JointIndex end) {
    const Skeleton& skeleton = target.skeleton;
    const WorldPose& pose = target.reference.world;
    const Vec3 bone = pose.position(end) - pose.position(root);
    std::map<JointIndex, float> places;
    for (JointIndex joint = root + 1; joint < skeleton.size(); ++joint) {
        const JointIndex parent = skeleton.parent(joint);
        if (joint == end || (parent != root && !places.contains(parent)))
            continue;
        const Vec3 offset = pose.position(joint) - pose.position(root);
        const float along = offset.dot(bone) / bone.squaredNorm();
        const JointName name = parseJointName(skeleton[joint].name);
        const bool onTheBone = (offset - bone * along).norm() < 0.04F * bone.norm() && along > 0.1F && along < 0.95F;
        if (skeleton.isAncestor(joint, end) || name.twist || (onTheBone && !name.helper))
            places[joint] = std::clamp(along, 0.0F, 1.0F);
    }
    return places;
}

/// A joint's skin reaches to the next twist joint, so it takes the twist of the middle of that stretch.
float middleOfStretch(const std::map<JointIndex, float>& places, float place) {
    float next = 1;
    for (const auto& [joint, other] : places)
        if (other > place + 0.01F)
            next = std::min(next, other);
    return (place + next) / 2;
}

WideTransform alongChain(const std::vector<JointIndex>& chain, const LanePoses& local) {
    WideTransform product = Transform();
    for (const JointIndex joint : chain)
        product = product * local[joint];
    return product;
}

} // namespace

TwistStage::TwistStage(const Character& target) {
    for (const Limb limb : allOf<Limb>()) {
        const LimbRoles& roles = limbRoles[limb];
        segments_[limb] = {findSegment(target, roles.upper, roles.lower, true),
                           findSegment(target, roles.lower, roles.end, false)};
    }
}

TwistStage::Segment TwistStage::findSegment(const Character& target, Role root, Role end, bool isUpper) {
    Segment segment;
    if (!target.roles.has(root) || !target.roles.has(end) ||
        !target.skeleton.isAncestor(target.roles[root], target.roles[end]) ||
        (target.referencePosition(end) - target.referencePosition(root)).norm() < 1e-6F)
        return segment;
    const ReferencePose& reference = target.reference;
    segment.isUpper = isUpper;
    segment.root = target.roles[root];
    segment.end = target.roles[end];
    segment.rootLocal = reference.local[segment.root].rotation;
    segment.endFromRoot = reference.world[segment.root].inverse() * reference.world[segment.end];
    segment.axisLocal = segment.endFromRoot.translation.normalized();
    const std::vector<JointIndex> chain = target.skeleton.chain(segment.root, segment.end);
    segment.between.assign(chain.begin() + 1, chain.end() - 1);

    const std::map<JointIndex, float> places = twistJointPlaces(target, segment.root, segment.end);
    std::map<JointIndex, float> shares;
    for (const auto& [joint, place] : places) {
        // An upper joint has all of its twist. Joints that branch off it give some back, and those in line cannot.
        const float middle = middleOfStretch(places, place);
        const bool inLine = target.skeleton.isAncestor(joint, segment.end);
        shares[joint] = isUpper ? (inLine ? 0 : middle - 1) : middle;
        const Vec3 toEnd = reference.world[joint].inverse() * reference.world.position(segment.end);
        const Vec3 alongBone =
            reference.world.rotation(joint).conjugate() * (reference.world.rotation(segment.root) * segment.axisLocal);
        segment.joints.push_back({joint, reference.local[joint].rotation,
                                  inLine && toEnd.norm() > 1e-5F ? toEnd.normalized() : alongBone,
                                  shares[joint] - shares[target.skeleton.parent(joint)]});
    }
    return segment;
}

void TwistStage::spread(const Segment& segment, const LanePoses& local) {
    const WideTransform end = alongChain(segment.between, local) * local[segment.end];
    // A segment that is bent or stretched cannot be rebuilt without moving its end.
    const WideMask lanes =
        segment.between.empty() || (end.translation - segment.endFromRoot.translation).squaredNorm() <= 1e-8F;
    const auto set = [&](JointIndex joint, const WideQuat& rotation) {
        local.setRotation(joint, allLanes(lanes) ? rotation : where(lanes, rotation, local.rotation(joint)));
    };
    const WideQuat turn = segment.isUpper ? WideQuat(segment.rootLocal).conjugate() * local.rotation(segment.root)
                                          : end.rotation * WideQuat(segment.endFromRoot.rotation).conjugate();
    WideFloat angle = twistAngle(turn, segment.axisLocal);
    angle *= smoothStep(pi, 0.75F * pi, abs(angle)); // Half a turn has no direction.
    for (const TwistJoint& twist : segment.joints)
        set(twist.joint, WideQuat(twist.referenceLocal) * rotationAbout(twist.axisLocal, twist.share * angle));
    if (!segment.between.empty())
        set(segment.end, (alongChain(segment.between, local).rotation.conjugate() * end.rotation).normalized());
}

void TwistStage::apply(Limb limb, const LanePoses& local) const {
    for (const Segment& segment : segments_[limb])
        if (!segment.joints.empty())
            vectorised([&] { spread(segment, local); });
}

bool TwistStage::drives(JointIndex joint) const {
    for (const std::array<Segment, 2>& limb : segments_)
        for (const Segment& segment : limb)
            if (std::ranges::count(segment.joints, joint, &TwistJoint::joint) > 0)
                return true;
    return false;
}

} // namespace understudy
