#pragma once

#include "core/base/diagnostics.h"
#include "core/io/gltf/vrm_humanoid.h"
#include "core/live/udp.h"
#include "core/live/vmc.h"

#include <functional>

namespace understudy {

/// Sends a character's poses as those of a VRM whose bones have the world's axes in the T-pose.
class VmcSender {
public:
    /// Throws Error for a character that is no humanoid, and for a host that cannot be found.
    VmcSender(const Character& character, const Endpoint& destination);

    /// These three throw Error when the network refuses, and may be called again.
    void send(LocalPoseView pose, double seconds);
    void send(std::span<const ExpressionValue> expressions);
    /// The pose of a clip of that character at `moment`, and its curves under the names that VRM 0.x gives them.
    void send(const Clip& clip, double moment, double seconds);

private:
    Skeleton skeleton_;
    gltf::VrmHumanoid humanoid_;
    std::vector<gltf::VrmBone> bones_;
    UdpSender socket_;
    WorldPose world_;
};

/// Sends a take at its true speed, once or over and over. `goesOn` gets the fraction that has been sent before each
/// frame, and returns false to stop.
void playTake(const Take& take, const Endpoint& destination, bool endless, Diagnostics& diagnostics,
              const std::function<bool(float)>& goesOn);

} // namespace understudy
