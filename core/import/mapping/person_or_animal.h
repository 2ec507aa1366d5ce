#pragma once

#include "core/rig/asset.h"

namespace understudy {

/// Empty for a person or a part of one, and when `stated` gives a limb its role. For any other rig, the roles of its
/// trunk: its limbs get none, as they go by chains or by name. Any units will do.
///
/// A skinned rig is judged by its bind pose alone, so all the clips of a file agree. A bare skeleton's zero pose may be
/// any tangle, so its motion has to bear it out.
std::optional<RoleMap> rolesIfAnimal(const Asset& asset, const RoleMap& stated);

} // namespace understudy
