#include "core/import/anatomy/joint_tree.h"

#include <utility>

namespace understudy {
namespace {

// Shares of the body's size.
constexpr float samePlace = 0.005F;
constexpr float leastCopySpan = 0.1F; ///< Fingers that start at one point are no armature.
constexpr float farthestStray = 0.15F;

using JointList = std::vector<JointIndex>;

int deformingIn(const JointTree& tree, const JointList& branch) {
    return static_cast<int>(std::ranges::count_if(branch, [&](JointIndex joint) { return tree[joint].deforms; }));
}

/// Each starts with its topmost joint. Those with nothing that deforms are left out.
std::vector<JointList> branchesAt(const JointTree& tree, JointIndex fork) {
    std::vector<JointList> branches;
    for (JointIndex child = 0; child < tree.count(); ++child) {
        if (tree.parent(child) != fork)
            continue;
        JointList branch = tree.branch(child);
        std::iter_swap(branch.begin(), std::ranges::find(branch, child));
        if (deformingIn(tree, branch) > 0)
            branches.push_back(std::move(branch));
    }
    return branches;
}

/// The nearest of `among` that passes the test and lies where `joint` does; noJoint when there is none.
template <class Test>
JointIndex jointInPlaceOf(const JointTree& tree, JointIndex joint, const JointList& among, Test test) {
    JointIndex found = noJoint;
    float nearest = samePlace * tree.size();
    for (const JointIndex other : among)
        if (const float gap = tree.distance(joint, other); gap < nearest && test(other)) {
            found = other;
            nearest = gap;
        }
    return found;
}

void hangIfCopy(JointTree& tree, const JointList& branch, const JointList& main) {
    constexpr std::size_t fewestJoints = 3;
    std::vector<std::array<JointIndex, 2>> pairs;
    Eigen::AlignedBox3f box;
    for (const JointIndex joint : branch) {
        const auto isNamesake = [&](JointIndex other) {
            const JointName& a = tree[joint].name;
            const JointName& b = tree[other].name;
            const bool samePart = a.part != NamedPart::None && a.part == b.part && a.side == b.side;
            return tree[other].stem == tree[joint].stem || (samePart && tree[joint].carries && tree[other].carries);
        };
        if (const JointIndex original = jointInPlaceOf(tree, joint, main, isNamesake); original != noJoint) {
            pairs.push_back({joint, original});
            box.extend(tree[joint].position);
        }
    }
    if (pairs.size() >= fewestJoints && box.sizes().maxCoeff() > leastCopySpan * tree.size())
        for (const auto& [copy, original] : pairs)
            tree.hangAsCopy(copy, original);
}

float gapToSkin(const JointTree::Facts& joint, const Vec3& point) {
    float least = std::numeric_limits<float>::max();
    for (const Vec3& other : joint.skin)
        least = std::min(least, (other - point).squaredNorm());
    return std::sqrt(least);
}

struct Holder {
    JointIndex joint = noJoint;
    float gap = std::numeric_limits<float>::max();
};

/// The joint of `body` whose skin is nearest to where the stray's begins. What lies between two limbs goes with both.
Holder holderBySkin(const JointTree& tree, JointIndex stray, const JointList& body) {
    constexpr float asNear = 1.2F;
    const auto fromPivot = [&](const Vec3& point) { return (point - tree[stray].position).squaredNorm(); };
    const Vec3 start = std::ranges::min(tree[stray].skin, {}, fromPivot);
    std::vector<Holder> holders;
    for (const JointIndex joint : body)
        if (tree[joint].carries)
            holders.push_back({joint, gapToSkin(tree[joint], start)});
    if (holders.empty())
        return {};
    Holder nearest = std::ranges::min(holders, {}, &Holder::gap);
    for (const Holder& other : holders)
        if (other.gap < asNear * nearest.gap && !tree.isAncestor(other.joint, nearest.joint))
            nearest.joint = tree.commonAncestor(nearest.joint, other.joint);
    return nearest;
}

/// A control rig hangs its deforming bones from helpers, each of which lies on the bone that it stands for.
Holder holderOf(const JointTree& tree, JointIndex stray, JointIndex top, const JointList& body) {
    const auto deforms = [&](JointIndex joint) { return tree[joint].deforms; };
    for (JointIndex helper = stray; helper != noJoint && !tree.isAncestor(helper, top); helper = tree.parent(helper))
        if (const JointIndex joint = jointInPlaceOf(tree, helper, body, deforms); joint != noJoint)
            return {joint, 0};
    return holderBySkin(tree, stray, body);
}

/// The topmost joints beside the body that carry skin, but for those that lead a body of their own.
JointList straysBeside(const JointTree& tree, JointIndex top) {
    const auto isStray = [&](JointIndex joint) {
        return joint != noJoint && tree[joint].carries && !tree.isAncestor(top, joint) && !tree.isAncestor(joint, top);
    };
    const auto isWholeBody = [&](JointIndex joint) {
        const JointList branch = tree.branch(joint);
        const auto has = [&](NamedPart part) {
            return std::ranges::any_of(branch, [&](JointIndex one) { return tree[one].name.part == part; });
        };
        return has(NamedPart::Head) && has(NamedPart::Foot);
    };
    JointList strays;
    for (JointIndex joint = 0; joint < tree.count(); ++joint) {
        if (!isStray(joint))
            continue;
        JointIndex above = tree.parent(joint);
        while (above != noJoint && !isStray(above))
            above = tree.parent(above);
        if (above == noJoint && !isWholeBody(joint))
            strays.push_back(joint);
    }
    return strays;
}

} // namespace

void hangCopies(JointTree& tree) {
    for (JointIndex fork = noJoint;
         fork == noJoint || (!tree[fork].carries && tree[fork].name.part == NamedPart::None);) {
        const std::vector<JointList> branches = branchesAt(tree, fork);
        if (branches.empty())
            return;
        const JointList& main =
            *std::ranges::max_element(branches, {}, [&](const JointList& branch) { return deformingIn(tree, branch); });
        for (const JointList& branch : branches)
            if (&branch != &main)
                hangIfCopy(tree, branch, main);
        fork = main.front();
        if (branches.size() > 1 && tree.isInTrunk(tree[fork].position))
            return;
    }
}

JointIndex topOfSkin(const JointTree& tree) {
    JointIndex top = noJoint;
    for (std::vector<JointList> branches = branchesAt(tree, top); !branches.empty(); branches = branchesAt(tree, top)) {
        // Limbs come in pairs of one size, and the trunk does not.
        const auto merit = [&](const JointList& branch) {
            const int joints = deformingIn(tree, branch);
            const auto alike = [&](const JointList& other) { return deformingIn(tree, other) == joints; };
            return std::pair(std::ranges::count_if(branches, alike) == 1, joints);
        };
        top = std::ranges::max_element(branches, {}, merit)->front();
        if (tree[top].carries || tree.isInTrunk(tree[top].position))
            return top;
    }
    return noJoint;
}

void hangStrays(JointTree& tree, JointIndex top, Strays which) {
    if (top == noJoint)
        return;
    JointList strays = straysBeside(tree, top);
    if (which == Strays::Unnamed)
        std::erase_if(strays, [&](JointIndex joint) { return tree[joint].name.part != NamedPart::None; });
    // Those that lie nearest go first, as others may lie on them: a forearm on an upper arm.
    while (!strays.empty()) {
        const JointList body = tree.branch(top);
        std::vector<Holder> holders;
        for (const JointIndex stray : strays)
            holders.push_back(holderOf(tree, stray, top, body));
        const float nearest = std::ranges::min(holders, {}, &Holder::gap).gap;
        if (nearest > farthestStray * tree.size())
            break;
        for (std::size_t i = 0; i < strays.size(); ++i)
            if (holders[i].gap <= nearest + samePlace * tree.size())
                tree.hang(std::exchange(strays[i], noJoint), holders[i].joint);
        std::erase(strays, noJoint);
    }
    // Skin on a joint above the body is the body's, unless it is a thing apart that stands on the floor.
    for (JointIndex above = tree.parent(top); above != noJoint;) {
        const JointIndex joint = std::exchange(above, tree.parent(above));
        const auto inTrunk = [&](const Vec3& point) {
            return (point - tree[top].position).norm() < farthestStray * tree.size();
        };
        if (tree[joint].blends || std::ranges::any_of(tree[joint].skin, inTrunk))
            tree.hangAlone(joint,
                           inTrunk(tree[joint].position) ? top : holderBySkin(tree, joint, tree.branch(top)).joint);
    }
}

} // namespace understudy
