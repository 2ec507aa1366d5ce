#pragma once

#include "core/import/understand.h"

// What understand() finds of a rig that is no humanoid.
namespace understudy {

/// True for a rig that is built to stand on four legs or more, whatever its joints are called.
bool standsOnAllFours(const Asset& asset);

/// The axis along which the rig stands on legs, if it does. `asset` is in its file's space.
std::optional<UpAxis> upAxisByLegs(const Asset& asset);

/// Sets the character's chains and its reference pose in its joints' own spaces. One with legs stands on y = 0 and
/// faces +Z there, and gets its floor and the roles of its hips and head. `asset` is in core's space.
void standCreature(const Asset& asset, const Overrides& overrides, Character& character, Diagnostics& diagnostics);

} // namespace understudy
