#include "core/edit/body_placement.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/rig/regraft.h"

namespace understudy::edits {
namespace {

/// The children of a removed joint take over its motion.
void removeJoints(Take& take, const std::vector<bool>& removed) {
    const Skeleton& skeleton = take.character.skeleton;
    std::vector<Graft> grafts;
    std::vector<JointIndex> heirs; // For each joint, its graft, or that of the nearest joint above it.
    for (Graft& graft : graftsOf(skeleton)) {
        graft.joint.parent = graft.joint.parent == noJoint ? noJoint : heirs[graft.joint.parent];
        heirs.push_back(removed[graft.source] ? graft.joint.parent : static_cast<JointIndex>(grafts.size()));
        if (!removed[graft.source])
            grafts.push_back(std::move(graft));
    }
    if (grafts.empty())
        throw Error("that would remove every joint; leave at least one");
    std::vector<bool> isParent(grafts.size());
    for (const Graft& graft : grafts)
        if (graft.joint.parent != noJoint)
            isParent[graft.joint.parent] = true;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (const JointIndex heir = heirs[joint];
            removed[joint] && heir != noJoint && !isParent[heir] && !grafts[heir].joint.endSite)
            grafts[heir].joint.endSite = skeleton[joint].rest.translation;
    take = Regraft(skeleton, std::move(grafts)).carry(take);
}

} // namespace

void perform(const RemoveDummyRoot& /*edit*/, Editing& editing) {
    const Skeleton& skeleton = editing.take.character.skeleton;
    const JointIndex body = BodyPlacement(editing.take).body();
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
    const Skeleton& skeleton = take.character.skeleton;
    std::vector<Graft> grafts = graftsOf(skeleton);
    for (Graft& graft : grafts)
        if (graft.joint.parent == noJoint)
            graft.joint.parent = skeleton.size();
    grafts.push_back({{.name = name}, noJoint, {skeleton.space().toCore()}});
    if (const auto& channels = skeleton[0].channels; channels && channels->size() == 6)
        grafts.back().joint.channels = channels;
    take = Regraft(skeleton, std::move(grafts)).carry(take);
}

} // namespace understudy
