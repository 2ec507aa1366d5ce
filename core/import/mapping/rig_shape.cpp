#include "core/import/mapping/rig_shape.h"

#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

#include <map>
#include <set>

namespace understudy {

RigShape::RigShape(const Skeleton& skeleton, const Clip& motion, const SkinnedMesh* mesh)
    : skeleton_(skeleton), joints_(skeleton.size()) {
    constexpr std::int64_t mostPoses = 32;
    const std::int64_t count = std::min<std::int64_t>(mostPoses, motion.frameCount());
    for (std::int64_t i = 0; i < count; ++i)
        poses_.push_back(toWorld(skeleton, motion.frame(i * motion.frameCount() / count)));
    if (poses_.empty())
        poses_.push_back(toWorld(skeleton, restPose(skeleton)));
    std::vector<std::optional<Side>> limbSides(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        JointName& name = joints_[joint].name = parseJointName(skeleton[joint].name);
        std::optional<Side>& side = limbSides[joint];
        if (skeleton.parent(joint) != noJoint)
            side = limbSides[skeleton.parent(joint)];
        if (name.side && side)
            name.side = side;
        else if (name.side && name.part >= NamedPart::Clavicle && !name.helper)
            side = name.side;
    }
    if (const std::vector<bool> deforming = deformingJoints(skeleton, mesh); !deforming.empty())
        markUsable(deforming);
    excludeCopies();
    excludeAttachments();
    measureBones();
    findTwins();
}

float RigShape::distance(JointIndex a, JointIndex b) const {
    float sum = 0;
    for (const WorldPose& pose : poses_)
        sum += (pose.position(a) - pose.position(b)).norm();
    return sum / static_cast<float>(poses_.size());
}

bool RigShape::isTip(JointIndex joint) const {
    const JointIndex parent = skeleton_.parent(joint);
    return mainChild(joint) == noJoint && parent != noJoint &&
           (joints_[joint].bare || (turns(parent) && !turns(joint)));
}

float RigShape::pathLength(JointIndex ancestor, JointIndex joint) const {
    return joints_[joint].depth - joints_[ancestor].depth;
}

std::vector<JointIndex> RigShape::below(JointIndex joint) const {
    std::vector<JointIndex> found{joint};
    for (std::size_t i = 0; i < found.size(); ++i)
        for (const JointIndex child : skeleton_.children(found[i]))
            if (usable(child))
                found.push_back(child);
    found.erase(found.begin());
    return found;
}

void RigShape::markUsable(const std::vector<bool>& deforming) {
    std::vector<bool> moves = deforming;
    for (JointIndex joint = skeleton_.size() - 1; joint >= 0; --joint)
        if (moves[joint] && skeleton_.parent(joint) != noJoint)
            moves[skeleton_.parent(joint)] = true;
    // A bare leaf under a skinned joint still says where that bone ends.
    for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
        const JointIndex parent = skeleton_.parent(joint);
        joints_[joint].bare = !deforming[joint];
        joints_[joint].usable =
            moves[joint] || (parent != noJoint && deforming[parent] && skeleton_.children(parent).size() == 1);
    }
}

/// A copy lies on its parent and has its name, and no part of the body hangs from it.
void RigShape::excludeCopies() {
    std::vector<bool> carriesParts(joints_.size());
    for (JointIndex joint = skeleton_.size() - 1; joint >= 0; --joint) {
        const JointIndex parent = skeleton_.parent(joint);
        if (parent == noJoint)
            continue;
        const JointName& own = name(joint);
        const bool isPart = own.part != NamedPart::None;
        const bool isCopy = isPart && !carriesParts[joint] && own.part == name(parent).part &&
                            distance(joint, parent) < 0.1F * distance(parent, std::max(skeleton_.parent(parent), 0));
        joints_[joint].usable = joints_[joint].usable && !isCopy;
        carriesParts[parent] = carriesParts[parent] || carriesParts[joint] || (isPart && !isCopy);
    }
}

