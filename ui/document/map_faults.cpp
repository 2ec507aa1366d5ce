#include "ui/document/map_faults.h"

#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"

namespace understudy::ui {
namespace {

/// A take's zero pose is often a tangle. It is not when it stands on its legs with its arms alike, whichever is which.
bool restIsNatural(const Take& take) {
    const Character& character = take.character;
    const RoleMap& roles = character.roles;
    if (take.clip.empty() || character.mesh || character.reference.fromRest)
        return true;
    if (!isHumanoid(roles) || !hasBothSides(roles, Role::LeftFoot) || !hasBothSides(roles, Role::LeftHand))
        return false;
    const WorldPose rest = toWorld(character.skeleton, restPose(character.skeleton));
    const auto middle = [&](Role left) { return middleOfSides(rest, roles, left); };
    const Vec3 trunk = trunkLine(rest, roles);
    const Vec3 legs = middle(Role::LeftUpperLeg) - middle(Role::LeftFoot);
    const Vec3 lopsided = across(middle(Role::LeftHand) - middle(Role::LeftUpperArm), Vec3::UnitY());
    return trunk.normalized().y() > 0.9F && legs.normalized().y() > 0.9F && lopsided.norm() < 0.4F * trunk.norm();
}

WorldPose poseInFile(const Take& take) {
    const Skeleton& skeleton = take.character.skeleton;
    return restIsNatural(take) ? toWorld(skeleton, restPose(skeleton)) : toWorld(skeleton, take.clip.frame(0));
}

/// Toward the body's left, from the way that its toes point, whichever leg is called which.
std::optional<Vec3> leftByToes(const WorldPose& pose, const RoleMap& roles) {
    Vec3 sum = Vec3::Zero();
    for (const Side side : allOf<Side>()) {
        const LimbRoles& leg = limbRoles[legOf(side)];
        const std::optional<Vec3> up = boneDirection(pose, roles, leg.end, leg.lower);
        const std::optional<Vec3> forward = boneDirection(pose, roles, leg.end, leg.tip);
        if (up && forward)
            sum += up->cross(*forward);
    }
    return sum.norm() > 1 ? std::optional<Vec3>(sum.normalized()) : std::nullopt;
}

/// The left upper role of the arms, of the legs or of both, where left and right are exchanged.
std::vector<Role> crossedPairs(const Take& take, const RoleMap& roles) {
    constexpr float opposed = -0.5F; // The cosine of 120 degrees.
    const WorldPose pose = poseInFile(take);
    const Vec3 arms = rightToLeft(pose, roles, Role::LeftUpperArm);
    const Vec3 legs = rightToLeft(pose, roles, Role::LeftUpperLeg);
    const bool legsCrossed = legs.dot(leftByToes(pose, roles).value_or(legs)) < opposed;
    if (arms.dot(legs) < opposed)
        return {legsCrossed ? Role::LeftUpperLeg : Role::LeftUpperArm};
    // The toes of one captured frame are too weak a reason to doubt a map whose arms and legs agree.
    if (legsCrossed && restIsNatural(take))
        return {Role::LeftUpperLeg, Role::LeftUpperArm};
    return {};
}

std::ptrdiff_t contradictionsWithout(const Skeleton& skeleton, RoleMap roles, Role role) {
    roles.set(role, noJoint);
    const std::vector<MappingProblem> left = checkMapping(skeleton, roles);
    return std::ssize(left) - std::ranges::count(left, MappingFault::Missing, &MappingProblem::fault);
}

void addBlame(const Skeleton& skeleton, const RoleMap& roles, const MappingProblem& problem,
              std::vector<MapFault>& faults) {
    using Kind = MapFault::Kind;
    if (!problem.other || problem.fault == MappingFault::NoLength) {
        faults.push_back({problem.role, problem.other ? Kind::NoLength : Kind::Missing, problem.other});
        return;
    }
    const bool doubled = problem.fault == MappingFault::Doubled;
    const auto withoutOwn = contradictionsWithout(skeleton, roles, problem.role);
    const auto withoutOther = contradictionsWithout(skeleton, roles, *problem.other);
    if (withoutOwn <= withoutOther)
        faults.push_back({problem.role, doubled ? Kind::Doubled : Kind::NotBelow, problem.other});
    if (withoutOther <= withoutOwn)
        faults.push_back({*problem.other, doubled ? Kind::Doubled : Kind::NotAbove, problem.role});
}

} // namespace

bool goesByChains(const Character& character, const SceneItem& item) {
    const auto isOfLimb = [](const MappingRow& row) { return limbWith(row.role).has_value(); };
    return isCreature(character) && !(item.overrides.map && std::ranges::any_of(item.overrides.map->rows, isOfLimb));
}

std::vector<MapFault> mapFaults(const Take& take, const RoleMap& roles) {
    const Character& character = take.character;
    std::vector<MapFault> faults;

    const bool understood = !isCreature(character) && std::ranges::equal(roles.bindings, character.roles.bindings, {},
                                                                         &RoleBinding::joint, &RoleBinding::joint);
    // Without the mesh, as skin that is left behind is no one row's fault.
    for (const MappingProblem& problem :
         understood
             ? checkMapping(Character{.skeleton = character.skeleton, .roles = roles, .reference = character.reference})
             : checkMapping(character.skeleton, roles))
        addBlame(character.skeleton, roles, problem, faults);
    const bool limbsBeginRightly = std::ranges::none_of(
        faults, [](const MapFault& fault) { return std::ranges::count(limbRoles, fault.role, &LimbRoles::upper) > 0; });
    if (limbsBeginRightly && isHumanoid(roles))
        for (const Role upper : crossedPairs(take, roles))
            for (const LimbRoles& limb : limbRoles)
                for (const Role role : {limb.upper, limb.lower, limb.end})
                    if (limb.upper == onSide(upper, limb.side) && roles.has(role))
                        faults.push_back({role, MapFault::Kind::WrongSide, mirrored(role)});
    std::ranges::stable_sort(faults, {}, &MapFault::role);
    const auto sameRole = [](const MapFault& a, const MapFault& b) { return a.role == b.role; };
    faults.erase(std::unique(faults.begin(), faults.end(), sameRole), faults.end());
    return faults;
}

WorldPose poseWithoutMap(const Take& take) {
    WorldPose pose = poseInFile(take);
    const Vec3 left = leftByToes(pose, take.character.roles).value_or(Vec3::UnitX());
    const Transform turn{rotationAbout(Vec3::UnitY(), std::atan2(left.z(), left.x()))};
    for (Transform& joint : pose.joints)
        joint = turn * joint;
    return pose;
}

MapPart partWith(const Character& character, JointIndex joint, bool byChains) {
    if (joint == noJoint)
        return {};
    for (const Role role : allOf<Role>())
        if (!byChains && character.roles[role] == joint)
            return {role};
    for (const Chain& chain : character.chains)
        if (std::ranges::count(chain.joints, joint) > 0)
            return {.chain = chain.name};
    return {};
}

std::vector<JointIndex> jointsOf(const Character& character, const MapPart& part) {
    if (part.role && character.roles.has(*part.role))
        return {character.roles[*part.role]};
    const Chain* chain = part.chain.empty() ? nullptr : findChain(character.chains, part.chain);
    return chain != nullptr ? chain->joints : std::vector<JointIndex>();
}

std::optional<Limb> limbWith(Role role) {
    for (std::optional<Role> above = role; above; above = parentRole(*above))
        for (const Limb limb : allOf<Limb>())
            if (above == (limbRoles[limb].isArm ? limbRoles[limb].base : limbRoles[limb].upper))
                return limb;
    return {};
}

bool isFinger(Role role) {
    const std::optional<Side> side = sideOf(role);
    return side && role > onSide(Role::LeftHand, *side);
}

} // namespace understudy::ui
