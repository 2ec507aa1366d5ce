#pragma once

#include "core/rig/role.h"

#include <span>

namespace understudy {

/// A mesh is cut into these by its weights. The limbs come in the order of Limb, each from the trunk outward.
enum class SkinPart : std::uint8_t {
    Trunk, ///< With the neck, the clavicles and whatever has no role.
    Head,
    LeftUpperArm,
    LeftForearm,
    LeftHand,
    RightUpperArm,
    RightForearm,
    RightHand,
    LeftThigh,
    LeftShin,
    LeftFoot,
    RightThigh,
    RightShin,
    RightFoot,
    Count
};

/// "trunk", "leftForearm".
std::string_view skinPartName(SkinPart part);
/// Empty for the trunk and the head.
std::optional<Limb> limbOf(SkinPart part);
/// From the trunk outward.
std::array<SkinPart, 3> skinPartsOf(Limb limb);
SkinPart mirrored(SkinPart part);
/// The joint at which a part begins.
Role roleOf(SkinPart part);

} // namespace understudy
