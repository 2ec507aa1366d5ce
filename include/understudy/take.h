#pragma once

#include "understudy/result.h"

#include <memory>
#include <string_view>

namespace understudy::api {

/// A table of transforms, frames by joints, that lives as long as its take. Lengths are metres, and Y is up.
struct Poses {
    const float* data = nullptr;
    std::size_t frames = 0;
    std::size_t joints = 0;
    std::size_t stride = 0; ///< Floats from one joint to the next.

    /// A quaternion: x, y, z, w.
    const float* rotation(std::size_t frame, std::size_t joint) const {
        return data + (frame * joints + joint) * stride;
    }
    /// x, y, z.
    const float* position(std::size_t frame, std::size_t joint) const { return rotation(frame, joint) + 4; }
};

/// A skeleton with its motion and its mesh; a character is one that may have no frames. It never changes, a copy shares
/// it, and any thread may use it. Joints are in the order of their file, parents first.
class UNDERSTUDY_API Take {
public:
    struct State;
    explicit Take(std::shared_ptr<const State> state) : state_(std::move(state)) {}

    std::vector<std::string> names() const;
    /// -1 for a root.
    std::vector<int> parents() const;
    /// For each joint, a name such as "leftUpperArm", or an empty one.
    std::vector<std::string> roles() const;
    /// Seconds.
    double frameTime() const;

    /// Each joint relative to its parent.
    Poses local() const;
    Poses world() const;
    /// One frame: each joint at rest, relative to its parent.
    Poses rest() const;
    Poses restWorld() const;
    /// The local rotations as radians, frames by joints by 3, continuous in time. For the order "ZXY" they are
    /// (z, x, y), and the rotation is Rz Rx Ry.
    Result<std::vector<float>> eulerAngles(std::string_view order) const;

    /// What `understudy-cli info` prints, with and without --json.
    std::string infoJson() const;
    std::string infoText() const;

    /// The partners and then the props that were retargeted together with it.
    std::vector<Take> company() const;

    const State& state() const { return *state_; }

private:
    std::shared_ptr<const State> state_;
};

} // namespace understudy::api
