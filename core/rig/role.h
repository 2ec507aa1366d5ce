#pragma once

#include "core/anim/skeleton.h"
#include "core/base/enum_array.h"

#include <optional>
#include <string_view>

namespace understudy {

/// VRM 1.0's humanoid bones: the centre line, the left side, then the right in the same order. Parents come first.
/// A shoulder is the clavicle.
enum class Role : std::uint8_t {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    LeftEye,
    LeftUpperLeg,
    LeftLowerLeg,
    LeftFoot,
    LeftToes,
    LeftShoulder,
    LeftUpperArm,
    LeftLowerArm,
    LeftHand,
    LeftThumbMetacarpal,
    LeftThumbProximal,
    LeftThumbDistal,
    LeftIndexProximal,
    LeftIndexIntermediate,
    LeftIndexDistal,
    LeftMiddleProximal,
    LeftMiddleIntermediate,
    LeftMiddleDistal,
    LeftRingProximal,
    LeftRingIntermediate,
    LeftRingDistal,
    LeftLittleProximal,
    LeftLittleIntermediate,
    LeftLittleDistal,
    RightEye,
    RightUpperLeg,
    RightLowerLeg,
    RightFoot,
    RightToes,
    RightShoulder,
    RightUpperArm,
    RightLowerArm,
    RightHand,
    RightThumbMetacarpal,
    RightThumbProximal,
    RightThumbDistal,
    RightIndexProximal,
    RightIndexIntermediate,
    RightIndexDistal,
    RightMiddleProximal,
    RightMiddleIntermediate,
    RightMiddleDistal,
    RightRingProximal,
    RightRingIntermediate,
    RightRingDistal,
    RightLittleProximal,
    RightLittleIntermediate,
    RightLittleDistal,
    Count
};

enum class Side : std::uint8_t { Left, Right, Count };

/// +1 for the left and -1 for the right: the sign of X on that side of a T-pose.
constexpr float sideSign(Side side) {
    return side == Side::Left ? 1.0F : -1.0F;
}

/// The right or left counterpart of a left role.
constexpr Role onSide(Role leftRole, Side side) {
    constexpr int rolesPerSide = static_cast<int>(Role::RightEye) - static_cast<int>(Role::LeftEye);
    return static_cast<Role>(static_cast<int>(leftRole) + (side == Side::Right ? rolesPerSide : 0));
}

/// Empty on the centre line.
std::optional<Side> sideOf(Role role);
/// The same role on the other side; a role on the centre line is its own.
Role mirrored(Role role);

/// "leftUpperArm". The lookup is exact.
std::string_view roleName(Role role);
std::optional<Role> roleFromName(std::string_view name);

enum class Limb : std::uint8_t { LeftArm, RightArm, LeftLeg, RightLeg, Count };

struct LimbRoles {
    std::string_view name;
    Side side;
    bool isArm;
    Role base;  ///< The clavicle, or the hips.
    Role upper; ///< At the shoulder or hip joint.
    Role lower; ///< At the elbow or knee.
    Role end;   ///< At the wrist or ankle.
    Role tip;   ///< The middle knuckle, or the toes.
};

inline constexpr EnumArray<Limb, LimbRoles> limbRoles{{{
    {"leftArm", Side::Left, true, Role::LeftShoulder, Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftHand,
     Role::LeftMiddleProximal},
    {"rightArm", Side::Right, true, Role::RightShoulder, Role::RightUpperArm, Role::RightLowerArm, Role::RightHand,
     Role::RightMiddleProximal},
    {"leftLeg", Side::Left, false, Role::Hips, Role::LeftUpperLeg, Role::LeftLowerLeg, Role::LeftFoot, Role::LeftToes},
    {"rightLeg", Side::Right, false, Role::Hips, Role::RightUpperLeg, Role::RightLowerLeg, Role::RightFoot,
     Role::RightToes},
}}};

constexpr Limb armOf(Side side) {
    return side == Side::Left ? Limb::LeftArm : Limb::RightArm;
}

constexpr Limb legOf(Side side) {
    return side == Side::Left ? Limb::LeftLeg : Limb::RightLeg;
}

} // namespace understudy
