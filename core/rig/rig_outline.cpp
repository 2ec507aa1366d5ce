#include "core/rig/rig_outline.h"

#include "core/rig/body_measures.h"
#include "core/rig/joint_name.h"

#include <limits>
#include <map>
#include <set>

namespace understudy {
namespace {

constexpr int fewestSkinnedJoints = 5;   ///< A mesh on fewer, such as a hat, says nothing of the body.
constexpr float loosePawHeight = 0.2F;   ///< Of the rig's height: all of a loose paw is below this,
constexpr float loosePawGap = 0.12F;     ///< and its leg ends this near to it.
constexpr float twinMismatch = 0.2F;     ///< Of their length: twins' bones differ by less, in sum.
constexpr std::size_t mostSiblings = 24; ///< Hair and skirts have more, and comparing them all is slow.
constexpr std::size_t mostPlanes = 32;
/// A mirrored pair is two joints, and better evidence than one that lies in the plane, as all of a flat rig's do.
constexpr float pairWorth = 4;

const Vec3& lowestOf(const std::vector<Vec3>& points) {
    return *std::ranges::min_element(points, {}, [](const Vec3& point) { return point.y(); });
}

} // namespace

RigOutline::RigOutline(const Skeleton& skeleton, const WorldPose& pose, const SkinnedMesh* mesh)
    : branches_(skeleton.size()) {
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        branches_[joint].parent = skeleton.parent(joint);
        branches_[joint].twin = joint;
        branches_[joint].position = pose.position(joint);
    }
    skinned_ = mesh != nullptr && takeSkin(skeleton, pose, *mesh);
    if (!skinned_)
        takeBones(skeleton, pose);
    connect();
    attachLoosePaws();
    connect();
    findMirror();
}

bool RigOutline::takeSkin(const Skeleton& skeleton, const WorldPose& pose, const SkinnedMesh& mesh) {
    const std::vector<Transform> skinning = skinningTransforms(skeleton, pose);
    for (const MeshPart& part : mesh.parts)
        for (std::size_t v = 0; v < part.weights.size(); ++v)
            branches_[part.weights[v].joints[0]].skin.push_back(
                skinPoint(part.positions[v], part.weights[v], skinning));
    return std::ranges::count_if(branches_, [](const Branch& b) { return !b.skin.empty(); }) >= fewestSkinnedJoints;
}

void RigOutline::takeBones(const Skeleton& skeleton, const WorldPose& pose) {
    const std::vector<bool> deforming = deformingJoints(skeleton, nullptr);
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        if (!deforming.empty() && !deforming[joint])
            continue;
        std::vector<Vec3>& skin = branches_[joint].skin;
        skin = {pose.position(joint)};
        if (const std::optional<Vec3>& end = skeleton[joint].endSite)
            skin.push_back(pose[joint] * *end);
        // A Biped's nub, or any tip that is far longer than the bone that it ends, is wherever a tool left it.
        const JointIndex parent = skeleton.parent(joint);
        const std::string& name = skeleton[joint].name;
        if (skeleton.children(joint).empty() && parent != noJoint && parseJointName(name).helper &&
            (nameKey(name).ends_with("nub") || boneLength(joint) > 2 * boneLength(parent)))
            skin.clear();
    }
}

/// Lists each joint's children that lead to skin, and measures the branches.
void RigOutline::connect() {
    std::vector<bool> inBody(branches_.size());
    for (JointIndex joint = 0; joint < std::ssize(branches_); ++joint) {
        branches_[joint].children.clear();
        for (JointIndex above = joint; !branches_[joint].skin.empty() && above != noJoint && !inBody[above];
             above = branches_[above].parent)
            inBody[above] = true;
    }
    roots_.clear();
    for (JointIndex joint = 0; joint < std::ssize(branches_); ++joint)
        if (const JointIndex parent = branches_[joint].parent; inBody[joint])
            (parent == noJoint ? roots_ : branches_[parent].children).push_back(joint);
    body_ = below(noJoint);
    body_.erase(body_.begin());
    measure();
}

