#include "core/base/text.h"
#include "core/import/rest_pose/checks.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "core/rig/fingers.h"
#include "core/rig/joint_name.h"
#include "core/rig/stand_ins.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace understudy {
namespace {

std::optional<Role> mappedRoleAbove(const RoleMap& roles, Role role) {
    std::optional<Role> above = parentRole(role);
    while (above && !roles.has(*above))
        above = parentRole(*above);
    return above;
}

/// A limb may be absent as a whole while another is whole, and hands may be all that there is. In a limb that is there,
/// an elbow or knee may be absent only along with the hand or foot, and either only from both sides.
bool isMissing(const RoleMap& roles, Role role) {
    const auto isWhole = [&](const LimbRoles& limb) { return roles.has(limb.lower) && roles.has(limb.end); };
    if (roles.has(role) || !hasLimbs(roles) ||
        (roles.has(Role::Hips) && !isHumanoid(roles) && std::ranges::none_of(limbRoles, isWhole)))
        return !roles.has(role) && isRequired(role);
    if (role == Role::Hips)
        return roles.has(Role::LeftUpperLeg) || roles.has(Role::RightUpperLeg);
    const bool handsAlone =
        std::ranges::none_of(limbRoles, [&](const LimbRoles& limb) { return roles.has(limb.upper); });
    return !handsAlone && std::ranges::any_of(limbRoles, [&](const LimbRoles& limb) {
        if (role == limb.upper)
            return roles.has(limb.lower) || roles.has(limb.end);
        return (role == limb.lower && roles.has(limb.end)) ||
               ((role == limb.lower || role == limb.end) && roles.has(limb.upper) && roles.has(mirrored(role)));
    });
}

bool hangsRightly(const Skeleton& skeleton, const RoleMap& roles, Role role, Role above) {
    // A hierarchy may run down the trunk from the head or the chest, as long as it does so all the way to the hips.
    const JointIndex root = bodyRoot(skeleton, roles);
    if (root != roles[Role::Hips] && skeleton.isAncestor(root, roles[Role::Hips]) && above <= Role::Neck &&
        above != Role::Hips && sideOf(role))
        return skeleton.isAncestor(root, roles[role]);
    if (role <= Role::Head && skeleton.isAncestor(roles[role], roles[above]) && roles[role] != roles[above])
        return !roles.has(Role::Hips) || skeleton.isAncestor(roles[above], roles[Role::Hips]);
    // Some rigs fork into legs and spine just above the joint that their maps call the hips.
    const JointIndex fork = skeleton.parent(roles[above]);
    const bool besideHips = above == Role::Hips && sideOf(role) && fork != noJoint;
    return skeleton.isAncestor(besideHips ? fork : roles[above], roles[role]);
}

/// Skin on joints that nothing moves when the body travels.
std::optional<MappingProblem> skinLeftBehind(const Character& character) {
    const Skeleton& skeleton = character.skeleton;
    const RoleMap& roles = character.roles;
    const bool limbsAlone = hasLimbs(roles) && !roles.has(Role::Hips) && !needsStandIns(skeleton, roles);
    if (!character.mesh || !(isHumanoid(roles) || limbsAlone))
        return std::nullopt;
    std::vector<bool> stays(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        // A hand alone may have the stump of an arm above it, but nothing beside it.
        const auto isInLine = [&](const RoleBinding& role) {
            return role.joint != noJoint &&
                   (skeleton.isAncestor(role.joint, joint) || skeleton.isAncestor(joint, role.joint));
        };
        stays[joint] = limbsAlone ? std::ranges::none_of(roles.bindings, isInLine) &&
                                        parseJointName(skeleton[joint].name).part < NamedPart::Clavicle
                                  : !skeleton.isAncestor(bodyRoot(skeleton, roles), joint);
    }
    // A prop with no joint in common with the body, such as a ball, is in the scene and not on the character.
    JointIndex top = std::ranges::max(roles.bindings, {}, &RoleBinding::joint).joint;
    while (skeleton.parent(top) != noJoint)
        top = skeleton.parent(top);
    std::set<JointIndex> joints;
    std::set<std::string> meshes;
    for (const MeshPart& part : character.mesh->parts)
        for (const VertexWeights& vertex : part.weights)
            for (std::size_t i = 0; i < vertex.joints.size() && vertex.weights[i] > 0; ++i)
                if (stays[vertex.joints[i]] && (!part.rigidProp || skeleton.isAncestor(top, vertex.joints[i]))) {
                    joints.insert(vertex.joints[i]);
                    meshes.insert(excerpt(part.name));
                }
    if (joints.empty())
        return std::nullopt;
    return MappingProblem{MappingFault::LeftBehind,
                          Role::Hips,
                          {},
                          {joints.begin(), joints.end()},
                          fmt::format("the skin of {} would be left behind, as it is on {}{}, apart from the body",
                                      fmt::join(meshes, ", "), excerpt(skeleton[*joints.begin()].name),
                                      joints.size() > 1 ? fmt::format(" and {} more", joints.size() - 1) : "")};
}

} // namespace

