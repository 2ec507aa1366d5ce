#pragma once

#include "core/import/understand.h"

namespace understudy {

/// The axis that is up in the asset's own numbers, in any units. What the format or the zero pose says stands, unless
/// the body clearly stands along another axis. Says how it was found, and warns when it overrules the format.
UpAxis findUpAxis(const Asset& asset, const RoleMap& roles, Purpose purpose, Diagnostics& diagnostics);

} // namespace understudy
