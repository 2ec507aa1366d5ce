#include "core/edit/mirror.h"

#include "core/anim/joint_scales.h"
#include "core/edit/operations.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "core/rig/joint_name.h"

#include <map>

namespace understudy::edits {
namespace {

Quat reflected(const Quat& q) {
    return {q.w(), q.x(), -q.y(), -q.z()};
}

using SidePairs = std::vector<EnumArray<Side, JointIndex>>;

/// Some exporters end every name with the joint's index, as in "LeftHand_011" and "RightHand_08".
enum class Numbering : std::uint8_t { Kept, Dropped };

SidePairs pairsByName(const Skeleton& skeleton, Numbering numbering) {
    EnumArray<Side, std::map<std::string, JointIndex>> named;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        std::string_view name = skeleton[joint].name;
        if (numbering == Numbering::Dropped)
            name = name.substr(0, name.find_last_not_of("0123456789") + 1);
        if (const std::optional<Side> side = parseJointName(name).side)
            named[*side].emplace(sidelessName(name), joint);
    }
    SidePairs pairs;
    for (const auto& [name, left] : named[Side::Left])
        if (const auto right = named[Side::Right].find(name); right != named[Side::Right].end())
            pairs.push_back({{left, right->second}});
    return pairs;
}

/// By roles and legs; by name for a skeleton that has neither.
SidePairs sidePairs(const Character& character) {
    SidePairs pairs;
    for (const Role role : allOf<Role>())
        if (sideOf(role) == Side::Left && character.roles.has(role) && character.roles.has(mirrored(role)))
            pairs.push_back({{character.roles[role], character.roles[mirrored(role)]}});
    const std::vector<const Chain*> legs = legChains(character.chains);
    for (std::size_t leg = 0; leg < legs.size(); leg += 2)
        for (std::size_t i = 0; i < std::min(legs[leg]->joints.size(), legs[leg + 1]->joints.size()); ++i)
            pairs.push_back({{legs[leg]->joints[i], legs[leg + 1]->joints[i]}});
    for (const Numbering numbering : {Numbering::Kept, Numbering::Dropped})
        if (pairs.empty())
            pairs = pairsByName(character.skeleton, numbering);
    return pairs;
}

/// The turn that lays the reference pose's left along +X, where a T-pose has it already.
Quat squaringTurn(const WorldPose& reference, const SidePairs& pairs) {
    Vec3 left = Vec3::Zero();
    for (const auto& pair : pairs)
        left += reference.position(pair[Side::Left]) - reference.position(pair[Side::Right]);
    if (left.norm() < 1e-6F)
        throw Error("this skeleton has no left and right sides; map at least one pair of roles, such as "
                    "leftUpperLeg and rightUpperLeg");
    return angleBetween(left, Vec3::UnitX()) < radians(20) ? Quat::Identity() : rotationBetween(left, Vec3::UnitX());
}

/// Pairs the sides and the centre line's roles, and those that lie between them.
std::vector<JointIndex> knownPartners(const Character& character, const SidePairs& sides) {
    const Skeleton& skeleton = character.skeleton;
    std::vector<JointIndex> partners(skeleton.size(), noJoint);
    const auto pair = [&](JointIndex a, JointIndex b) {
        if (a == noJoint || b == noJoint || partners[a] != noJoint || partners[b] != noJoint)
            return false;
        partners[a] = b;
        partners[b] = a;
        return true;
    };
    for (const Role role : allOf<Role>())
        pair(character.roles[role], character.roles[mirrored(role)]);
    for (const auto& both : sides)
        pair(both[Side::Left], both[Side::Right]);
    for (JointIndex joint = skeleton.size() - 1; joint >= 0; --joint)
        if (partners[joint] != noJoint)
            pair(skeleton.parent(joint), skeleton.parent(partners[joint]));
    return partners;
}

/// The branches of one joint, ordered along a line, so that the search for the nearest looks at only a few.
class BranchIndex {
public:
    struct Branch {
        JointIndex joint = noJoint;
        int size = 0;
        Vec3 place;
    };

