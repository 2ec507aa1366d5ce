#pragma once

#include "core/import/understand.h"

// The steps of understand() that change a take's motion. Each does so only when it may, and says what it did.
namespace understudy {

/// These two come before the T-pose and the floor are found, as a fault would mislead them. The asset is in core's
/// space.
std::vector<FrameRange> repairMotion(const RoleMap& roles, const Overrides& overrides, Purpose purpose, Asset& asset,
                                     Diagnostics& diagnostics);
void levelWorld(const RoleMap& roles, const Overrides& overrides, Purpose purpose, Asset& asset,
                Diagnostics& diagnostics);

/// This comes after the T-pose is found, as it needs the height of the soles.
void groundBody(const Overrides& overrides, Purpose purpose, Take& take, Diagnostics& diagnostics);

} // namespace understudy
