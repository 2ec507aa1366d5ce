#pragma once

#include "core/base/diagnostics.h"
#include "core/rig/asset.h"
#include "core/rig/character.h"

namespace understudy {

/// A turn that the user adds to one joint of the T-pose, carrying its descendants.
struct ReferenceTweak {
    std::string joint;
    Quat rotationWorld = Quat::Identity();

    bool operator==(const ReferenceTweak&) const = default;
};

/// What the user says in place of an automatic guess.
struct Overrides {
    std::optional<double> metresPerUnit;
    std::optional<UpAxis> up;
    std::optional<double> floor; ///< In the file's units, along its up axis.
    std::optional<int> referenceFrame;
    std::optional<MappingTable> map;
    std::vector<ReferenceTweak> referenceTweaks;
    /// Degrees about X and about Z by which the world leans, once its up axis is Y. Zero leaves it as it is.
    std::optional<Vec2> lean;
    std::optional<bool> repair; ///< Whether dropouts and spikes are bridged.
    bool ground = false;        ///< A take with no root translation gets it from its feet.

    bool operator==(const Overrides&) const = default;
};

/// Only a take that is to be retargeted is levelled and repaired without being asked.
enum class Purpose : std::uint8_t { Keep, Retarget };

/// Finds the units, up axis, floor, roles and T-pose, notes each guess, and brings everything into core's space.
/// A skeleton that is no humanoid still gives a Take, with the roles that were found.
Take understand(Asset asset, const Overrides& overrides, Diagnostics& diagnostics, Purpose purpose = Purpose::Keep);

/// The roles without which a character cannot be retargeted by role; empty for a humanoid.
std::vector<Role> missingRoles(const Character& character);

} // namespace understudy
