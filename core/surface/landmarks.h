#pragma once

#include "core/rig/character.h"

namespace understudy {

/// Named places on the skin, in the order of bvhsdk's surface files.
enum class Landmark : std::uint8_t {
    RightChest,
    LeftChest,
    RightAbdomen,
    LeftAbdomen,
    RightHip,
    LeftHip,
    UpperAbdomen,
    RightCrown,
    LeftCrown,
    RightEar,
    LeftEar,
    RightChin,
    LeftChin,
    RightCheek,
    LeftCheek,
    Mouth,
    Forehead,
    RightBackOfHead,
    LeftBackOfHead,
    BackOfHead,
    RightLoin,
    LeftLoin,
    UpperLoin,
    Count
};

/// The limb segments that have a radius.
enum class Capsule : std::uint8_t {
    RightThigh,
    LeftThigh,
    RightShin,
    LeftShin,
    RightUpperArm,
    RightForearm,
    LeftUpperArm,
    LeftForearm,
    Count
};

/// Measurements of a body, any of which may be missing: from a file, from calibration takes, or dragged by the user.
struct Landmarks {
    EnumArray<Landmark, std::optional<Vec3>> points; ///< Metres, in the character's reference space.
    EnumArray<Capsule, std::optional<float>> radii;  ///< Metres.

    bool operator==(const Landmarks&) const = default;
};

/// "rightChest", "leftForearm".
std::string_view landmarkName(Landmark landmark);
std::string_view capsuleName(Capsule capsule);

/// The same place on the other side; one on the centre line is its own.
Landmark mirrored(Landmark landmark);
Capsule mirrored(Capsule capsule);

bool isOnHead(Landmark landmark);

/// The joints at the two ends of a capsule.
struct CapsuleRoles {
    Role from;
    Role to;
};
CapsuleRoles capsuleRoles(Capsule capsule);

} // namespace understudy
