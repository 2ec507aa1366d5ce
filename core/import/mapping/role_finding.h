#pragma once

#include "core/import/understand.h"

namespace understudy {

/// The roles of an asset: those that the user's table or the file states, and the rest by autoMap. Says how they were
/// found, and warns of what is in doubt.
RoleMap findRoles(const Asset& asset, const Overrides& overrides, Diagnostics& diagnostics);

} // namespace understudy
