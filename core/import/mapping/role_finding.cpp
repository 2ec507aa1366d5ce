#include "core/import/mapping/role_finding.h"

#include "core/import/mapping/auto_map.h"
#include "core/import/mapping/person_or_animal.h"
#include "core/import/rest_pose/checks.h"

#include <fmt/format.h>

namespace understudy {
namespace {

void noteRoles(const AutoMapping& mapping, const Asset& asset, Diagnostics& diagnostics) {
    const Location where{asset.file};
    const auto& bindings = mapping.roles.bindings;
    const auto found = std::ranges::count_if(bindings, [](const RoleBinding& role) { return role.joint != noJoint; });
    const auto byShape = std::ranges::count_if(
        bindings, [](const RoleBinding& role) { return role.joint != noJoint && role.confidence < 0.8F; });
    diagnostics.note(where, fmt::format("roles: {} found, {} of them by shape alone{}", found, byShape,
                                        mapping.preset.empty() ? "" : "; the names follow " + mapping.preset));
    if (mapping.swapped == SwappedNames::None)
        return;
    if (mapping.swapped != SwappedNames::All)
        diagnostics.warn(where, fmt::format("the {} that is called left is on the body's right, so the two are swapped "
                                            "in the map; give a map to keep the names' sides",
                                            mapping.swapped == SwappedNames::Arms ? "arm" : "leg"));
    else if (asset.mirrored || asset.clip.frameCount() < 2)
        diagnostics.warn(where, "the rig is mirrored, as by a negative scale: the joints that are called left are on "
                                "its right. Left and right are swapped in the map, so that it faces forward; give a "
                                "map to keep the names' sides");
    else
        diagnostics.warn(where, "the capture looks mirrored, as a Kinect's can be: by the joints' names the knees "
                                "bend backward. Left and right are swapped in the map; mirror the clip to get the "
                                "performer's own sides, or give a map to keep the names'");
}

/// A table that gives one repeated name to several roles cannot mean one joint. Each such row is pointed at the
/// namesake that would have had its role anyway.
MappingTable withRepeatedNamesResolved(MappingTable table, const Asset& asset) {
    const Skeleton& skeleton = asset.skeleton;
    const std::vector<MappingRow> rows = table.rows;
    std::optional<RoleMap> automatic;
    for (MappingRow& row : table.rows) {
        if (std::ranges::count(rows, row.joint, &MappingRow::joint) < 2 ||
            std::ranges::count(skeleton.joints(), row.joint, &Joint::name) < 2)
            continue;
        if (!automatic)
            automatic = autoMap(skeleton, asset.clip, asset.mesh.get()).roles;
        if (const JointIndex joint = (*automatic)[row.role]; joint != noJoint && skeleton[joint].name == row.joint)
            row.joint = skeleton.label(joint);
    }
    return table;
}

} // namespace

RoleMap findRoles(const Asset& asset, const Overrides& overrides, Diagnostics& diagnostics) {
    const Location where{asset.file};
    const MappingTable table = withRepeatedNamesResolved(overrides.map.value_or(MappingTable()), asset);
    RoleMap stated = asset.roles.value_or(RoleMap());
    applyTable(table, asset.skeleton, stated, where, diagnostics);
    if (std::optional<RoleMap> trunk = rolesIfAnimal(asset, stated)) {
        Diagnostics repeated;
        applyTable(table, asset.skeleton, *trunk, where, repeated); // For its rows with no joint.
        diagnostics.note(where, "this is not built like a person, so its limbs have no roles");
        return *trunk;
    }
    AutoMapping mapping = autoMap(asset.skeleton, asset.clip, asset.mesh.get(), stated);
    const bool tableHasSides =
        std::ranges::any_of(table.rows, [](const MappingRow& row) { return sideOf(row.role).has_value(); });
    const bool sidesByName = mapping.roles.bindings[Role::LeftUpperLeg].confidence > 0.8F;
    if (asset.mirrored && sidesByName && mapping.swapped == SwappedNames::None && !tableHasSides) {
        swapSides(mapping.roles);
        mapping.swapped = SwappedNames::All;
    }
    if (overrides.map) {
        Diagnostics repeated;
        applyTable(table, asset.skeleton, mapping.roles, where, repeated); // For its rows with no joint.
        for (const MappingProblem& problem : checkMapping(asset.skeleton, mapping.roles))
            if (problem.fault == MappingFault::Doubled)
                diagnostics.note(where, problem.message);
    }
    noteRoles(mapping, asset, diagnostics);
    return mapping.roles;
}

} // namespace understudy
