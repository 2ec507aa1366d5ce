#include "core/import/anatomy/joint_tree.h"

#include "core/rig/body_measures.h"

namespace understudy {

JointTree::JointTree(const Skeleton& skeleton, const Clip& clip, const SkinnedMesh* mesh)
    : parents_(parentsOf(skeleton)) {
    const bool atRest = mesh != nullptr || clip.empty();
    const WorldPose pose = atRest ? toWorld(skeleton, restPose(skeleton)) : toWorld(skeleton, clip.frame(0));
    const std::vector<bool> deforming = deformingJoints(skeleton, mesh);
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const std::string& name = skeleton[joint].name;
        facts_.push_back({parseJointName(name), nameStem(name), nameFamily(name), pose.position(joint)});
        facts_.back().deforms = deforming.empty() || deforming[joint];
    }
    for (const MeshPart& part : mesh != nullptr ? std::span(mesh->parts) : std::span<const MeshPart>())
        for (std::size_t v = 0; v < part.weights.size(); ++v) {
            constexpr std::size_t densely = 64; // Past this many points, a joint keeps one in so many.
            const VertexWeights& vertex = part.weights[v];
            for (std::size_t i = 0; i < vertex.joints.size() && vertex.weights[i] > 0; ++i) {
                Facts& own = facts_[vertex.joints[i]];
                own.carries = true;
                own.blends = own.blends || vertex.weights[i] < 1;
                if (own.skin.empty() || (i == 0 && (own.skin.size() < densely || v % densely == 0)))
                    own.skin.push_back(part.positions[v]);
            }
        }
    // With no skin, a root that the body has walked away from must not count.
    const auto isNamed = [](const Facts& joint) { return joint.name.part != NamedPart::None && !joint.name.helper; };
    const bool byNames = deforming.empty() && std::ranges::any_of(facts_, isNamed);
    Eigen::AlignedBox3f box;
    for (const Facts& joint : facts_)
        if (byNames ? isNamed(joint) : joint.deforms)
            box.extend(joint.position);
    if (!box.isEmpty()) {
        middle_ = box.center();
        size_ = box.sizes().maxCoeff();
    }
}

bool JointTree::isAncestor(JointIndex ancestor, JointIndex joint) const {
    while (joint != noJoint && joint != ancestor)
        joint = parents_[joint];
    return joint != noJoint;
}

JointIndex JointTree::commonAncestor(JointIndex a, JointIndex b) const {
    while (a != noJoint && !isAncestor(a, b))
        a = parents_[a];
    return a;
}

std::vector<JointIndex> JointTree::branch(JointIndex top) const {
    std::vector<JointIndex> joints;
    for (JointIndex joint = 0; joint < count(); ++joint)
        if (isAncestor(top, joint))
            joints.push_back(joint);
    return joints;
}

void JointTree::hang(JointIndex joint, JointIndex parent) {
    if (parent != noJoint && !isAncestor(joint, parent))
        parents_[joint] = parent;
}

void JointTree::hangAlone(JointIndex joint, JointIndex parent) {
    std::ranges::replace(parents_, JointIndex{joint}, JointIndex{parents_[joint]});
    hang(joint, parent);
}

void JointTree::hangAsCopy(JointIndex copy, JointIndex original) {
    hang(copy, original);
    facts_[copy].isCopy = true;
}

} // namespace understudy