std::optional<Role> parentRole(Role role) {
    const Side side = sideOf(role).value_or(Side::Left);
    const Role left = side == Side::Left ? role : mirrored(role);
    if (left == Role::Hips)
        return std::nullopt;
    if (left == Role::LeftEye)
        return Role::Head;
    if (left == Role::LeftUpperLeg)
        return Role::Hips;
    if (left == Role::LeftShoulder)
        return Role::UpperChest;
    for (const Finger finger : allOf<Finger>())
        if (role == fingerRole(side, finger, 0))
            return onSide(Role::LeftHand, side);
    return static_cast<Role>(static_cast<int>(role) - 1);
}

bool isRequired(Role role) {
    return role == Role::Hips || std::ranges::count(limbRoles, role, &LimbRoles::upper) > 0;
}

std::vector<MappingProblem> checkMapping(const Skeleton& skeleton, const RoleMap& roles) {
    std::vector<MappingProblem> problems;
    for (const Role role : allOf<Role>()) {
        if (isMissing(roles, role))
            problems.push_back({MappingFault::Missing, role, {}, {}, fmt::format("{} has no joint", roleName(role))});
        if (!roles.has(role))
            continue;
        const std::string& name = skeleton[roles[role]].name;
        const auto all = allOf<Role>();
        const Role first = *std::ranges::find(all, roles[role], [&](Role other) { return roles[other]; });
        if (first != role)
            problems.push_back({MappingFault::Doubled,
                                role,
                                first,
                                {roles[role]},
                                fmt::format("\"{}\" is both {} and {}", name, roleName(first), roleName(role))});
        if (const std::optional<Role> above = mappedRoleAbove(roles, role);
            above && !hangsRightly(skeleton, roles, role, *above))
            problems.push_back({MappingFault::WronglyParented,
                                role,
                                above,
                                {roles[role], roles[*above]},
                                fmt::format("{} (\"{}\") is not below {} (\"{}\")", roleName(role), name,
                                            roleName(*above), skeleton[roles[*above]].name)});
    }
    return problems;
}

std::vector<MappingProblem> checkMapping(const Character& character) {
    if (isCreature(character))
        return {};
    const RoleMap& roles = character.roles;
    std::vector<MappingProblem> problems = checkMapping(character.skeleton, roles);
    for (const LimbRoles& limb : limbRoles)
        for (const auto& [above, role] : {std::pair{limb.upper, limb.lower}, {limb.lower, limb.end}})
            if (roles.has(above) && roles.has(role) && roles[above] != roles[role] &&
                !boneDirection(character.reference.world, roles, above, role))
                problems.push_back(
                    {MappingFault::NoLength,
                     role,
                     above,
                     {roles[role], roles[above]},
                     fmt::format("the bone from {} to {} has no length", roleName(above), roleName(role))});
    if (std::optional<MappingProblem> left = skinLeftBehind(character))
        problems.push_back(std::move(*left));
    return problems;
}

} // namespace understudy
