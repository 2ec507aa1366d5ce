#include "core/import/mapping/map_parts.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"

#include <cmath>
#include <map>

namespace understudy {
namespace {

struct LimbJoints {
    JointIndex upper = noJoint;
    JointIndex lower = noJoint;
    JointIndex end = noJoint;
    float score = -1e9F;
};

/// How well a named part fits each of a limb's three joints.
struct PartFit {
    NamedPart part = NamedPart::None;
    bool isArm = false;
    float upper = 0;
    float lower = 0;
    float end = 0;
};

constexpr std::array<PartFit, 12> partFits{{{NamedPart::Shoulder, true, 0.6F, 0, 0},
                                            {NamedPart::Arm, true, 0.8F, 0.5F, 0.3F},
                                            {NamedPart::UpperArm, true, 1, 0, 0},
                                            {NamedPart::Forearm, true, 0, 1, 0},
                                            {NamedPart::Wrist, true, 0, 0, 1},
                                            {NamedPart::Hand, true, 0, 0, 0.9F},
                                            {NamedPart::Hip, false, 0.6F, 0, 0},
                                            {NamedPart::Leg, false, 0.7F, 0.7F, 0.3F},
                                            {NamedPart::Thigh, false, 1, 0, 0},
                                            {NamedPart::Shin, false, 0, 1, 0},
                                            {NamedPart::Ankle, false, 0, 0, 1},
                                            {NamedPart::Foot, false, 0, 0, 0.9F}}};

PartFit nameFit(const RigShape& rig, JointIndex joint, const LimbRoles& limb) {
    const JointName& name = rig.name(joint);
    const JointIndex parent = rig.skeleton().parent(joint);
    // In a rig with no wrist, a palm bone carries the hand.
    const bool carriesFingers = name.isFinger() && rig.skeleton().children(joint).size() > 1 && parent != noJoint &&
                                rig.name(parent).part == NamedPart::Forearm;
    if ((carriesFingers || (name.metacarpal && name.part == NamedPart::None)) && limb.isArm && name.side == limb.side &&
        rig.usable(joint))
        return {NamedPart::Hand, true, 0, 0, 0.5F * name.trust()};
    const auto* const fit = std::ranges::find(partFits, name.part, &PartFit::part);
    if (fit == partFits.end() || fit->isArm != limb.isArm || name.side != limb.side || !rig.usable(joint))
        return {};
    // "upperarm02" continues "upperarm01". Vague words repeat for other reasons.
    const bool continues = parent != noJoint && rig.name(parent).part == name.part && !rig.name(parent).helper &&
                           std::max({fit->upper, fit->lower, fit->end}) > 0.85F;
    // The leg that follows a thigh starts at the knee, also where a hock comes after it.
    if (name.part == NamedPart::Leg && parent != noJoint && rig.name(parent).part == NamedPart::Thigh &&
        rig.name(parent).trust() == 1)
        return {name.part, false, 0, 1.2F * name.trust(), fit->end * name.trust()};
    // A thigh that follows a leg may be a shin with the wrong name.
    if (name.part == NamedPart::Thigh && parent != noJoint && rig.name(parent).part == NamedPart::Leg)
        return {name.part, false, name.trust(), 0.5F * name.trust(), 0};
    const float trust = name.trust() * (continues ? 0.5F : 1.0F);
    return {name.part, limb.isArm, fit->upper * trust, fit->lower * trust, fit->end * trust};
}

/// At most 0: how far three joints are from two straight bones of about one length, with a hand or foot left over.
float proportionScore(const RigShape& rig, const LimbJoints& limb) {
    const float upper = rig.distance(limb.upper, limb.lower);
    const float lower = rig.distance(limb.lower, limb.end);
    const float length = upper + lower;
    if (std::min(upper, lower) <= 0.05F * length)
        return -100;
    const float imbalance = std::abs(std::log(upper / lower / 1.05F));
    const float detour = rig.pathLength(limb.upper, limb.end) / length - 1;
    const float leftOver = std::max(rig.reach(limb.end) / length - 0.45F, 0.0F);
    return -6 * imbalance * std::min(imbalance, 0.3F) - 8 * detour - 3 * leftOver;
}

/// Of joints that coincide, the first `end` and the last `upper` and `lower` are met first, and so win a tie.
template <class Score>
LimbJoints bestLimb(const RigShape& rig, const std::vector<JointIndex>& ends, Score score) {
    constexpr int mostBetween = 8;
    const Skeleton& skeleton = rig.skeleton();
    LimbJoints best;
    for (const JointIndex end : ends) {
        JointIndex lower = skeleton.parent(end);
        for (int i = 0; i < mostBetween && lower != noJoint; ++i, lower = skeleton.parent(lower)) {
            JointIndex upper = skeleton.parent(lower);
            for (int k = 0; k < mostBetween && upper != noJoint; ++k, upper = skeleton.parent(upper)) {
                LimbJoints limb{upper, lower, end};
                limb.score = score(limb).value_or(limb.score);
                if (limb.score > best.score + 1e-3F)
                    best = limb;
            }
        }
    }
    return best;
}

void assignLimb(const LimbJoints& joints, const LimbRoles& limb, float confidence, RoleMap& roles) {
    setIfFree(roles, limb.upper, joints.upper, confidence);
    setIfFree(roles, limb.lower, joints.lower, confidence);
    setIfFree(roles, limb.end, joints.end, confidence);
}

/// For a limb that stops short of three joints.
LimbJoints namedStump(const RigShape& rig, const LimbRoles& limb, const std::vector<JointIndex>& joints) {
    const auto best = [&](const std::vector<JointIndex>& among, float PartFit::*slot) {
        JointIndex found = noJoint;
        float fit = 0.45F;
        for (const JointIndex joint : among)
            if (const float own = nameFit(rig, joint, limb).*slot; own > fit) {
                fit = own;
                found = joint;
            }
        return found;
    };
    LimbJoints stump{best(joints, &PartFit::upper)};
    if (stump.upper != noJoint) {
        stump.lower = best(rig.below(stump.upper), &PartFit::lower);
        stump.end = best(rig.below(stump.lower == noJoint ? stump.upper : stump.lower), &PartFit::end);
        // Rigs made for IK hang their feet from the root.
        if (stump.lower != noJoint && stump.end == noJoint)
            stump.end = best(joints, &PartFit::end);
    }
    return stump;
}

/// Fingers and toes fork at the end of a limb and nowhere before, and all three of its joints turn.
float structureScore(const RigShape& rig, const LimbJoints& limb, bool isArm) {
    const Skeleton& skeleton = rig.skeleton();
    const auto isLong = [&](JointIndex joint) {
        return rig.mainChild(joint) != noJoint && rig.mainChild(rig.mainChild(joint)) != noJoint;
    };
    float score = isArm && skeleton.children(limb.end).size() >= 3 ? 0.5F : 0;
    if (std::ranges::count_if(skeleton.children(limb.lower), isLong) > 1)
        score -= 1.5F;
    for (JointIndex joint = skeleton.parent(limb.end); joint != limb.lower; joint = skeleton.parent(joint))
        score -= skeleton.children(joint).size() > 1 ? 1.5F : 0;
    for (const JointIndex joint : {limb.upper, limb.lower, limb.end})
        score += rig.turns(joint) ? 0.2F : 0;
    return score;
}

/// For a limb in which some joints have telling names, and the others none: "LeftUpLeg", "LeftLeg", "Bone.012".
LimbJoints partlyNamedLimb(const RigShape& rig, const LimbRoles& limb, const std::vector<JointIndex>& onThatSide) {
    std::vector<JointIndex> ends;
    for (const JointIndex joint : onThatSide)
        if (const PartFit fit = nameFit(rig, joint, limb); std::max({fit.upper, fit.lower, fit.end}) > 0.65F) {
            ends = rig.below(joint);
            ends.insert(ends.begin(), joint);
            break;
        }
    const auto leadsElsewhere = [&](JointIndex joint) {
        return rig.name(joint).side.value_or(limb.side) != limb.side || rig.name(joint).part == NamedPart::Head;
    };
    return bestLimb(rig, ends, [&](const LimbJoints& joints) -> std::optional<float> {
        float named = 0;
        for (const auto& [joint, slot] :
             {std::pair{joints.upper, &PartFit::upper}, {joints.lower, &PartFit::lower}, {joints.end, &PartFit::end}}) {
            const float fit = nameFit(rig, joint, limb).*slot;
            if (fit < 0.45F && (rig.name(joint).part != NamedPart::None || rig.name(joint).trust() < 0.5F))
                return std::nullopt;
            named += fit;
        }
        const float proportion = proportionScore(rig, joints);
        if (named < 0.65F || proportion < -1 || std::ranges::any_of(rig.below(joints.upper), leadsElsewhere))
            return std::nullopt;
        return named + proportion + structureScore(rig, joints, limb.isArm);
    });
}

void mapLimbByName(const RigShape& rig, const LimbRoles& limb, RoleMap& roles) {
    std::vector<JointIndex> onThatSide;
    for (JointIndex joint = 0; joint < rig.skeleton().size(); ++joint)
        if (rig.usable(joint) && rig.name(joint).side == limb.side)
            onThatSide.push_back(joint);
    const LimbJoints best = bestLimb(rig, onThatSide, [&](const LimbJoints& joints) -> std::optional<float> {
        const float upper = nameFit(rig, joints.upper, limb).upper;
        const float lower = nameFit(rig, joints.lower, limb).lower;
        const float end = nameFit(rig, joints.end, limb).end;
        if (std::min({upper, lower, end}) <= 0 || upper + lower + end < 1.2F)
            return std::nullopt;
        return upper + lower + end + 0.4F * proportionScore(rig, joints);
    });
    if (best.upper != noJoint)
        assignLimb(best, limb, std::clamp(0.6F + 0.12F * best.score, 0.5F, 0.95F), roles);
    else if (const LimbJoints partly = partlyNamedLimb(rig, limb, onThatSide); partly.upper != noJoint)
        assignLimb(partly, limb, 0.7F, roles);
    else
        assignLimb(namedStump(rig, limb, onThatSide), limb, 0.5F, roles);
}

/// The three joints of a branch that make the best limb; its twin has the same.
LimbJoints limbInBranch(const RigShape& rig, JointIndex branch, bool isArm) {
    return bestLimb(rig, rig.below(branch), [&](const LimbJoints& joints) -> std::optional<float> {
        if (joints.upper < branch || rig.twin(joints.upper) == noJoint || rig.twin(joints.end) == noJoint)
            return std::nullopt;
        const float length = rig.distance(joints.upper, joints.lower) + rig.distance(joints.lower, joints.end);
        if (length <= 0)
            return std::nullopt;
        // A clavicle or a half of the pelvis starts near the centre line.
        const float apart = rig.distance(joints.upper, rig.twin(joints.upper)) / length;
        const float crowding = std::max(1 - apart / (isArm ? 0.5F : 0.12F), 0.0F);
        const float leadIn = std::max(rig.pathLength(branch, joints.upper) / length - (isArm ? 0.6F : 0.25F), 0.0F);
        return proportionScore(rig, joints) + structureScore(rig, joints, isArm) + 1.5F * length / rig.reach(branch) -
               2 * (crowding + leadIn);
    });
}

struct LimbBranches {
    JointIndex arm = noJoint;
    JointIndex leg = noJoint;
};

/// Of the mirrored branches, the two that are longest and most like limbs. Legs leave the trunk nearer the root.
std::optional<LimbBranches> findLimbBranches(const RigShape& rig, const RoleMap& named) {
    // The fingers of a hand that has no counterpart are branches of one length too.
    const auto isFinger = [&](JointIndex joint) {
        const JointIndex next = rig.mainChild(joint);
        return rig.name(joint).isFinger() || (next != noJoint && rig.name(next).isFinger()) ||
               rig.skeleton().isAncestor(named[Role::LeftHand], joint) ||
               rig.skeleton().isAncestor(named[Role::RightHand], joint);
    };
    std::vector<JointIndex> branches;
    for (const BranchPair& pair : rig.pairs())
        if (rig.below(pair.first).size() >= 2 && !isFinger(pair.first))
            branches.push_back(pair.first);
    std::ranges::stable_sort(branches, std::greater(), [&](JointIndex joint) { return rig.reach(joint); });
    branches.resize(std::min<std::size_t>(branches.size(), 12));
    const auto rank = [&](JointIndex joint) {
        const float fork = rig.pathLength(rig.skeleton().parent(joint), joint);
        return rig.pathLength(0, joint) - fork - 1e-3F * rig.reach(joint);
    };
    std::map<JointIndex, float> armScores;
    for (const JointIndex arm : branches)
        armScores[arm] = limbInBranch(rig, arm, true).score;
    std::optional<LimbBranches> best;
    float bestScore = -2;
    for (const JointIndex leg : branches) {
        const float legScore = limbInBranch(rig, leg, false).score;
        for (const JointIndex arm : branches) {
            if (rank(arm) <= rank(leg) || rig.reach(arm) < 0.3F * rig.reach(leg))
                continue;
            const float size = (rig.reach(arm) + rig.reach(leg)) / rig.reach(branches.front());
            const float noTrunk = rig.skeleton().parent(arm) == rig.skeleton().parent(leg) ? 2 : 0;
            if (const float score = legScore + armScores[arm] + 2 * size - noTrunk; score > bestScore) {
                bestScore = score;
                best = LimbBranches{arm, leg};
            }
        }
    }
    return best;
}

void assignBothSides(const RigShape& rig, JointIndex branch, Limb (*limbOf)(Side), RoleMap& roles) {
    const LimbJoints one = limbInBranch(rig, branch, limbRoles[limbOf(Side::Left)].isArm);
    const float confidence = std::clamp(0.45F + 0.2F * one.score, 0.3F, 0.75F);
    assignLimb(one, limbRoles[limbOf(Side::Left)], confidence, roles);
    assignLimb({rig.twin(one.upper), rig.twin(one.lower), rig.twin(one.end)}, limbRoles[limbOf(Side::Right)],
               confidence, roles);
}

void swapLimbSides(Limb (*limbOf)(Side), RoleMap& roles) {
    const LimbRoles& limb = limbRoles[limbOf(Side::Left)];
    for (const Role role : {limb.upper, limb.lower, limb.end})
        std::swap(roles.bindings[role], roles.bindings[mirrored(role)]);
}

bool armsAndLegsAgreeOnSides(const RigShape& rig, const RoleMap& roles) {
    float agreement = 0;
    if (hasBothSides(roles, Role::LeftUpperArm) && hasBothSides(roles, Role::LeftUpperLeg))
        for (const WorldPose& pose : rig.poses())
            agreement += rightToLeft(pose, roles, Role::LeftUpperArm).dot(rightToLeft(pose, roles, Role::LeftUpperLeg));
    return agreement >= 0;
}

bool legsAreOnTheirSides(const RigShape& rig, const RoleMap& roles) {
    if (!hasBothSides(roles, Role::LeftUpperLeg))
        return true;
    const FacingEvidence facing = facingEvidence(rig, roles);
    const float byConvention = rightToLeft(rig.poses().front(), roles, Role::LeftUpperLeg).x();
    return 2 * facing.knees + facing.toes + 0.05F * byConvention >= 0;
}

/// True when the hands that are named hang from limbs that are not.
bool hasBodyAroundHands(const RigShape& rig) {
    RoleMap hands;
    mapLoneHands(rig, hands);
    return findLimbBranches(rig, hands).has_value();
}

} // namespace

void mapLimbs(const RigShape& rig, RoleMap& roles) {
    for (const LimbRoles& limb : limbRoles)
        mapLimbByName(rig, limb, roles);
    if (!hasLimbs(roles) && !hasBodyAroundHands(rig))
        mapLoneHands(rig, roles);
    const bool armsNamed = hasBothSides(roles, Role::LeftLowerArm) || hasBothSides(roles, Role::LeftHand);
    const bool legsNamed = hasBothSides(roles, Role::LeftLowerLeg) || hasBothSides(roles, Role::LeftFoot);
    const std::optional<LimbBranches> branches = armsNamed && legsNamed ? std::nullopt : findLimbBranches(rig, roles);
    if (!branches)
        return;

    RoleMap byShape;
    assignBothSides(rig, branches->leg, legOf, byShape);
    assignBothSides(rig, branches->arm, armOf, byShape);
    // In part of a body, the only limbs that there are would be taken for the kind that it lacks.
    for (const LimbRoles& limb : limbRoles)
        for (const Side side : allOf<Side>())
            if (roles.has(limb.lower) &&
                roles[limb.lower] == byShape[limbRoles[limb.isArm ? legOf(side) : armOf(side)].lower])
                return;
    if (!armsAndLegsAgreeOnSides(rig, byShape))
        swapLimbSides(armOf, byShape);
    int agreement = 0; // With the sides of the joints that are known already.
    for (const Role role : allOf<Role>())
        if (roles.has(role))
            agreement += int{roles[role] == byShape[role]} - int{roles[role] == byShape[mirrored(role)]};
    if (agreement < 0 || (agreement == 0 && !legsAreOnTheirSides(rig, byShape))) {
        swapLimbSides(armOf, byShape);
        swapLimbSides(legOf, byShape);
    }
    // A vague name on a lone joint ("shoulder") yields to a whole limb.
    for (const LimbRoles& limb : limbRoles) {
        if (limb.isArm ? armsNamed : legsNamed)
            continue;
        if (roles.bindings[limb.upper].confidence < 1)
            roles.bindings[limb.upper] = {};
        for (const Role role : {limb.upper, limb.lower, limb.end})
            setIfFree(roles, role, byShape[role], byShape.bindings[role].confidence);
    }
}

} // namespace understudy
