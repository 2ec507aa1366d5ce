#include "core/rig/whole_body.h"

#include "core/base/parallel.h"
#include "core/rig/body_measures.h"
#include "core/rig/stand_ins.h"

#include <cassert>

namespace understudy {
namespace {

/// Each joint's place in an order that has parents first, and otherwise is as near to the given one as it can be.
std::vector<JointIndex> placesWithParentsFirst(const std::vector<Joint>& joints) {
    std::vector<JointIndex> places(joints.size(), noJoint);
    JointIndex next = 0;
    for (std::size_t first = 0; first < joints.size(); ++first) {
        std::vector<JointIndex> waiting;
        for (auto joint = static_cast<JointIndex>(first); joint != noJoint && places[joint] == noJoint;
             joint = joints[joint].parent)
            waiting.push_back(joint);
        for (; !waiting.empty(); waiting.pop_back())
            places[waiting.back()] = next++;
    }
    return places;
}

/// M T M for the reflection M in x = 0, which is a rigid motion again.
Transform mirrorImage(const Transform& transform) {
    const Quat& turn = transform.rotation;
    return {Quat(turn.w(), turn.x(), -turn.y(), -turn.z()), mirroredInX(transform.translation)};
}

Transform worldOfLink(const WholeBody::Link& link, const WorldPose& own) {
    if (link.planeCarrier == noJoint)
        return own[link.own] * link.offsetLocal;
    const Transform plane = own[link.planeCarrier] * link.planeLocal;
    return plane * mirrorImage(plane.inverse() * own[link.own]);
}

Transform relativeToParent(const Skeleton& skeleton, const WorldPose& world, JointIndex joint) {
    const JointIndex parent = skeleton.parent(joint);
    Transform local = parent == noJoint ? world[joint] : world[parent].inverse() * world[joint];
    local.rotation.normalize();
    return local;
}

template <class Convert>
Clip convertedClip(const Clip& from, int joints, Convert convert) {
    Clip to = Clip::uninitialised(joints, from.frameCount(), from.frameTime());
    to.name = from.name;
    to.loops = from.loops;
    to.curves = from.curves;
    parallelFor(from.frameCount(), 256, [&](std::size_t begin, std::size_t end) {
        WorldPose before;
        WorldPose after;
        for (std::size_t frame = begin; frame < end; ++frame)
            convert(from.frame(frame), to.frame(frame), before, after);
    });
    return to;
}

} // namespace

WholeBody::WholeBody(const Skeleton& own, const RoleMap& roles, const TrunkPose& standing) : own_(own) {
    assert(needsWholeBody(own, roles));
    const WholeBodyDraft draft = draftWholeBody(own, roles, standing);
    const std::vector<JointIndex> places = placesWithParentsFirst(draft.joints);
    const auto placeOf = [&](JointIndex joint) { return joint == noJoint ? noJoint : places[joint]; };
    const auto keepsPivot = [&](JointIndex joint) {
        return joint == noJoint || draft.links[joint].offsetLocal.translation.isZero(0);
    };
    std::vector<Joint> joints(places.size());
    links_.resize(places.size());
    for (JointIndex joint = 0; joint < std::ssize(places); ++joint) {
        const JointIndex parent = draft.joints[joint].parent;
        joints[places[joint]] = draft.joints[joint];
        joints[places[joint]].parent = placeOf(parent);
        links_[places[joint]] = draft.links[joint];
        links_[places[joint]].keepsLocal =
            joint < own.size() && parent == own.parent(joint) && keepsPivot(joint) && keepsPivot(parent);
    }
    wholeOfOwn_.assign(places.begin(), places.begin() + own.size());
    for (const Role role : allOf<Role>())
        roles_.set(role, placeOf(draft.roles[role]), draft.roles.bindings[role].confidence);

    skeleton_ = Skeleton(joints);
    const LocalPose rest = fromOwn(restPose(own));
    for (std::size_t joint = 0; joint < joints.size(); ++joint)
        joints[joint].rest = rest[joint];
    skeleton_ = Skeleton(std::move(joints), own.space());
}

void WholeBody::fromOwn(LocalPoseView own, LocalPoseRef whole, WorldPose& ownWorld, WorldPose& wholeWorld) const {
    toWorld(own_, own, ownWorld);
    wholeWorld.joints.resize(links_.size());
    for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
        const Link& link = links_[joint];
        wholeWorld[joint] = worldOfLink(link, ownWorld);
        whole[joint] = link.keepsLocal ? own[link.own] : relativeToParent(skeleton_, wholeWorld, joint);
    }
}

void WholeBody::toOwn(LocalPoseView whole, LocalPoseRef own, WorldPose& wholeWorld, WorldPose& ownWorld) const {
    toWorld(skeleton_, whole, wholeWorld);
    ownWorld.joints.resize(wholeOfOwn_.size());
    for (JointIndex joint = 0; joint < own_.size(); ++joint) {
        const JointIndex inWhole = wholeOfOwn_[joint];
        ownWorld[joint] = wholeWorld[inWhole] * links_[inWhole].offsetLocal.inverse();
        own[joint] = links_[inWhole].keepsLocal ? whole[inWhole] : relativeToParent(own_, ownWorld, joint);
    }
}

LocalPose WholeBody::fromOwn(LocalPoseView own) const {
    LocalPose whole(links_.size());
    WorldPose before;
    WorldPose after;
    fromOwn(own, whole, before, after);
    return whole;
}

LocalPose WholeBody::toOwn(LocalPoseView whole) const {
    LocalPose own(wholeOfOwn_.size());
    WorldPose before;
    WorldPose after;
    toOwn(whole, own, before, after);
    return own;
}

Clip WholeBody::fromOwn(const Clip& own) const {
    return convertedClip(own, skeleton_.size(), [&](auto&&... poses) { fromOwn(poses...); });
}

Clip WholeBody::toOwn(const Clip& whole) const {
    return convertedClip(whole, own_.size(), [&](auto&&... poses) { toOwn(poses...); });
}

JointIndex WholeBody::toOwn(JointIndex whole) const {
    return wholeOfOwn_[links_[whole].own] == whole ? links_[whole].own : noJoint;
}

std::shared_ptr<const SkinnedMesh> WholeBody::fromOwn(const std::shared_ptr<const SkinnedMesh>& own) const {
    if (!own)
        return own;
    auto mesh = std::make_shared<SkinnedMesh>(*own);
    for (MeshPart& part : mesh->parts)
        for (VertexWeights& vertex : part.weights)
            for (std::uint16_t& joint : vertex.joints)
                joint = static_cast<std::uint16_t>(wholeOfOwn_[joint]);
    return mesh;
}

Character WholeBody::fromOwn(const Character& own) const {
    Character whole = own;
    whole.skeleton = skeleton_;
    whole.roles = roles_;
    whole.reference.local = fromOwn(own.reference.local);
    whole.reference.world = toWorld(skeleton_, whole.reference.local);
    whole.mesh = fromOwn(own.mesh);
    return whole;
}

} // namespace understudy