    void add(const Branch& branch) { places_.emplace(keyOf(branch), branch.place); }
    void remove(const Branch& branch) { places_.erase(keyOf(branch)); }

    /// Of those with `size` joints. Among very many, a true mirror image is still found, as it has the same key.
    JointIndex nearest(int size, const Vec3& place) const {
        constexpr int mostEachWay = 16;
        auto at = places_.lower_bound(keyOf({noJoint, size, place}));
        for (int step = 0; step < mostEachWay && at != places_.begin(); ++step)
            --at;
        std::pair<float, JointIndex> best{std::numeric_limits<float>::max(), noJoint};
        for (int step = 0; step < 2 * mostEachWay && at != places_.end(); ++step, ++at)
            if (at->first.size == size)
                best = std::min(best, {(at->second - place).norm(), at->first.joint});
        return best.second;
    }

private:
    struct Key {
        int size = 0;
        float along = 0;
        JointIndex joint = noJoint;

        auto operator<=>(const Key&) const = default;
    };

    /// The line is oblique, so that joints on a grid do not share places on it.
    static Key keyOf(const Branch& branch) {
        return {branch.size, branch.place.dot(Vec3(0.8183F, 0.4714F, 0.3289F)), branch.joint};
    }

    std::map<Key, Vec3> places_;
};

/// Pairs what is left, such as twist joints, ears and tails, with the branch of the same size opposite.
void addPartnersByShape(const Character& character, const Quat& squaring, std::vector<JointIndex>& partners) {
    const Skeleton& skeleton = character.skeleton;
    std::vector<int> sizes(skeleton.size(), 1);
    std::vector<Vec3> sums(skeleton.size(), Vec3::Zero());
    for (JointIndex joint = skeleton.size() - 1; joint >= 0; --joint) {
        sums[joint] += character.reference.world[joint] * skeleton[joint].endSite.value_or(Vec3::Zero());
        if (const JointIndex parent = skeleton.parent(joint); parent != noJoint) {
            sizes[parent] += sizes[joint];
            sums[parent] += sums[joint];
        }
    }
    const auto branch = [&](JointIndex joint) -> Vec3 {
        return squaring *
               (sums[joint] / float(sizes[joint]) - character.reference.world.position(skeleton.parent(joint)));
    };
    std::vector<BranchIndex> unpaired(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (skeleton.parent(joint) != noJoint && partners[joint] == noJoint)
            unpaired[skeleton.parent(joint)].add({joint, sizes[joint], branch(joint)});
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const JointIndex parent = skeleton.parent(joint);
        if (partners[joint] == noJoint && parent == noJoint)
            partners[joint] = joint;
        if (partners[joint] != noJoint || partners[parent] == noJoint)
            continue;
        const JointIndex other = unpaired[partners[parent]].nearest(sizes[joint], mirroredInX(branch(joint)));
        if (other == noJoint)
            continue;
        unpaired[parent].remove({joint, sizes[joint], branch(joint)});
        unpaired[partners[parent]].remove({other, sizes[other], branch(other)});
        partners[joint] = other;
        partners[other] = joint;
    }
}

/// The turn by quarter turns about the axes that is within `radians` of `turn`, if there is one.
std::optional<Quat> squaredTurn(const Quat& turn, float withinRadians) {
    const auto axis = [&](const Vec3& unit) { return snappedToAxis(turn * unit, Quat::Identity(), pi); };
    const Quat square = rotationAligning(Vec3::UnitX(), Vec3::UnitY(), axis(Vec3::UnitX()), axis(Vec3::UnitY()));
    return angleBetween(square, turn) < withinRadians ? std::optional(square) : std::nullopt;
}

/// True when `axes` lays the bones that leave a joint's partner exactly on its own, mirrored.
bool bonesMirror(const Character& character, const std::vector<JointIndex>& partners, JointIndex joint,
                 const Quat& axes) {
    constexpr float sameWithin = 1e-3F; // Of a bone's length: files round their offsets.
    return std::ranges::all_of(character.skeleton.children(joint), [&](JointIndex child) {
        const Vec3& own = character.reference.local[child].translation;
        return partners[child] != noJoint &&
               (axes * own - mirroredInX(character.reference.local[partners[child]].translation)).norm() <=
                   sameWithin * own.norm() + 1e-6F;
    });
}

} // namespace

