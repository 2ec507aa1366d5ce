#pragma once

#include "core/anim/clip.h"
#include "core/anim/skinned_mesh.h"
#include "core/base/diagnostics.h"
#include "core/rig/role_map.h"

namespace understudy {

/// The role that a name stands for when it is all there is to go by: a role's own name in any spelling, a preset's
/// joint name, or plain words ("L upper arm", "Knee_R"). A lone "shoulder" is the clavicle.
std::optional<Role> matchRoleName(std::string_view name);

/// The joints that are called left and lie on the right. They get the sides that the skeleton shows.
enum class SwappedNames : std::uint8_t { None, Arms, Legs, All };

struct AutoMapping {
    RoleMap roles;
    std::string preset; ///< The title of the preset that the names follow; empty when there is none.
    SwappedNames swapped = SwappedNames::None;
};

/// Roles from the joints' names and from the hierarchy's shape and symmetry, each with a confidence. `motion` may be
/// empty and `mesh` null; with a mesh, the bind pose alone counts. Any units and axes will do. Roles in `stated` are
/// kept.
AutoMapping autoMap(const Skeleton& skeleton, const Clip& motion, const SkinnedMesh* mesh = nullptr,
                    const RoleMap& stated = {});

void swapSides(RoleMap& roles);

/// Sets the roles that `table` lists, and warns of each row whose joint is not in the skeleton.
void applyTable(const MappingTable& table, const Skeleton& skeleton, RoleMap& roles, const Location& where,
                Diagnostics& diagnostics);

/// A row for each role that has a joint, with the skeleton's units.
MappingTable toTable(const RoleMap& roles, const Skeleton& skeleton);

/// The joint on the other side of the body, by name or else by shape; noJoint on the centre line.
JointIndex mirroredJoint(const Skeleton& skeleton, JointIndex joint);

/// `table` with the rows of the side opposite `from` replaced by the counterparts of its rows for `from`.
MappingTable mirrorTable(MappingTable table, const Skeleton& skeleton, Side from);

} // namespace understudy