void RigOutline::measure() {
    for (auto joint = body_.rbegin(); joint != body_.rend(); ++joint) {
        Branch& own = branches_[*joint];
        own.bottom = own.skin.empty() ? std::numeric_limits<float>::max() : lowestOf(own.skin).y();
        own.centre = own.position;
        own.count = 1;
        own.reach = 0;
        own.longest = noJoint;
        for (const JointIndex child : own.children) {
            const Branch& lower = branches_[child];
            own.bottom = std::min(own.bottom, lower.bottom);
            own.centre += lower.centre * static_cast<float>(lower.count);
            own.count += lower.count;
            if (const float reach = boneLength(child) + lower.reach; reach >= own.reach) {
                own.reach = reach;
                own.longest = child;
            }
        }
        own.centre /= static_cast<float>(own.count);
        for (std::size_t i = 0; i < own.skin.size() && own.children.empty(); ++i)
            own.reach = std::max(own.reach, (own.skin[i] - own.position).norm());
    }
}

/// A loose paw is a low branch that lies at the end of a chain, much nearer to that than to its own parent.
void RigOutline::attachLoosePaws() {
    constexpr int mostEnds = 500; // Each may be tried against every other, and no creature has more.
    if (std::ranges::count_if(body_, [&](JointIndex joint) { return branches_[joint].children.empty(); }) > mostEnds)
        return;
    Eigen::AlignedBox3f box;
    for (const JointIndex joint : body_)
        for (const Vec3& point : branches_[joint].skin)
            box.extend(point);
    const float height = box.sizes().y();
    const auto isLow = [&](JointIndex joint) {
        return branches_[joint].position.y() < box.min().y() + loosePawHeight * height;
    };
    std::set<JointIndex> taken;
    for (const JointIndex paw : body_) {
        const JointIndex parent = branches_[paw].parent;
        if ((parent != noJoint && branches_[parent].count * 2 < std::ssize(body_)) ||
            !std::ranges::all_of(below(paw), isLow))
            continue;
        std::multimap<float, JointIndex> ends;
        for (const JointIndex end : body_)
            if (branches_[end].children.empty() && !taken.contains(end) && path(paw, end).size() != 1 &&
                branches_[end].parent != noJoint && !isLow(branches_[end].parent))
                ends.emplace((lowestOf(branches_[end].skin) - branches_[paw].position).norm(), end);
        const float fromParent = parent == noJoint ? height : boneLength(paw);
        if (ends.empty() || ends.begin()->first > std::min(loosePawGap * height, fromParent / 2))
            continue;
        branches_[paw].parent = ends.begin()->second;
        taken.insert(ends.begin()->second);
    }
}

const std::vector<JointIndex>& RigOutline::childrenOf(JointIndex joint) const {
    return joint == noJoint ? roots_ : branches_[joint].children;
}

float RigOutline::boneLength(JointIndex joint) const {
    const JointIndex parent = branches_[joint].parent;
    return parent == noJoint ? 0 : (branches_[joint].position - branches_[parent].position).norm();
}

std::vector<JointIndex> RigOutline::below(JointIndex joint) const {
    std::vector<JointIndex> found{joint};
    for (std::size_t i = 0; i < found.size(); ++i)
        std::ranges::copy(childrenOf(found[i]), std::back_inserter(found));
    return found;
}

std::vector<JointIndex> RigOutline::path(JointIndex from, JointIndex to) const {
    std::vector<JointIndex> up;
    for (; from != noJoint; from = branches_[from].parent)
        up.push_back(from);
    std::vector<JointIndex> down;
    for (; to != noJoint; to = branches_[to].parent) {
        if (const auto meeting = std::ranges::find(up, to); meeting != up.end()) {
            up.erase(meeting + 1, up.end());
            up.insert(up.end(), down.rbegin(), down.rend());
            return up;
        }
        down.push_back(to);
    }
    return {};
}

bool RigOutline::areAlike(JointIndex a, JointIndex b) const {
    const float size = boneLength(a) + branches_[a].reach;
    float mismatch = std::abs(branches_[a].reach - branches_[b].reach);
    for (; a != noJoint && b != noJoint; a = branches_[a].longest, b = branches_[b].longest)
        mismatch += std::abs(boneLength(a) - boneLength(b));
    return mismatch < twinMismatch * size;
}

