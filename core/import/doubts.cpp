#include "core/import/doubts.h"

#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/import/rest_pose/pose_in_file.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

constexpr float weakConfidence = 0.5F;

Cure mapCure(std::string action, Party party) {
    return {std::move(action), party == Party::Source ? UserSetting::SourceMap : UserSetting::TargetMap};
}

Cure cureOf(const MappingProblem& problem, Party party) {
    if (problem.fault == MappingFault::LeftBehind)
        return {"give its joint a parent in the body, or hide it", UserSetting::HiddenMeshes};
    return mapCure("correct it", party);
}

/// The first joint of a chain of three with no roles that hangs from the trunk, as a limb would.
JointIndex spareLimb(const Character& character) {
    const Skeleton& skeleton = character.skeleton;
    std::vector<int> chainLengths(skeleton.size(), 1);
    std::vector<bool> hasRoleBelow(skeleton.size());
    for (const RoleBinding& role : character.roles.bindings)
        if (role.joint != noJoint)
            hasRoleBelow[role.joint] = true;
    for (JointIndex joint = skeleton.size() - 1; joint >= 0; --joint)
        if (const JointIndex parent = skeleton.parent(joint); parent != noJoint) {
            chainLengths[parent] = std::max(chainLengths[parent], chainLengths[joint] + 1);
            hasRoleBelow[parent] = hasRoleBelow[parent] || hasRoleBelow[joint];
        }
    for (const Role role : {Role::Hips, Role::Spine, Role::Chest, Role::UpperChest})
        if (character.roles.has(role))
            for (const JointIndex child : skeleton.children(character.roles[role]))
                if (!hasRoleBelow[child] && chainLengths[child] >= 3)
                    return child;
    return noJoint;
}

void reportAbsentLimbs(const Character& character, Party party, Diagnostics& diagnostics) {
    std::vector<std::string_view> absent;
    for (const LimbRoles& limb : limbRoles)
        if (!character.roles.has(limb.upper))
            absent.push_back(limb.name);
    if (absent.empty() || !hasLimbs(character.roles))
        return;
    const std::string lacks = fmt::format("this is part of a body, with no {}", fmt::join(absent, ", "));
    if (const JointIndex spare = spareLimb(character); spare != noJoint)
        diagnostics.warn({character.file},
                         fmt::format("{}, yet {} has no role", lacks, excerpt(character.skeleton[spare].name)),
                         {mapCure("if that is a limb, say so", party)});
    else
        diagnostics.note({character.file}, lacks);
}

void warnOfWeakRoles(const Character& character, Party party, Diagnostics& diagnostics) {
    std::vector<std::string> guesses;
    for (const LimbRoles& limb : limbRoles) {
        const Role role = character.roles.has(limb.upper) ? limb.upper : limb.end;
        if (character.roles.has(role) && character.roles.bindings[role].confidence < weakConfidence)
            guesses.push_back(
                fmt::format("{} as {}", excerpt(character.skeleton.label(character.roles[role])), roleName(role)));
    }
    if (!guesses.empty())
        diagnostics.warn({character.file},
                         fmt::format("neither names nor shape make sure of {}", fmt::join(guesses, ", ")),
                         {mapCure("if that is wrong, correct it", party)});
}

} // namespace

std::vector<MappingProblem> mappingProblems(const Take& take) {
    const RoleMap& roles = take.character.roles;
    std::vector<MappingProblem> problems = checkMapping(take.character);
    if (problems.empty() && !isCreature(take.character))
        for (const Role left : crossedPairs(take, roles))
            problems.push_back(
                {MappingFault::WrongSide,
                 left,
                 mirrored(left),
                 {roles[left], roles[mirrored(left)]},
                 fmt::format("the left and right {} are swapped", left == Role::LeftUpperArm ? "arms" : "legs")});
    return problems;
}

std::string failureText(const PoseCheck& check) {
    const std::string_view unit = check.unit == CheckUnit::Degrees ? "degrees" : "cm";
    return fmt::format("the T-pose fails the check \"{}\" by {:.1f} {} (at most {:g})", check.title, check.error, unit,
                       check.tolerance);
}

void warnOfDoubts(const Take& take, Party party, Diagnostics& diagnostics) {
    const Character& character = take.character;
    if (!hasLimbs(character.roles) || character.robot)
        return; // It goes by joint pairs or by hinges, of which the checks know nothing.
    for (const MappingProblem& problem : mappingProblems(take))
        diagnostics.warn({character.file}, "the check \"Mapping\" fails: " + problem.message, {cureOf(problem, party)});
    for (const PoseCheck& check : checkPose(character, character.reference.world, 0.0F))
        if (!check.passed())
            diagnostics.warn({character.file}, failureText(check),
                             {mapCure("correct the roles", party),
                              {"give a T-pose", party == Party::Source ? UserSetting::SourceReferenceFrame
                                                                       : UserSetting::TargetReferenceFrame}});
    warnOfWeakRoles(character, party, diagnostics);
    reportAbsentLimbs(character, party, diagnostics);
}

} // namespace understudy
