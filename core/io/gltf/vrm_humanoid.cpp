#include "core/io/gltf/vrm_humanoid.h"

#include "core/base/text.h"
#include "core/import/rest_pose/checks.h"
#include "core/io/gltf/nodes.h"
#include "core/io/gltf/vrm.h"

#include <fmt/format.h>

namespace understudy::gltf {
namespace {

/// Empty unless the character is a VRM as its file has it.
std::optional<VrmHumanoid> statedHumanoid(const Character& character) {
    const std::string ending = lowerCase(toUtf8(character.file.extension()));
    if (character.rigEdited || (ending != ".vrm" && ending != ".vrma"))
        return std::nullopt;
    const Document document = parseDocument(readBytes(character.file), character.file);
    Diagnostics saidOnReading;
    const std::vector<std::optional<Role>> roles = vrmRoles(document, saidOnReading);
    const std::vector<std::string> names = nodeNames(document);
    const std::vector<int> parents = nodeParents(document);
    VrmHumanoid humanoid{.stated = true};
    std::vector<Affine> worlds;
    for (JointIndex j = 0; j < character.skeleton.size(); ++j) {
        const int own = static_cast<int>(std::ranges::find(names, character.skeleton[j].name) - names.begin());
        if (own == std::ssize(names))
            return std::nullopt;
        Affine world;
        for (int node = own; node >= 0; node = parents[node])
            world = partsOfNode(document.json["nodes"][node]).affine() * world;
        worlds.push_back(toCore(document) * world);
        if (const std::optional<Role>& role = roles[own])
            humanoid.roles.set(*role, j);
    }
    const float lengthRatio = imported::fileLengthRatio(character.skeleton, worlds);
    for (const Affine& world : worlds)
        humanoid.tPose.joints.push_back({rigidPart(world).rotation, world.translation / lengthRatio});
    return humanoid.roles.has(Role::Hips) ? std::optional(humanoid) : std::nullopt;
}

/// A player scales the travel by the height of the hips, so a hips joint that lies near the floor, as the root of a toy
/// figure does, gets a bone between the tops of the legs.
Vec3 hipsPlace(const VrmHumanoid& humanoid) {
    const auto place = [&](Role role) { return humanoid.tPose.position(humanoid.roles[role]); };
    const Vec3 legs = (place(Role::LeftUpperLeg) + place(Role::RightUpperLeg)) / 2;
    return place(Role::Hips).y() < legs.y() / 2 ? legs : place(Role::Hips);
}

/// The nearest joint below a bone that the rig lacks, of those that VRM does not allow without it; or noJoint.
JointIndex jointThatNeeds(Role missing, const RoleMap& roles) {
    for (const Role role : allOf<Role>())
        if (neededParent(role) == missing)
            return roles.has(role) ? roles[role] : jointThatNeeds(role, roles);
    return noJoint;
}

} // namespace

VrmHumanoid humanoidOf(const Character& character, std::string_view use, std::string_view cure) {
    VrmHumanoid humanoid = reportingBadJson(character.file, [&] {
                               return statedHumanoid(character);
                           }).value_or(VrmHumanoid{character.roles, character.reference.world, character.floor});
    for (const Role role : allOf<Role>())
        if (isRequired(role) && !humanoid.roles.has(role))
            throw Error({character.file}, fmt::format("{} needs a whole humanoid, and no joint is the {}; {}", use,
                                                      roleName(role), cure));
    return humanoid;
}

std::vector<VrmBone> bonesOf(const VrmHumanoid& humanoid, VrmEyes eyes) {
    std::vector<VrmBone> bones;
    const auto indexOf = [&](Role role) { return std::ranges::find(bones, role, &VrmBone::role) - bones.begin(); };
    for (const Role role : allOf<Role>()) {
        std::optional<Role> above = parentRole(role);
        while (above && indexOf(*above) == std::ssize(bones))
            above = parentRole(*above);
        const int parent = above ? static_cast<int>(indexOf(*above)) : -1;
        const JointIndex joint = humanoid.roles[role];
        if (joint != noJoint && (eyes == VrmEyes::AsBones || (role != Role::LeftEye && role != Role::RightEye)))
            bones.push_back({role, parent, joint, above ? humanoid.tPose.position(joint) : hipsPlace(humanoid)});
        else if (const std::optional<Vec3> offset = usualOffset(role))
            bones.push_back(
                {role, parent, bones[parent].joint, bones[parent].restWorld + *offset * bones[0].restWorld.y()});
        else if (const JointIndex below = jointThatNeeds(role, humanoid.roles); below != noJoint)
            bones.push_back(
                {role, parent, bones[parent].joint, (bones[parent].restWorld + humanoid.tPose.position(below)) / 2});
    }
    return bones;
}

Transform normalisedLocal(const VrmHumanoid& humanoid, std::span<const VrmBone> bones, std::size_t index,
                          const WorldPose& pose) {
    const VrmBone& bone = bones[index];
    const Quat turn = humanoid.turnOf(bone.joint, pose);
    if (bone.parent < 0) {
        const Vec3 hipsLocal = humanoid.tPose[bone.joint].inverse() * bone.restWorld;
        return {turn.normalized(), pose[bone.joint] * hipsLocal - Vec3(0, humanoid.floor, 0)};
    }
    const VrmBone& parent = bones[bone.parent];
    return {(humanoid.turnOf(parent.joint, pose).conjugate() * turn).normalized(), bone.restWorld - parent.restWorld};
}

} // namespace understudy::gltf
