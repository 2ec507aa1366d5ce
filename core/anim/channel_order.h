#pragma once

#include "core/anim/skeleton.h"
#include "core/math/euler.h"

namespace understudy {

constexpr bool isRotation(Channel channel) {
    return channel >= Channel::XRotation;
}

/// 0 for X, 1 for Y, 2 for Z.
constexpr int axisIndex(Channel channel) {
    return static_cast<int>(channel) % 3;
}

/// Those of the rotation channels, in their order.
inline std::vector<Axis> rotationAxes(const std::vector<Channel>& channels) {
    std::vector<Axis> axes;
    for (const Channel channel : channels)
        if (isRotation(channel))
            axes.push_back(static_cast<Axis>(axisIndex(channel)));
    return axes;
}

/// As the joint's file lists its rotations, or else ZXY.
inline RotationOrder listedOrder(const Joint& joint) {
    const std::vector<Axis> axes = joint.channels ? rotationAxes(*joint.channels) : std::vector<Axis>();
    return axes.size() >= 2 && axes[0] != axes[1] ? orderStartingWith(axes[0], axes[1]) : RotationOrder::ZXY;
}

} // namespace understudy
