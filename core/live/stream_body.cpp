#include "core/live/stream_body.h"

#include "core/builtin/physique.h"
#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

constexpr std::string_view streamName = "VMC stream";
constexpr float shortestBone = 1e-3F; ///< Metres.

/// In the T-pose of the average mannequin.
Vec3 usualPlace(Role role) {
    static const EnumArray<Role, Vec3> places = [] {
        EnumArray<Role, Vec3> left = builtin::anatomyOf({}).joints;
        left[Role::Jaw] = left[Role::Head] + Vec3(0, 0, 0.02F);
        left[Role::LeftEye] = left[Role::Head] + Vec3(0.03F, 0.06F, 0.07F);
        return left;
    }();
    return sideOf(role) == Side::Right ? mirroredInX(places[mirrored(role)]) : places[role];
}

/// The nearest above it. The hips are among the bones, and are not `role`.
Role parentAmong(const BoneSet& bones, Role role) {
    do
        role = parentRole(role).value_or(Role::Hips);
    while (!bones.has(role));
    return role;
}

/// Those that every Unity humanoid has.
const BoneSet& neededBones() {
    static const BoneSet bones = [] {
        BoneSet all;
        for (const Role role : {Role::Hips, Role::Spine, Role::Head})
            all.set(role);
        for (const LimbRoles& limb : limbRoles)
            for (const Role role : {limb.upper, limb.lower, limb.end})
                all.set(role);
        return all;
    }();
    return bones;
}

/// False for positions that are missing, zero, or in the world, as some senders have them.
bool hasLengths(const VmcPose& pose) {
    constexpr float mostRatio = 3;
    return pose.sent.includes(neededBones()) && std::ranges::all_of(limbRoles, [&](const LimbRoles& limb) {
               const float upper = pose.bones[limb.lower].translation.norm();
               const float lower = pose.bones[limb.end].translation.norm();
               return std::min(upper, lower) > std::max(shortestBone, std::max(upper, lower) / mostRatio);
           });
}

float legOf(const EnumArray<Role, Vec3>& offsets) {
    return offsets[Role::LeftLowerLeg].norm() + offsets[Role::LeftFoot].norm();
}

/// Fingers, toes, eyes and the jaw, which often come from a second device that knows no lengths.
bool isExtremity(Role role) {
    const Role left = sideOf(role) == Side::Right ? mirrored(role) : role;
    return left == Role::Jaw || left == Role::LeftEye || left == Role::LeftToes || left > Role::LeftHand;
}

/// True when no rotation at all is about a T-pose. A VRM 1.0's bones may have any axes, and are sent with them.
bool isNormalised(const StreamSkeleton& skeleton) {
    return std::ranges::all_of(limbRoles, [&](const LimbRoles& limb) {
        return std::ranges::all_of(std::array{limb.lower, limb.end}, [&](Role role) {
            const Vec3 usual = usualPlace(role) - usualPlace(limb.upper);
            return angleBetween(skeleton.offsets[role], usual) < radians(limb.isArm ? 65 : 30);
        });
    });
}

/// From the floor to the hips of one who stands.
float standingHeight(const StreamSkeleton& skeleton) {
    const float usualLeg = usualPlace(Role::LeftUpperLeg).y() - usualPlace(Role::LeftFoot).y();
    const float drop = isNormalised(skeleton) ? -skeleton.offsets[Role::LeftUpperLeg].y() : 0;
    return drop + legOf(skeleton.offsets) * (1 + usualPlace(Role::LeftFoot).y() / usualLeg);
}

Asset assetOf(const StreamSkeleton& skeleton) {
    std::vector<Joint> joints;
    RoleMap roles;
    for (const Role role : allOf<Role>()) {
        if (!skeleton.bones.has(role))
            continue;
        const bool isHips = role == Role::Hips;
        roles.set(role, static_cast<JointIndex>(joints.size()));
        joints.push_back({std::string(roleName(role)),
                          isHips ? noJoint : roles[parentAmong(skeleton.bones, role)],
                          {.translation = isHips ? Vec3(0, standingHeight(skeleton), 0) : skeleton.offsets[role]}});
    }
    return {.file = streamName, .skeleton = Skeleton(std::move(joints)), .roles = roles, .inCoreSpace = true};
}

} // namespace

StreamSkeleton skeletonOf(const VmcPose& pose) {
    constexpr float longestLeg = 10; // Metres. A longer one is in centimetres, under a parent that scales it.
    StreamSkeleton skeleton{.bones = neededBones(), .measured = hasLengths(pose)};
    for (const Role role : allOf<Role>()) {
        skeleton.offsets[role] = role == Role::Hips ? Vec3::Zero() : pose.bones[role].translation;
        if (pose.sent.has(role))
            skeleton.bones.set(role);
    }
    if (skeleton.measured && legOf(skeleton.offsets) > longestLeg)
        skeleton.metresPerUnit = 0.01F;
    const float usualLeg = (usualPlace(Role::LeftUpperLeg) - usualPlace(Role::LeftFoot)).norm();
    const float size = skeleton.measured ? legOf(skeleton.offsets) * skeleton.metresPerUnit / usualLeg : 1;
    for (const Role role : allOf<Role>()) {
        Vec3& offset = skeleton.offsets[role];
        offset *= skeleton.metresPerUnit;
        if (role != Role::Hips && (!skeleton.measured || (isExtremity(role) && offset.isZero())))
            offset = size * (usualPlace(role) - usualPlace(parentAmong(skeleton.bones, role)));
    }
    return skeleton;
}

bool isSameSkeleton(const StreamSkeleton& a, const StreamSkeleton& b) {
    const float tolerance = 0.02F * legOf(a.offsets);
    return a.bones == b.bones && a.measured == b.measured && std::ranges::all_of(allOf<Role>(), [&](Role role) {
               return !a.bones.has(role) || (a.offsets[role] - b.offsets[role]).norm() <= tolerance;
           });
}

StreamBody::StreamBody(const StreamSkeleton& skeleton, const VmcPose& pose) : metresPerUnit_(skeleton.metresPerUnit) {
    Asset asset = assetOf(skeleton);
    const Vec3 standing = asset.skeleton[0].rest.translation;
    if (pose.bones[Role::Hips].translation.norm() * metresPerUnit_ < standing.y() / 4 &&
        std::abs(pose.root.value_or(Transform()).translation.y()) < standing.y() / 4)
        lift_ = standing;
    character_ = {.skeleton = asset.skeleton, .roles = asset.roles.value_or(RoleMap())};
    if (!isNormalised(skeleton)) // The pose is then the only evidence of how the body stands.
        asset.clip = Clip(localPose(pose), 1, asset.clip.frameTime());
    Diagnostics unheard;
    const Overrides known{.metresPerUnit = 1, .up = UpAxis::Y, .floor = 0, .lean = Vec2::Zero(), .repair = false};
    character_ = understand(std::move(asset), known, unheard).character;
    if (!isHumanoid(character_.roles) || !character_.fileTree.empty())
        throw Error({streamName}, "the positions of the sender's bones make no human body");
}

LocalPose StreamBody::localPose(const VmcPose& pose) const {
    LocalPose local = restPose(character_.skeleton);
    for (const Role role : allOf<Role>())
        if (character_.roles.has(role))
            local[character_.roles[role]].rotation = pose.bones[role].rotation;
    const Transform& hips = pose.bones[Role::Hips];
    local[character_.roles[Role::Hips]] =
        pose.root.value_or(Transform()) * Transform{hips.rotation, hips.translation * metresPerUnit_ + lift_};
    return local;
}

} // namespace understudy
