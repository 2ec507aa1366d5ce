#include "core/edit/figure.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/rig/chains.h"

namespace understudy::edits {
namespace {

VertexWeights renumbered(const VertexWeights& old, const std::vector<JointIndex>& heirs) {
    std::array<std::pair<float, std::uint16_t>, 4> merged{};
    for (std::size_t i = 0; i < merged.size(); ++i) {
        const auto joint = static_cast<std::uint16_t>(heirs[old.joints[i]]);
        auto* slot = std::ranges::find_if(merged, [&](const auto& m) { return m.first == 0 || m.second == joint; });
        if (old.weights[i] > 0)
            *slot = {slot->first + old.weights[i], joint};
    }
    std::ranges::sort(merged, std::greater{});
    VertexWeights weights;
    for (std::size_t i = 0; i < merged.size(); ++i)
        std::tie(weights.weights[i], weights.joints[i]) = merged[i];
    return weights;
}

/// A new hierarchy, and how the old one's joints and poses carry over to it.
struct Regrafting {
    std::vector<Joint> joints;
    std::vector<JointIndex> places; ///< Each old joint's new index, or noJoint.
    std::vector<JointIndex> heirs;  ///< The new joint that takes each old one's skin.
    std::function<void(LocalPoseView, LocalPoseRef)> carry;
};

void regraft(Take& take, Regrafting graft) {
    Character& character = take.character;
    const auto count = static_cast<int>(graft.joints.size());
    Clip clip = Clip::uninitialised(count, take.clip.frameCount(), take.clip.frameTime());
    forFrames({0, clip.frameCount()}, [&](int frame) { graft.carry(take.clip.frame(frame), clip.frame(frame)); });
    LocalPose reference(count);
    LocalPose rest(count);
    graft.carry(character.reference.local, reference);
    graft.carry(restPose(character.skeleton), rest);
    for (JointIndex joint = 0; joint < count; ++joint)
        graft.joints[joint].rest = rest[joint];

    clip.name = std::move(take.clip.name);
    clip.loops = take.clip.loops;
    clip.curves = std::move(take.clip.curves);
    take.clip = std::move(clip);
    character.skeleton = Skeleton(std::move(graft.joints), character.skeleton.space());
    character.reference = {reference, toWorld(character.skeleton, reference)};
    for (RoleBinding& binding : character.roles.bindings)
        if (binding.joint != noJoint)
            binding = graft.places[binding.joint] == noJoint
                          ? RoleBinding{}
                          : RoleBinding{graft.places[binding.joint], binding.confidence};
    renumberChains(character.chains, graft.places);
    if (character.mesh) {
        auto mesh = std::make_shared<SkinnedMesh>(*character.mesh);
        for (MeshPart& part : mesh->parts)
            for (VertexWeights& weights : part.weights)
                weights = renumbered(weights, graft.heirs);
        character.mesh = std::move(mesh);
    }
}

/// The children of a removed joint take over its motion.
void removeJoints(Take& take, const std::vector<bool>& removed) {
    const Skeleton skeleton = take.character.skeleton;
    Regrafting graft;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const JointIndex parent = skeleton.parent(joint);
        const JointIndex above = parent == noJoint ? noJoint : graft.heirs[parent];
        graft.places.push_back(removed[joint] ? noJoint : static_cast<JointIndex>(graft.joints.size()));
        graft.heirs.push_back(removed[joint] ? above : graft.places.back());
        if (!removed[joint]) {
            graft.joints.push_back(skeleton[joint]);
            graft.joints.back().parent = above;
        }
    }
    if (graft.joints.empty())
        throw Error("that would remove every joint; leave at least one");

    std::vector<bool> isParent(graft.joints.size());
    for (const Joint& joint : graft.joints)
        if (joint.parent != noJoint)
            isParent[joint.parent] = true;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (const JointIndex heir = graft.heirs[joint];
            removed[joint] && heir != noJoint && !isParent[heir] && !graft.joints[heir].endSite)
            graft.joints[heir].endSite = skeleton[joint].rest.translation;

    std::ranges::replace(graft.heirs, noJoint, 0);
    graft.carry = [&, places = graft.places](LocalPoseView from, LocalPoseRef to) {
        for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
            if (removed[joint])
                continue;
            Transform& local = to[places[joint]] = from[joint];
            for (JointIndex up = skeleton.parent(joint); up != noJoint && removed[up]; up = skeleton.parent(up))
                local = from[up] * local;
        }
    };
    regraft(take, std::move(graft));
}

} // namespace

void perform(const RemoveDummyRoot& /*edit*/, Editing& editing) {
    const Skeleton& skeleton = editing.take.character.skeleton;
    const JointIndex body = Figure(editing.take).body();
    if (skeleton.parent(body) == noJoint) {
        editing.diagnostics.note({editing.take.character.file}, "there is no joint above the hips to remove");
        return;
    }
    std::vector<bool> removed(skeleton.size());
    for (JointIndex joint = skeleton.parent(body); joint != noJoint; joint = skeleton.parent(joint))
        removed[joint] = true;
    removeJoints(editing.take, removed);
}

void perform(const RemoveJoints& edit, Editing& editing) {
    if (edit.joints.empty())
        return;
    const Skeleton& skeleton = editing.take.character.skeleton;
    std::vector<bool> removed(skeleton.size());
    for (const JointIndex joint : jointsNamed(editing.take.character, edit.joints))
        removed[joint] = true;
    for (JointIndex joint = 0; edit.descendants && joint < skeleton.size(); ++joint)
        if (skeleton.parent(joint) != noJoint && removed[skeleton.parent(joint)])
            removed[joint] = true;
    removeJoints(editing.take, removed);
}

} // namespace understudy::edits

namespace understudy {

void addRootJoint(Take& take, const std::string& name) {
    const Skeleton skeleton = take.character.skeleton;
    edits::Regrafting graft;
    graft.joints.push_back({.name = name});
    if (const auto& channels = skeleton[0].channels; channels && channels->size() == 6)
        graft.joints[0].channels = channels;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        graft.joints.push_back(skeleton[joint]);
        graft.joints.back().parent += 1;
        graft.places.push_back(joint + 1);
    }
    graft.heirs = graft.places;
    graft.carry = [&](LocalPoseView from, LocalPoseRef to) {
        to[0] = {skeleton.space().toCore()};
        for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
            to[joint + 1] = skeleton.parent(joint) == noJoint ? to[0].inverse() * from[joint] : from[joint];
    };
    regraft(take, std::move(graft));
}

} // namespace understudy
