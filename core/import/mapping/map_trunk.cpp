#include "core/import/mapping/map_parts.h"

#include <numeric>

namespace understudy {
namespace {

bool isCalled(const RigShape& rig, JointIndex joint, NamedPart part, std::optional<Side> side = {}) {
    const JointName& name = rig.name(joint);
    return name.part == part && name.side == side && name.trust() == 1 && rig.usable(joint);
}

JointIndex firstCalled(const RigShape& rig, const std::vector<JointIndex>& joints, NamedPart part,
                       std::optional<Side> side = {}) {
    const auto found = std::ranges::find_if(joints, [&](JointIndex joint) { return isCalled(rig, joint, part, side); });
    return found == joints.end() ? noJoint : *found;
}

/// The confidence is high when the joint's name agrees with its place.
void setByPlace(const RigShape& rig, RoleMap& roles, Role role, JointIndex joint,
                std::initializer_list<NamedPart> fitting) {
    if (joint != noJoint)
        setIfFree(roles, role, joint, std::ranges::count(fitting, rig.name(joint).part) > 0 ? 0.95F : 0.65F);
}

/// The joints after `top`, down to `bottom`.
std::vector<JointIndex> chainBelow(const Skeleton& skeleton, JointIndex top, JointIndex bottom) {
    std::vector<JointIndex> chain =
        top == noJoint || bottom == noJoint ? std::vector<JointIndex>() : skeleton.chain(top, bottom);
    if (!chain.empty())
        chain.erase(chain.begin());
    return chain;
}

void mapHips(const RigShape& rig, JointIndex fork, RoleMap& roles) {
    // A Biped's thighs hang from its first spine joint.
    const JointIndex parent = fork == noJoint ? noJoint : rig.skeleton().parent(fork);
    const bool above =
        parent != noJoint && isCalled(rig, parent, NamedPart::Hip) && !isCalled(rig, fork, NamedPart::Hip);
    setByPlace(rig, roles, Role::Hips, above ? parent : fork, {NamedPart::Hip});
}

/// Where a pair of limbs meets, or where a single one leaves the centre line.
JointIndex forkOf(const RigShape& rig, const RoleMap& roles, Role leftUpper) {
    const Skeleton& skeleton = rig.skeleton();
    if (roles.has(leftUpper) == roles.has(mirrored(leftUpper)))
        return commonAncestor(skeleton, roles[leftUpper], roles[mirrored(leftUpper)]);
    JointIndex fork = skeleton.parent(std::max(roles[leftUpper], roles[mirrored(leftUpper)]));
    while (fork != noJoint &&
           (rig.name(fork).side || (rig.name(fork).part == NamedPart::None && skeleton.children(fork).size() == 1)))
        fork = skeleton.parent(fork);
    return fork;
}

bool isCalledSpine(const RigShape& rig, JointIndex joint) {
    return isCalled(rig, joint, NamedPart::Spine) || isCalled(rig, joint, NamedPart::Chest);
}

/// True when the hierarchy runs from the shoulders down to the hips, as in captures from a headset.
bool hangsFromChest(const RigShape& rig, JointIndex chest, JointIndex pelvis) {
    return chest != pelvis && rig.skeleton().isAncestor(chest, pelvis) &&
           rig.pathLength(chest, pelvis) > 0.25F * rig.reach(pelvis);
}

/// From above the hips to the chest. With no hips or no arms, only names tell where the spine ends.
std::vector<JointIndex> spineJoints(const RigShape& rig, JointIndex hips, JointIndex chest) {
    const Skeleton& skeleton = rig.skeleton();
    std::vector<JointIndex> spine;
    if (hips == noJoint) {
        for (JointIndex joint = chest; joint != noJoint; joint = skeleton.parent(joint))
            if (isCalledSpine(rig, joint))
                spine.insert(spine.begin(), joint);
    } else if (chest == noJoint) {
        for (const JointIndex joint : rig.below(hips))
            if (isCalledSpine(rig, joint) && (spine.empty() || skeleton.isAncestor(spine.back(), joint)))
                spine.push_back(joint);
    } else if (skeleton.isAncestor(chest, hips)) {
        spine = skeleton.chain(chest, hips);
        spine.pop_back();
        std::ranges::reverse(spine);
    } else {
        spine = chainBelow(skeleton, hips, chest);
    }
    return spine;
}

void mapSpine(const RigShape& rig, JointIndex chest, RoleMap& roles) {
    std::vector<JointIndex> spine = spineJoints(rig, roles[Role::Hips], chest);
    if (spine.size() > 1 && isCalled(rig, spine.back(), NamedPart::Neck))
        spine.pop_back(); // A Biped's clavicles hang from its neck.
    if (spine.empty())
        return;
    const auto set = [&](Role role, JointIndex joint) {
        setByPlace(rig, roles, role, joint, {NamedPart::Spine, NamedPart::Chest});
    };
    set(Role::Spine, spine.front());
    set(Role::Chest, spine[spine.size() / 2]);
    set(Role::UpperChest, spine.back());
}

/// The branch of the chest that goes on away from the hips, on the centre line.
JointIndex neckBranch(const RigShape& rig, JointIndex chest, const RoleMap& roles) {
    JointIndex best = noJoint;
    float farthest = 0;
    for (const JointIndex child : rig.skeleton().children(chest)) {
        const auto leadsTo = [&](const LimbRoles& limb) {
            return roles.has(limb.upper) && rig.skeleton().isAncestor(child, roles[limb.upper]);
        };
        if (!rig.usable(child) || rig.name(child).side || std::ranges::any_of(limbRoles, leadsTo))
            continue;
        const JointIndex next = rig.mainChild(child) == noJoint ? child : rig.mainChild(child);
        const float distance = rig.distance(roles[Role::Hips], next) * (rig.twin(child) == noJoint ? 1 : 0.5F);
        if (distance > farthest) {
            farthest = distance;
            best = child;
        }
    }
    return best;
}

/// Where the neck's chain forks into a face, or else its last joint that is more than a tip.
JointIndex headByShape(const RigShape& rig, JointIndex neck) {
    JointIndex head = neck;
    while (rig.mainChild(head) != noJoint && rig.skeleton().children(head).size() == 1) {
        const JointIndex next = rig.mainChild(head);
        const float step = rig.pathLength(head, next);
        const bool bareLeaf = rig.mainChild(next) == noJoint && rig.reach(next) < 0.1F * step;
        const JointIndex measuredFrom = bareLeaf && head != neck ? rig.skeleton().parent(head) : neck;
        const bool pastTheSkull = step > 1.3F * rig.pathLength(measuredFrom, head) && rig.reach(next) < step;
        if (rig.isTip(next) || (head != neck && (pastTheSkull || step < 0.02F * rig.pathLength(neck, head))))
            break;
        head = next;
    }
    return head;
}

void mapHead(const RigShape& rig, JointIndex chest, RoleMap& roles) {
    setIfFree(roles, Role::Head, firstCalled(rig, rig.below(chest), NamedPart::Head), 0.95F);
    for (JointIndex above = rig.skeleton().parent(chest); above != noJoint; above = rig.skeleton().parent(above))
        if (isCalled(rig, above, NamedPart::Head))
            setIfFree(roles, Role::Head, above, 0.95F);
    if (const JointIndex neck = roles.has(Role::Hips) ? neckBranch(rig, chest, roles) : noJoint; neck != noJoint)
        setIfFree(roles, Role::Head, headByShape(rig, neck), 0.6F);
    if (!roles.has(Role::Head))
        return;
    if (isCalled(rig, chest, NamedPart::Neck))
        setIfFree(roles, Role::Neck, chest, 0.9F);
    if (const auto neck = chainBelow(rig.skeleton(), chest, roles[Role::Head]); !neck.empty())
        setByPlace(rig, roles, Role::Neck, neck.front(), {NamedPart::Neck});
    setIfFree(roles, Role::Neck, firstCalled(rig, rig.skeleton().chain(roles[Role::Head], chest), NamedPart::Neck),
              0.9F);
    const std::vector<JointIndex> face = rig.below(roles[Role::Head]);
    setIfFree(roles, Role::Jaw, firstCalled(rig, face, NamedPart::Jaw), 0.9F);
    for (const Side side : allOf<Side>())
        setIfFree(roles, onSide(Role::LeftEye, side), firstCalled(rig, face, NamedPart::Eye, side), 0.9F);
}

void mapClavicle(const RigShape& rig, JointIndex chest, const LimbRoles& arm, RoleMap& roles) {
    std::vector<JointIndex> chain = chainBelow(rig.skeleton(), chest, roles[arm.upper]);
    std::erase_if(chain, [&](JointIndex joint) { return joint == roles[arm.upper] || rig.name(joint).helper; });
    if (!chain.empty())
        setByPlace(rig, roles, arm.base, chain.front(), {NamedPart::Clavicle, NamedPart::Shoulder});
}

/// Of the foot's long branches, the one that is nearest to all the others.
JointIndex middleToe(const RigShape& rig, JointIndex foot) {
    std::vector<JointIndex> toes = rig.skeleton().children(foot);
    std::erase_if(toes, [&](JointIndex toe) {
        return !rig.usable(toe) || rig.pathLength(foot, toe) + rig.reach(toe) < 0.7F * rig.reach(foot);
    });
    if (toes.size() < 3)
        return rig.mainChild(foot);
    return std::ranges::min(toes, {}, [&](JointIndex toe) {
        float sum = 0;
        for (const JointIndex other : toes)
            sum += rig.distance(toe, other);
        return sum;
    });
}

/// True for a marker on the heel or the sole. Toes lie well off the line of the shin.
bool isUnderAnkle(const RigShape& rig, const LimbRoles& leg, const RoleMap& roles, JointIndex joint) {
    constexpr float nearestToes = 0.13F; // Lengths of the shin; an adult's are at 0.3.
    if (!roles.has(leg.lower) || rig.mainChild(joint) != noJoint)
        return false;
    return std::ranges::all_of(rig.poses(), [&](const WorldPose& pose) {
        const Vec3& ankle = pose.position(roles[leg.end]);
        const Vec3 shin = ankle - pose.position(roles[leg.lower]);
        return across(pose.position(joint) - ankle, directionOr(shin, Vec3::Zero())).norm() < nearestToes * shin.norm();
    });
}

void mapToes(const RigShape& rig, const LimbRoles& leg, RoleMap& roles) {
    const JointIndex foot = roles[leg.end];
    if (foot == noJoint)
        return;
    std::vector<JointIndex> toes;
    for (const JointIndex joint : rig.below(foot))
        if (isCalled(rig, joint, NamedPart::Toe, leg.side) &&
            !isCalled(rig, rig.skeleton().parent(joint), NamedPart::Toe, leg.side))
            toes.push_back(joint);
    if (!toes.empty()) {
        std::ranges::sort(toes, {}, [&](JointIndex joint) { return rig.skeleton()[joint].name; });
        setIfFree(roles, leg.tip, toes[(toes.size() - 1) / 2], 0.95F);
        return;
    }
    JointIndex toe = middleToe(rig, foot);
    while (toe != noJoint && rig.mainChild(toe) != noJoint && rig.pathLength(foot, toe) < 0.4F * rig.reach(foot))
        toe = rig.mainChild(toe);
    if (toe != noJoint && rig.pathLength(foot, toe) > 0 && !isUnderAnkle(rig, leg, roles, toe))
        setIfFree(roles, leg.tip, toe, 0.6F);
}

} // namespace

void mapTrunk(const RigShape& rig, RoleMap& roles) {
    const Skeleton& skeleton = rig.skeleton();
    std::vector<JointIndex> all(skeleton.size());
    std::iota(all.begin(), all.end(), 0);
    const JointIndex chest = forkOf(rig, roles, Role::LeftUpperArm);
    const JointIndex legs = forkOf(rig, roles, Role::LeftUpperLeg);
    if (chest == noJoint || hangsFromChest(rig, chest, legs))
        mapHips(rig, legs, roles);
    else
        mapHips(rig, commonAncestor(skeleton, chest, legs), roles);
    setIfFree(roles, Role::Hips, firstCalled(rig, all, NamedPart::Hip), 0.5F);
    if (chest != noJoint || legs != noJoint)
        mapSpine(rig, chest, roles);
    if (const JointIndex top =
            chest != noJoint ? chest : std::max({roles[Role::Spine], roles[Role::Chest], roles[Role::UpperChest]});
        top != noJoint)
        mapHead(rig, top, roles);
    setIfFree(roles, Role::Head, firstCalled(rig, all, NamedPart::Head), 0.5F);
    for (const Side side : allOf<Side>()) {
        mapClavicle(rig, chest, limbRoles[armOf(side)], roles);
        mapToes(rig, limbRoles[legOf(side)], roles);
    }
}

} // namespace understudy
