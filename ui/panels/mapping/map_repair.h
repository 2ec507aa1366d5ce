#pragma once

#include "core/rig/character.h"

// What one click in the mapping editor does to a map.
namespace understudy::ui {

/// Gives the role to the joint. A hand or a foot brings its whole limb. A role or a limb that had the joint gets this
/// one's in exchange, where that mends the map.
RoleMap withPickedJoint(const Take& take, const RoleMap& roles, Role role, JointIndex joint);

/// Exchanges left and right in the limbs that are on the wrong side, or else in the whole body.
RoleMap withSidesSwapped(const Take& take, const RoleMap& roles);

/// The first wrong role but `except`. For a limb that is missing or on the wrong side, it is the hand or the foot.
std::optional<Role> firstRoleToMend(const Take& take, const RoleMap& roles, std::optional<Role> except = {});
/// The role to ask for after `done`: a wrong one, or else a main one with no joint, or else the next row.
Role nextRoleToPick(const Take& take, const RoleMap& roles, Role done);

} // namespace understudy::ui
