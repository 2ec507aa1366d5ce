#include "core/rig/joined_rig.h"

#include "core/base/parallel.h"
#include "core/rig/chains.h"

namespace understudy {
namespace {

/// The same world poses on a skeleton whose joint j is `from`'s joint `sources[j]`.
LocalPose reposed(const Skeleton& from, LocalPoseView pose, const std::vector<JointIndex>& parents,
                  const std::vector<JointIndex>& sources) {
    const WorldPose world = toWorld(from, pose);
    LocalPose local(sources.size());
    for (std::size_t joint = 0; joint < sources.size(); ++joint) {
        const JointIndex source = sources[joint];
        const JointIndex above = parents[joint] == noJoint ? noJoint : sources[parents[joint]];
        if (above == from.parent(source))
            local[joint] = pose[source];
        else
            local[joint] = above == noJoint ? world[source] : world[above].inverse() * world[source];
    }
    return local;
}

std::vector<JointIndex> parentsOf(const Skeleton& skeleton) {
    std::vector<JointIndex> parents(skeleton.size());
    std::ranges::transform(skeleton.joints(), parents.begin(), &Joint::parent);
    return parents;
}

Clip reposed(const Skeleton& from, const Clip& clip, const Skeleton& to, const std::vector<JointIndex>& sources) {
    const std::vector<JointIndex> parents = parentsOf(to);
    Clip result = clip;
    parallelFor(clip.frameCount(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t f = begin; f < end; ++f)
            std::ranges::copy(reposed(from, clip.frame(f), parents, sources), result.frame(f).begin());
    });
    return result;
}

} // namespace

std::optional<JoinedRig> JoinedRig::of(const Character& own, const std::vector<Leg>& legs) {
    std::vector<JointIndex> parents = parentsOf(own.skeleton);
    for (const Leg& leg : legs)
        for (std::size_t i = 1; i < leg.joints.size(); ++i)
            if (!own.skeleton.isAncestor(leg.joints[i - 1], leg.joints[i]))
                parents[leg.joints[i]] = leg.joints[i - 1];
    if (parents == parentsOf(own.skeleton))
        return std::nullopt;
    return JoinedRig(own, parents);
}

JoinedRig::JoinedRig(const Character& own, const std::vector<JointIndex>& parents)
    : own_(&own.skeleton), joined_(own), joinedJoints_(parents.size(), noJoint) {
    std::vector<Joint> joints;
    std::vector<JointIndex> joinedParents;
    const auto add = [&](const auto& self, JointIndex joint) -> JointIndex {
        if (joint == noJoint || joinedJoints_[joint] != noJoint)
            return joint == noJoint ? noJoint : joinedJoints_[joint];
        joinedParents.push_back(self(self, parents[joint]));
        joints.push_back(own.skeleton[joint]);
        joints.back().parent = joinedParents.back();
        ownJoints_.push_back(joint);
        return joinedJoints_[joint] = static_cast<JointIndex>(joints.size()) - 1;
    };
    for (JointIndex joint = 0; joint < own.skeleton.size(); ++joint)
        add(add, joint);

    const LocalPose rest = reposed(own.skeleton, restPose(own.skeleton), joinedParents, ownJoints_);
    for (std::size_t joint = 0; joint < joints.size(); ++joint)
        joints[joint].rest = rest[joint];
    joined_.skeleton = Skeleton(std::move(joints), own.skeleton.space());
    joined_.reference.local = reposed(own.skeleton, own.reference.local, joinedParents, ownJoints_);
    joined_.reference.world = toWorld(joined_.skeleton, joined_.reference.local);
    for (RoleBinding& role : joined_.roles.bindings)
        role.joint = role.joint == noJoint ? noJoint : joinedJoints_[role.joint];
    renumberChains(joined_.chains, joinedJoints_);
    if (!own.mesh || std::ranges::is_sorted(ownJoints_))
        return;
    auto mesh = std::make_shared<SkinnedMesh>(*own.mesh);
    for (MeshPart& part : mesh->parts)
        for (VertexWeights& vertex : part.weights)
            for (std::uint16_t& joint : vertex.joints)
                joint = static_cast<std::uint16_t>(joinedJoints_[joint]);
    joined_.mesh = std::move(mesh);
}

Clip JoinedRig::fromOwn(const Clip& clip) const {
    return reposed(*own_, clip, joined_.skeleton, ownJoints_);
}

Clip JoinedRig::toOwn(const Clip& clip) const {
    return reposed(joined_.skeleton, clip, *own_, joinedJoints_);
}

} // namespace understudy
