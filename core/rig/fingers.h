#pragma once

#include "core/rig/role.h"

namespace understudy {

enum class Finger : std::uint8_t { Thumb, Index, Middle, Ring, Little, Count };

inline constexpr int jointsPerFinger = 3;

/// `segment` counts from 0 at the hand.
constexpr Role fingerRole(Side side, Finger finger, int segment) {
    const int left = static_cast<int>(Role::LeftThumbMetacarpal) + static_cast<int>(finger) * jointsPerFinger + segment;
    return onSide(static_cast<Role>(left), side);
}

} // namespace understudy
