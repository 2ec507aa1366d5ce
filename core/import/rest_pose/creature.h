#pragma once

#include "core/import/understand.h"
#include "core/rig/legs.h"

// What understand() finds of a rig that is no humanoid.
namespace understudy {

/// The body of a rig whose rest pose stands on four legs or more, whatever its joints are called.
std::optional<LeggedBody> allFoursAtRest(const Asset& asset);

/// Z for a rig that stands on its legs along Z, and otherwise Y. `asset` is in its file's space.
UpAxis upAxisByLegs(const Asset& asset);

/// Sets the character's chains and its reference pose in its joints' own spaces. One with legs stands on y = 0 and
/// faces +Z there, and gets its floor and the roles of its hips and head. `asset` is in core's space.
void standCreature(const Asset& asset, const Overrides& overrides, Character& character, Diagnostics& diagnostics);

} // namespace understudy
