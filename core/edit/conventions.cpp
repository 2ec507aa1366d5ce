#include "core/anim/joint_scales.h"
#include "core/anim/mesh_tools.h"
#include "core/edit/body_placement.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/math/euler.h"
#include "core/math/rotation.h"
#include "core/rig/presets.h"

#include <set>

namespace understudy::edits {
namespace {

void changeJoints(Character& character, const std::function<void(Joint&, JointIndex)>& change) {
    std::vector<Joint> joints = character.skeleton.joints();
    for (JointIndex joint = 0; joint < character.skeleton.size(); ++joint)
        change(joints[joint], joint);
    character.skeleton = Skeleton(std::move(joints), character.skeleton.space());
}

/// Turns each joint's own axes, world = world * turn, without moving anything. A skin needs no change, as its rest
/// and its poses turn alike.
void turnAxes(Take& take, const std::vector<Quat>& turns) {
    Character& character = take.character;
    const auto turn = [&](Transform& local, JointIndex joint) {
        if (const JointIndex parent = character.skeleton.parent(joint); parent != noJoint)
            local = Transform{turns[parent].conjugate()} * local;
        local.rotation = (local.rotation * turns[joint]).normalized();
    };
    const auto turnPose = [&](LocalPoseRef pose) {
        for (JointIndex joint = 0; joint < character.skeleton.size(); ++joint)
            turn(pose[joint], joint);
    };
    forFrames({0, take.clip.frameCount()}, [&](int frame) { turnPose(take.clip.frame(frame)); });
    turnPose(character.reference.local);
    changeJoints(character, [&](Joint& joint, JointIndex index) {
        turn(joint.rest, index);
        if (joint.endSite)
            joint.endSite = turns[index].conjugate() * *joint.endSite;
    });
    character.reference.world = toWorld(character.skeleton, character.reference.local);
}

std::shared_ptr<const SkinnedMesh> boundIn(SkinnedMesh mesh, const WorldPose& rest, const WorldPose& pose) {
    const std::vector<Transform> skinning = skinningTransforms(rest, pose);
    for (MeshPart& part : mesh.parts)
        bindInPose(part, skinning);
    return std::make_shared<const SkinnedMesh>(std::move(mesh));
}

/// In the T-pose: toward the end site, or the child that is most in line with the others.
Vec3 boneDirection(const Character& character, JointIndex joint) {
    const Skeleton& skeleton = character.skeleton;
    const WorldPose& reference = character.reference.world;
    if (joint == character.roles[Role::Hips] || joint == character.roles[Role::Head])
        return Vec3::UnitY();
    Vec3 sum = reference.rotation(joint) * skeleton[joint].endSite.value_or(Vec3::Zero());
    for (const JointIndex child : skeleton.children(joint))
        sum += reference.position(child) - reference.position(joint);
    if (sum.norm() < 1e-5F && skeleton.parent(joint) != noJoint)
        sum = reference.position(joint) - reference.position(skeleton.parent(joint));
    return sum.norm() < 1e-5F ? Vec3::UnitY() : sum.normalized();
}

} // namespace

void perform(const Scale& edit, Editing& editing) {
    Skeleton& skeleton = editing.take.character.skeleton;
    skeleton = Skeleton(skeleton.joints(), {skeleton.space().metresPerUnit / edit.factor, skeleton.space().up});
}

void perform(const SetUpAxis& edit, Editing& editing) {
    Skeleton& skeleton = editing.take.character.skeleton;
    const FileSpace space{skeleton.space().metresPerUnit, edit.up};
    turnAxes(editing.take, std::vector<Quat>(skeleton.size(), skeleton.space().toCore().conjugate() * space.toCore()));
    skeleton = Skeleton(skeleton.joints(), space);
}

void perform(const SetOrder& edit, Editing& editing) {
    changeJoints(editing.take.character, [&](Joint& joint, JointIndex /*index*/) {
        if (!joint.channels) {
            joint.channels.emplace();
            if (joint.parent == noJoint)
                joint.channels = std::vector{Channel::XPosition, Channel::YPosition, Channel::ZPosition};
        }
        std::erase_if(*joint.channels, [](Channel channel) { return channel >= Channel::XRotation; });
        for (const Axis axis : axesOf(edit.order))
            joint.channels->push_back(static_cast<Channel>(int(Channel::XRotation) + int(axis)));
    });
}

void perform(const RenameJoints& edit, Editing& editing) {
    Character& character = editing.take.character;
    const NamePreset& preset = *findNamePreset(edit.preset);
    std::vector<std::string> names(character.skeleton.size());
    std::set<std::string> taken;
    for (const Role role : allOf<Role>())
        if (character.roles.has(role) && !preset.joints[role].empty())
            taken.insert(names[character.roles[role]] = preset.joints[role]);
    if (taken.empty())
        throw Error("no joint has a role to take a name from; map the skeleton first");
    std::map<std::string, std::string> renamed;
    changeJoints(character, [&](Joint& joint, JointIndex index) {
        std::string& newName = renamed[joint.name];
        if (!names[index].empty())
            joint.name = names[index];
        else
            while (!taken.insert(joint.name).second)
                joint.name += "_extra";
        newName = joint.name;
    });
    moveScaleCurves(editing.take.clip, renamed);
}

void perform(const RestAsTPose& /*edit*/, Editing& editing) {
    Character& character = editing.take.character;
    std::vector<Quat> turns;
    for (const Transform& world : character.reference.world.joints)
        turns.push_back(world.rotation.conjugate() * character.skeleton.space().toCore());
    turnAxes(editing.take, turns);
    if (character.mesh)
        character.mesh = boundIn(*character.mesh, toWorld(character.skeleton, restPose(character.skeleton)),
                                 character.reference.world);
    changeJoints(character, [&](Joint& joint, JointIndex index) { joint.rest = character.reference.local[index]; });
}

void perform(const SetRoll& edit, Editing& editing) {
    Character& character = editing.take.character;
    std::vector<Quat> turns(character.skeleton.size(), Quat::Identity());
    for (const JointIndex joint : jointsNamed(character, edit.joints)) {
        const Vec3 along = boneDirection(character, joint);
        Vec3 toward = edit.toward.normalized();
        if (across(toward, along).norm() < 0.05F)
            toward = std::abs(along.y()) < 0.7F ? Vec3::UnitY() : Vec3::UnitZ();
        turns[joint] = character.reference.world.rotation(joint).conjugate() *
                       rotationAligning(Vec3::UnitY(), Vec3::UnitZ(), along, toward);
    }
    const LocalPose before = restPose(character.skeleton);
    turnAxes(editing.take, turns);
    // A BVH has no rest rotations: it holds a bone's axes by giving the OFFSETs in them. A skin needs its bind pose.
    if (!character.mesh)
        changeJoints(character, [&](Joint& joint, JointIndex index) { joint.rest.rotation = before[index].rotation; });
}

} // namespace understudy::edits
