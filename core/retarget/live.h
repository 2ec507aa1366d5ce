#pragma once

#include "core/retarget/retarget.h"

namespace understudy {

/// Retargets a performance one frame at a time, as it happens. It keeps touches, plants and the floor by the terms of
/// the other solve, but from the past alone. A frame is solved on the calling thread, and its memory does not grow.
class LiveRetargeter {
public:
    /// It copies both bodies. Their surfaces are those of the bodies with their stand-ins, as Loaded::wholeSurface is,
    /// and one that is null is made here. Corrections of contacts name frames, and are not used. Throws Error when
    /// roles are missing, and for a robot.
    LiveRetargeter(const Body& performer, const Body& character, const RetargetSettings& settings,
                   Diagnostics& diagnostics);
    LiveRetargeter(LiveRetargeter&&) noexcept;
    LiveRetargeter& operator=(LiveRetargeter&&) noexcept;
    ~LiveRetargeter();

    /// Gives the character's local pose for the performer's at a time in seconds. It is valid until the next call.
    /// Times may be those of arrival: only their usual spacing counts, and a pause of over half a second, after which
    /// it starts afresh. A pose that is not finite, or is kilometres away, gives the last result again.
    LocalPoseView step(LocalPoseView performer, double seconds);
    /// The next frame does not follow from the last.
    void restart();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace understudy