/// A joint that only bears such a name, and has the body below it, stays.
void RigShape::excludeAttachments() {
    std::vector<bool> carriesBones(joints_.size());
    for (JointIndex joint = skeleton_.size() - 1; joint >= 0; --joint) {
        Measures& own = joints_[joint];
        if (own.name.attachment && !carriesBones[joint])
            own.usable = false;
        else if (skeleton_.parent(joint) != noJoint && own.usable && (carriesBones[joint] || !own.name.helper))
            carriesBones[skeleton_.parent(joint)] = true;
    }
}

void RigShape::measureBones() {
    for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
        Measures& own = joints_[joint];
        own.reach = skeleton_[joint].endSite.value_or(Vec3::Zero()).norm();
        if (const JointIndex parent = skeleton_.parent(joint); parent != noJoint) {
            own.length = distance(joint, parent);
            own.depth = joints_[parent].depth + own.length;
            const auto local = [&](const WorldPose& pose) {
                return pose.rotation(parent).conjugate() * pose.rotation(joint);
            };
            own.turns = std::ranges::any_of(poses_, [&](const WorldPose& pose) {
                return angleBetween(local(pose), local(poses_.front())) > 1e-3F;
            });
        }
    }
    for (JointIndex joint = skeleton_.size() - 1; joint >= 0; --joint) {
        const Measures& own = joints_[joint];
        if (skeleton_.parent(joint) == noJoint || !own.usable)
            continue;
        Measures& parent = joints_[skeleton_.parent(joint)];
        parent.count += own.count;
        if (parent.mainChild == noJoint || own.length + own.reach >= parent.reach) {
            parent.mainChild = joint;
            parent.reach = own.length + own.reach;
        }
    }
}

/// 0 for two branches of the same shape, and about 1 for two that have nothing in common.
float RigShape::difference(JointIndex a, JointIndex b) const {
    const Measures& first = joints_[a];
    const Measures& second = joints_[b];
    const float size = std::max({first.length + first.reach, second.length + second.reach, 1e-9F});
    float lengths = std::abs(first.reach - second.reach);
    for (int step = 0; step < 8 && a != noJoint && b != noJoint; ++step, a = mainChild(a), b = mainChild(b))
        lengths += std::abs(joints_[a].length - joints_[b].length);
    const auto counts = static_cast<float>(std::abs(first.count - second.count));
    return lengths / size + 0.3F * counts / static_cast<float>(std::max(first.count, second.count));
}

/// Pairs each of `some` with at most one of `others`, the most alike first.
std::vector<BranchPair> RigShape::matchBranches(const std::vector<JointIndex>& some,
                                                const std::vector<JointIndex>& others, float tolerance) const {
    constexpr std::size_t mostBranches = 64;
    std::multimap<float, BranchPair> candidates;
    for (std::size_t i = 0; i < std::min(some.size(), mostBranches); ++i)
        for (std::size_t k = 0; k < std::min(others.size(), mostBranches); ++k)
            if (some[i] != others[k] && usable(some[i]) && usable(others[k]))
                if (const float apart = difference(some[i], others[k]); apart < tolerance)
                    candidates.emplace(apart, BranchPair{some[i], others[k]});
    std::vector<BranchPair> matched;
    std::set<JointIndex> taken;
    for (const auto& [apart, pair] : candidates) {
        if (taken.contains(pair.first) || taken.contains(pair.second))
            continue;
        taken.insert({pair.first, pair.second});
        matched.push_back(pair);
    }
    return matched;
}

void RigShape::findTwins() {
    for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
        const JointIndex other = twin(joint);
        if (other != noJoint && other < joint)
            continue;
        const bool onCentreLine = other == noJoint;
        const std::vector<BranchPair> matched = matchBranches(
            skeleton_.children(joint), skeleton_.children(onCentreLine ? joint : other), onCentreLine ? 0.35F : 1.0F);
        for (const BranchPair& pair : matched) {
            joints_[pair.first].twin = pair.second;
            joints_[pair.second].twin = pair.first;
            if (onCentreLine)
                pairs_.push_back(pair);
        }
    }
}

} // namespace understudy
