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

/// The way that a finger runs in the T-pose. The thumb's is not quite of length 1.
inline Vec3 restFingerLine(Side side, Finger finger) {
    return finger == Finger::Thumb ? Vec3(0.75F * sideSign(side), -0.25F, 0.6F) : Vec3(sideSign(side), 0, 0);
}

} // namespace understudy