/// Pairs the children of two twins, or those of one joint among themselves, and so on down. The best mirrored first.
void RigOutline::pairChildren(JointIndex a, JointIndex b, Pairing& pairing) const {
    const std::span<const JointIndex> some = childrenOf(a);
    const std::span<const JointIndex> others = childrenOf(b);
    std::multimap<float, std::array<JointIndex, 2>> candidates;
    for (const JointIndex one : some.first(std::min(some.size(), mostSiblings)))
        for (const JointIndex other : others.first(std::min(others.size(), mostSiblings))) {
            const Vec3& centre = branches_[one].centre;
            const float off = offCentre(centre);
            const float miss = (centre - sideways_ * (2 * off) - branches_[other].centre).norm();
            const float size = std::max(boneLength(one) + branches_[one].reach, 1e-9F);
            // A body that leans into a turn has both paws on one side, and its shoulders still on either.
            const auto straddle = [&](const Vec3& first, const Vec3& second) {
                return offCentre(first) > 0.01F * size && offCentre(second) < -0.01F * size;
            };
            const bool opposite = straddle(centre, branches_[other].centre) ||
                                  straddle(branches_[one].position, branches_[other].position);
            if (a != b || (opposite && areAlike(one, other)))
                candidates.emplace(miss / size, std::array{one, other});
        }
    std::set<JointIndex> taken;
    for (const auto& [miss, pair] : candidates) {
        if (taken.contains(pair[0]) || taken.contains(pair[1]))
            continue;
        taken.insert(pair.begin(), pair.end());
        pairing.pairs.push_back(pair);
        pairing.score += pairWorth * std::max(1 - miss, 0.0F);
        pairChildren(pair[0], pair[1], pairing);
    }
    for (const JointIndex child : some)
        if (a == b && !taken.contains(child)) {
            const float size = std::max(boneLength(child) + branches_[child].reach, 1e-9F);
            pairing.score += std::max(1 - 2 * std::abs(offCentre(branches_[child].position)) / size, 0.0F);
            pairChildren(child, child, pairing);
        }
}

/// Each two siblings that are alike suggest a plane. The one that mirrors most of the rig is kept.
void RigOutline::findMirror() {
    std::multimap<float, std::array<Vec3, 2>, std::greater<>> planes;
    for (const JointIndex parent : body_) {
        const std::vector<JointIndex>& siblings = childrenOf(parent);
        for (std::size_t i = 0; i < std::min(siblings.size(), mostSiblings); ++i)
            for (std::size_t k = 0; k < i; ++k) {
                const Branch* a = &branches_[siblings[i]];
                const Branch* b = &branches_[siblings[k]];
                const float reach = a->reach;
                // Limbs may start at one point, and are best mirrored near the trunk.
                while ((a->position - b->position).norm() < 0.02F * reach && a->longest != noJoint &&
                       b->longest != noJoint) {
                    a = &branches_[a->longest];
                    b = &branches_[b->longest];
                }
                const Vec3 apart = across(a->position - b->position, Vec3::UnitY());
                if (apart.norm() > 0.01F * reach && areAlike(siblings[i], siblings[k]))
                    planes.emplace(reach, std::array<Vec3, 2>{apart.normalized(), (a->position + b->position) / 2});
            }
    }
    Pairing best;
    std::array<Vec3, 2> bestPlane{sideways_, middle_};
    auto plane = planes.begin();
    for (std::size_t tried = 0; plane != planes.end() && tried < mostPlanes; ++plane, ++tried) {
        sideways_ = plane->second[0];
        middle_ = plane->second[1];
        Pairing pairing;
        pairChildren(noJoint, noJoint, pairing);
        if (pairing.score > best.score) {
            best = std::move(pairing);
            bestPlane = plane->second;
        }
    }
    sideways_ = bestPlane[0];
    middle_ = bestPlane[1];
    for (const auto& [a, b] : best.pairs) {
        branches_[a].twin = b;
        branches_[b].twin = a;
    }
}

} // namespace understudy
