#pragma once

#include "core/anim/channel_order.h"

#include <array>

namespace understudy::bvh {

/// By the value of Channel.
inline constexpr std::array<std::string_view, 6> channelNames{"Xposition", "Yposition", "Zposition",
                                                              "Xrotation", "Yrotation", "Zrotation"};

constexpr Channel rotationChannel(Axis axis) {
    return static_cast<Channel>(static_cast<int>(Channel::XRotation) + static_cast<int>(axis));
}

} // namespace understudy::bvh
