#include "core/import/mapping/auto_map.h"

#include "core/import/mapping/map_parts.h"
#include "core/rig/body_measures.h"
#include "core/rig/fingers.h"
#include "core/rig/presets.h"

#include <fmt/format.h>
#include <map>

namespace understudy {
namespace {

constexpr float presetConfidence = 0.98F;

int mappedCount(const RoleMap& roles) {
    return static_cast<int>(std::ranges::count_if(allOf<Role>(), [&](Role role) { return roles.has(role); }));
}

bool hasWholeLimbs(const Skeleton& skeleton, const RoleMap& roles) {
    return std::ranges::all_of(limbRoles, [&](const LimbRoles& limb) {
        return roles.has(limb.upper) && roles.has(limb.lower) && roles.has(limb.end) &&
               skeleton.isAncestor(roles[limb.upper], roles[limb.lower]) &&
               skeleton.isAncestor(roles[limb.lower], roles[limb.end]);
    });
}

/// Takes the roles of the preset that names all four limbs and the most other joints.
void mapByPreset(const RigShape& rig, AutoMapping& mapping) {
    std::map<std::string, JointIndex> jointsByKey;
    for (JointIndex joint = 0; joint < rig.skeleton().size(); ++joint)
        if (const std::string key = nameKey(rig.skeleton()[joint].name); rig.usable(joint) && !rig.name(joint).helper) {
            jointsByKey.emplace(key, joint);
            if (key.starts_with("def")) // A control rig's deforming bone stands for the one that it was made from.
                jointsByKey[key.substr(3)] = joint;
        }
    jointsByKey.erase("");
    RoleMap best;
    for (const NamePreset& preset : namePresets()) {
        RoleMap named;
        for (const Role role : allOf<Role>())
            if (const auto found = jointsByKey.find(nameKey(preset.joints[role])); found != jointsByKey.end())
                named.set(role, found->second);
        if (hasWholeLimbs(rig.skeleton(), named) && mappedCount(named) > mappedCount(best)) {
            best = named;
            mapping.preset = preset.title;
        }
    }
    // Rigs of one family differ in the length of their spine and neck, so those go by their place.
    for (const Role role : allOf<Role>())
        if (role >= Role::Head && best.has(role) &&
            rig.name(best[role]).side == parseJointName(rig.skeleton()[best[role]].name).side)
            setIfFree(mapping.roles, role, best[role], presetConfidence);
}

/// Only a motion shows which way a knee bends. In a single pose that stands, the toes show which way the body faces.
bool looksMirrored(const RigShape& rig, const RoleMap& roles) {
    const FacingEvidence facing = facingEvidence(rig, roles);
    if (rig.poses().size() > 1)
        return facing.knees < -0.08F && facing.toes < 0.2F;
    if (!isHumanoid(roles) || !hasBothSides(roles, Role::LeftToes) || facing.toes > -0.6F)
        return false;
    const WorldPose& pose = rig.poses().front();
    return bodyLine(pose, roles).norm() > 0.9F * (trunkLine(pose, roles).norm() + legLength(pose, roles));
}

/// True when the arms' names cross the legs' in nearly every pose, which no twist of the trunk does.
bool armsCrossLegs(const RigShape& rig, const RoleMap& roles) {
    if (!hasBothSides(roles, Role::LeftUpperArm) || !hasBothSides(roles, Role::LeftUpperLeg))
        return false;
    const auto crossed = std::ranges::count_if(rig.poses(), [&](const WorldPose& pose) {
        return rightToLeft(pose, roles, Role::LeftUpperArm).dot(rightToLeft(pose, roles, Role::LeftUpperLeg)) < -0.3F;
    });
    return 5 * crossed > 4 * std::ssize(rig.poses());
}

void swapArms(RoleMap& roles) {
    for (const Role role : allOf<Role>())
        if (role >= Role::LeftShoulder && role <= Role::LeftLittleDistal)
            std::swap(roles.bindings[role], roles.bindings[mirrored(role)]);
}

std::optional<Role> centreRoleOf(const JointName& name) {
    switch (name.part) {
    case NamedPart::Hip:
        return Role::Hips;
    case NamedPart::Spine:
        return Role::Spine;
    case NamedPart::Chest:
        return Role::Chest;
    case NamedPart::Neck:
        return Role::Neck;
    case NamedPart::Head:
        return Role::Head;
    case NamedPart::Jaw:
        return Role::Jaw;
    default:
        return std::nullopt;
    }
}

std::optional<Role> leftRoleOf(const JointName& name) {
    static const std::map<NamedPart, Role> leftRoles{
        {NamedPart::Eye, Role::LeftEye},           {NamedPart::Clavicle, Role::LeftShoulder},
        {NamedPart::Shoulder, Role::LeftShoulder}, {NamedPart::Arm, Role::LeftUpperArm},
        {NamedPart::UpperArm, Role::LeftUpperArm}, {NamedPart::Forearm, Role::LeftLowerArm},
        {NamedPart::Wrist, Role::LeftHand},        {NamedPart::Hand, Role::LeftHand},
        {NamedPart::Hip, Role::LeftUpperLeg},      {NamedPart::Thigh, Role::LeftUpperLeg},
        {NamedPart::Leg, Role::LeftLowerLeg},      {NamedPart::Shin, Role::LeftLowerLeg},
        {NamedPart::Ankle, Role::LeftFoot},        {NamedPart::Foot, Role::LeftFoot},
        {NamedPart::Toe, Role::LeftToes}};
    if (const auto found = leftRoles.find(name.part); found != leftRoles.end())
        return found->second;
    if (name.part < NamedPart::Thumb || name.metacarpal || name.number > jointsPerFinger)
        return std::nullopt;
    const auto finger = static_cast<Finger>(static_cast<int>(name.part) - static_cast<int>(NamedPart::Thumb));
    return fingerRole(Side::Left, finger, std::max(name.number - 1, 0));
}

/// The role that most presets give a name. Names that are one preset's alone, such as "root", need a side.
std::optional<Role> presetRoleOf(const std::string& key) {
    EnumArray<Role, int> votes;
    for (const NamePreset& preset : namePresets())
        for (const Role role : allOf<Role>())
            votes[role] += static_cast<int>(nameKey(preset.joints[role]) == key);
    const Role best = std::ranges::max(allOf<Role>(), {}, [&](Role role) { return votes[role]; });
    return votes[best] > 0 ? std::optional(best) : std::nullopt;
}

} // namespace

std::optional<Role> matchRoleName(std::string_view name) {
    const std::string key = nameKey(name);
    const JointName parsed = parseJointName(name);
    for (const Role role : allOf<Role>())
        if (nameKey(roleName(role)) == key)
            return role;
    if (parsed.part == NamedPart::None && !parsed.side)
        return std::nullopt;
    // SMPL alone calls the toes a foot, and the upper arm a shoulder.
    if (parsed.part != NamedPart::Foot && parsed.part != NamedPart::Shoulder)
        if (const std::optional<Role> role = presetRoleOf(key))
            return role;
    if (parsed.trust() < 1)
        return std::nullopt;
    if (!parsed.side)
        return centreRoleOf(parsed);
    const std::optional<Role> left = leftRoleOf(parsed);
    return left ? std::optional(onSide(*left, *parsed.side)) : std::nullopt;
}

AutoMapping autoMap(const Skeleton& skeleton, const Clip& motion, const SkinnedMesh* mesh, const RoleMap& stated) {
    // A character has one map, whichever of its clips is read. Its knees may also bend backward in all of them.
    const Clip none;
    const RigShape rig(skeleton, mesh != nullptr ? none : motion, mesh);
    AutoMapping mapping{stated, {}};
    RoleMap& roles = mapping.roles;
    mapByPreset(rig, mapping);
    mapLimbs(rig, roles);
    mapTrunk(rig, roles);
    for (const Side side : allOf<Side>())
        mapFingers(rig, side, roles);
    if (std::ranges::any_of(limbRoles, [&](const LimbRoles& limb) { return stated.has(limb.upper); }))
        return mapping;

    // The knees and toes show the legs' sides, and the arms go with the legs.
    const bool crossed = armsCrossLegs(rig, roles);
    if (crossed)
        swapArms(roles);
    const bool mirrored = looksMirrored(rig, roles);
    if (mirrored)
        swapSides(roles);
    if (crossed || mirrored)
        mapping.swapped = !crossed ? SwappedNames::All : mirrored ? SwappedNames::Legs : SwappedNames::Arms;
    return mapping;
}

void swapSides(RoleMap& roles) {
    for (const Role role : allOf<Role>())
        if (sideOf(role) == Side::Left)
            std::swap(roles.bindings[role], roles.bindings[mirrored(role)]);
}

void applyTable(const MappingTable& table, const Skeleton& skeleton, RoleMap& roles, const Location& where,
                Diagnostics& diagnostics) {
    for (const MappingRow& row : table.rows) {
        JointIndex joint = row.joint.empty() ? noJoint : skeleton.findLabel(row.joint);
        // Other tools drop a namespace, or write its colon as an underscore.
        std::string flat = row.joint;
        std::ranges::replace(flat, ':', '_');
        for (JointIndex other = 0; joint == noJoint && !nameKey(row.joint).empty() && other < skeleton.size();
             ++other) {
            std::string name = skeleton[other].name;
            const bool sameKey = nameKey(name) == nameKey(row.joint);
            std::ranges::replace(name, ':', '_');
            if (sameKey || nameKey(name) == nameKey(flat))
                joint = other;
        }
        if (joint == noJoint && !row.joint.empty()) {
            const std::string line = row.line > 0 ? fmt::format(" (line {})", row.line) : "";
            diagnostics.warn(where, fmt::format("the map gives {} the joint \"{}\"{}, which this skeleton does not "
                                                "have; the role is found automatically",
                                                roleName(row.role), row.joint, line));
            continue;
        }
        roles.set(row.role, joint, joint == noJoint ? 0 : 1);
    }
}

MappingTable toTable(const RoleMap& roles, const Skeleton& skeleton) {
    MappingTable table;
    table.metresPerUnit = skeleton.space().metresPerUnit;
    for (const Role role : allOf<Role>())
        if (roles.has(role))
            table.rows.push_back({role, skeleton.label(roles[role]), std::nullopt});
    return table;
}

JointIndex mirroredJoint(const Skeleton& skeleton, JointIndex joint) {
    if (const std::optional<Side> side = parseJointName(skeleton[joint].name).side) {
        const std::string sideless = sidelessName(skeleton[joint].name);
        for (JointIndex other = 0; other < skeleton.size(); ++other)
            if (sidelessName(skeleton[other].name) == sideless && parseJointName(skeleton[other].name).side != side)
                return other;
    }
    return RigShape(skeleton, {}, nullptr).twin(joint);
}

MappingTable mirrorTable(MappingTable table, const Skeleton& skeleton, Side from) {
    std::erase_if(table.rows, [&](const MappingRow& row) { return sideOf(row.role).value_or(from) != from; });
    const Mat4 flip = Eigen::Vector4f(-1, 1, 1, 1).asDiagonal();
    for (const MappingRow& row : std::vector(table.rows)) {
        const JointIndex joint = row.joint.empty() ? noJoint : skeleton.findLabel(row.joint);
        const JointIndex other = joint == noJoint ? noJoint : mirroredJoint(skeleton, joint);
        if (!sideOf(row.role) || (other == noJoint && !row.joint.empty()))
            continue;
        table.rows.push_back({mirrored(row.role), other == noJoint ? "" : skeleton.label(other),
                              row.conversion ? std::optional<Mat4>(flip * *row.conversion * flip) : std::nullopt});
    }
    std::ranges::stable_sort(table.rows, {}, &MappingRow::role);
    return table;
}

} // namespace understudy