PoseMirror::PoseMirror(const Character& character, const BodyPlacement& placement)
    : skeleton_(character.skeleton), placement_(placement), axes_(skeleton_.size(), Quat::Identity()),
      travels_(skeleton_.size()) {
    const SidePairs sides = sidePairs(character);
    partners_ = knownPartners(character, sides);
    addPartnersByShape(character, squaringTurn(character.reference.world, sides), partners_);
    // The mean of an animal's take is uneven, where its zero pose mirrors exactly, however it lies.
    const bool isMean = isCreature(character) && !character.reference.fromRest && !character.reference.adjusted;
    const WorldPose reference = isMean ? toWorld(skeleton_, restPose(skeleton_)) : character.reference.world;
    const Quat squaring = squaringTurn(reference, sides);
    for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
        if (placement.isFixed(joint))
            partners_[joint] = noJoint;
        const JointIndex partner = partners_[joint];
        if (partner == noJoint)
            continue;
        axes_[joint] =
            reflected(squaring * reference.rotation(partner)).conjugate() * squaring * reference.rotation(joint);
        // A T-pose that was estimated from the motion is a little uneven, but a rig that is built evenly is exact.
        if (const std::optional<Quat> exact = squaredTurn(axes_[joint], radians(20));
            exact && !character.reference.fromRest && !character.reference.adjusted &&
            bonesMirror(character, partners_, joint, *exact))
            axes_[joint] = *exact;
        travels_[joint] = placement.activity(joint).moves || placement.activity(partner).moves;
    }
}

void PoseMirror::reflect(LocalPoseRef pose) const {
    const WorldPose before = toWorld(skeleton_, pose);
    WorldPose after = before;
    for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
        const JointIndex parent = skeleton_.parent(joint);
        const Transform above = parent == noJoint ? Transform{} : after[parent];
        if (const JointIndex partner = partners_[joint]; partner != noJoint) {
            const Quat back = above.rotation.conjugate();
            pose[joint].rotation = (back * reflected(before.rotation(partner)) * axes_[joint]).normalized();
            if (parent == noJoint || placement_.isFixed(parent))
                pose[joint].translation = above.inverse() * mirroredInX(before.position(partner));
            else if (travels_[joint])
                pose[joint].translation =
                    back * mirroredInX(before.position(partner) - before.position(skeleton_.parent(partner)));
        }
        after[joint] = above * pose[joint];
    }
}

void PoseMirror::reflect(Clip& clip) const {
    forFrames({0, clip.frameCount()}, [&](int frame) { reflect(clip.frame(frame)); });
    std::map<std::string, std::string> opposites;
    for (JointIndex joint = 0; joint < skeleton_.size(); ++joint)
        if (partners_[joint] != noJoint)
            opposites[skeleton_[joint].name] = skeleton_[partners_[joint]].name;
    moveScaleCurves(clip, opposites);
    const std::vector<Stepped> stepped = clip.stepped;
    for (JointIndex joint = 0; joint < std::ssize(stepped); ++joint)
        if (partners_[joint] != noJoint)
            clip.stepped[joint] = stepped[partners_[joint]];
}

void perform(const Mirror& /*edit*/, Editing& editing) {
    const BodyPlacement placement(editing.take);
    PoseMirror(editing.take.character, placement).reflect(editing.take.clip);
    std::vector<Moment> moments(editing.take.clip.frameCount());
    for (std::size_t frame = 0; frame < moments.size(); ++frame)
        moments[frame] = {.frame = double(frame), .mirrored = true};
    editing.addTime({editing.take.clip.frameCount(), std::move(moments)});
}

} // namespace understudy::edits
