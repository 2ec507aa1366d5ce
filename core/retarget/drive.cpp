#include "core/retarget/drive.h"

#include "core/base/parallel.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

#include <cassert>

namespace understudy {
namespace {

std::vector<JointIndex> jointsIn(const Character& character, BodyRegions regions) {
    const std::vector<BodyRegion> ofJoints = regionsOfJoints(character.skeleton, character.roles);
    std::vector<JointIndex> joints;
    for (JointIndex joint = 0; joint < character.skeleton.size(); ++joint)
        if (regions.has(ofJoints[joint]))
            joints.push_back(joint);
    return joints;
}

void holdJoints(const std::vector<JointIndex>& joints, const LocalPose& pose, Clip& clip) {
    for (int frame = 0; frame < clip.frameCount() && !joints.empty(); ++frame)
        for (const JointIndex joint : joints)
            clip.frame(frame)[joint] = pose[joint];
}

/// `pose` moved so that its ankles are as far above the character's floor as in the T-pose.
LocalPose stoodOnFloor(const Character& character, LocalPose pose) {
    if (!isHumanoid(character.roles))
        return pose;
    const Skeleton& skeleton = character.skeleton;
    const Role lowest = hasBothSides(character.roles, Role::LeftFoot) ? Role::LeftFoot : Role::LeftUpperLeg;
    const float rise = character.floor + middleOfSides(character.reference.world, character.roles, lowest).y() -
                       middleOfSides(toWorld(skeleton, pose), character.roles, lowest).y();
    const JointIndex root = bodyRoot(skeleton, character.roles);
    pose[root].translation +=
        worldTransform(skeleton, pose, skeleton.parent(root)).rotation.conjugate() * Vec3(0, rise, 0);
    return pose;
}

/// The body stands as in the T-pose, since a file's rest pose may lie anywhere and face any way.
LocalPose poseAtRest(const Character& character) {
    LocalPose pose = character.reference.local;
    const Skeleton& skeleton = character.skeleton;
    const JointIndex root = isHumanoid(character.roles) ? bodyRoot(skeleton, character.roles) : noJoint;
    for (JointIndex joint = root + 1; joint < skeleton.size() && character.reference.fromRest; ++joint)
        pose[joint].rotation = skeleton[joint].rest.rotation;
    return stoodOnFloor(character, std::move(pose));
}

float headingOfHips(const Character& character, LocalPoseView pose) {
    const JointIndex hips = character.roles[Role::Hips];
    const Quat turn =
        worldTransform(character.skeleton, pose, hips).rotation * character.reference.world.rotation(hips).conjugate();
    return twistAngle(turn, Vec3::UnitY());
}

} // namespace

BodyRegions regionsHeld(const RoleMap& source, const RoleMap& target) {
    if (isHumanoid(source) || !hasLimbs(source))
        return {};
    BodyRegions held = BodyRegions::none();
    for (const Role role : allOf<Role>())
        if (source.has(role))
            held = held | BodyRegions::of(regionOf(role));
    for (const LimbRoles& limb : limbRoles) {
        if (!source.has(limb.upper))
            held = held.without(BodyRegions::of(regionOf(limb.upper)));
        if (limb.isArm && !source.has(limb.lower) && target.has(limb.lower))
            held = held.without(BodyRegions::of(regionOf(limb.end)));
    }
    if (!source.has(Role::LeftUpperLeg) && !source.has(Role::RightUpperLeg))
        held = held.without(BodyRegions::of(BodyRegion::Hips));
    return held;
}

void standOnStandIns(Take& whole) {
    constexpr float mostTwist = radians(45);
    const Character& character = whole.character;
    assert(isHumanoid(character.roles));
    if (whole.clip.empty())
        return;
    const Skeleton& skeleton = character.skeleton;
    const JointIndex hips = character.roles[Role::Hips];
    Vec2 usual = Vec2::Zero();
    for (int frame = 0; frame < whole.clip.frameCount(); ++frame) {
        const float heading = headingOfHips(character, whole.clip.frame(frame));
        usual += Vec2(std::cos(heading), std::sin(heading));
    }
    float feet = std::atan2(usual.y(), usual.x());
    Vec3 place = worldTransform(skeleton, whole.clip.frame(0), hips).translation;
    place.y() = character.floor + character.referencePosition(Role::Hips).y();
    for (int frame = 0; frame < whole.clip.frameCount(); ++frame) {
        const LocalPoseRef pose = whole.clip.frame(frame);
        const float twist = std::remainder(headingOfHips(character, pose) - feet, 2 * pi);
        feet += twist - std::clamp(twist, -mostTwist, mostTwist);
        const Transform standing{rotationAbout(Vec3::UnitY(), feet) * character.reference.world.rotation(hips), place};
        const Quat lean = standing.rotation.conjugate() * worldTransform(skeleton, pose, hips).rotation;
        pose[hips] = worldTransform(skeleton, pose, skeleton.parent(hips)).inverse() * standing;
        for (const JointIndex child : skeleton.children(hips))
            if (child != character.roles[Role::LeftUpperLeg] && child != character.roles[Role::RightUpperLeg])
                pose[child].rotation = (lean * pose[child].rotation).normalized();
    }
}

void stillOtherRegions(BodyRegions driven, Take& take) {
    // Hips that move need their legs under them, or the floor would be misjudged.
    if (driven.has(BodyRegion::Hips))
        driven = driven | BodyRegions::of(BodyRegion::LeftLeg) | BodyRegions::of(BodyRegion::RightLeg);
    const Character& character = take.character;
    if (isHumanoid(character.roles))
        holdJoints(jointsIn(character, BodyRegions().without(driven)),
                   stoodOnFloor(character, character.reference.local), take.clip);
}

void restOtherRegions(const Character& character, BodyRegions driven, Clip& clip) {
    if (driven != BodyRegions())
        holdJoints(jointsIn(character, BodyRegions().without(driven)), poseAtRest(character), clip);
}

void overlayRegions(const Character& character, BodyRegions regions, const Clip& overlay, Clip& clip) {
    assert(!overlay.empty() && overlay.jointCount() == clip.jointCount());
    const std::vector<JointIndex> joints = jointsIn(character, regions);
    parallelFor(clip.frameCount(), 256, [&](std::size_t begin, std::size_t end) {
        LocalPose pose(clip.jointCount());
        for (std::size_t frame = begin; frame < end; ++frame) {
            sample(overlay, static_cast<double>(frame) * clip.frameTime(), pose);
            for (const JointIndex joint : joints)
                clip.frame(frame)[joint] = pose[joint];
        }
    });
}

} // namespace understudy
