#pragma once

#include "understudy/settings.h"

#include <span>

namespace understudy::api {

/// Retargets a performance as it happens, a frame at a time, and keeps touches and planted feet from the past alone.
/// A copy shares its state, which one thread at a time may use.
class UNDERSTUDY_API Live {
public:
    struct State;
    explicit Live(std::shared_ptr<State> state) : state_(std::move(state)) {}

    /// One frame of the character, which is valid until the next step.
    struct Frame {
        Poses local;
        Poses world;
    };

    /// Takes the performer's pose at a time in seconds, with each joint relative to its parent. `rotations` are joints
    /// by x, y, z, w. `translations` are joints by 3, or only the first joint's. After a pause of half a second it
    /// starts afresh, and a pose that is not finite gives the last frame again.
    Result<Frame> step(std::span<const float> rotations, std::span<const float> translations, double seconds) const;

private:
    std::shared_ptr<State> state_;
};

/// The performer gives the skeleton of the frames to come. Any motion that it has helps to guess its skin.
UNDERSTUDY_API Result<Live> live(const Take& performer, const Take& character, const Settings& settings = {});

} // namespace understudy::api
