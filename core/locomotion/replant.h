#pragma once

#include "core/locomotion/paws.h"
#include "core/locomotion/track.h"

// Keeping a take's paws planted when its body is carried another way than it went.
namespace understudy {

/// What a paw stands on in one frame.
enum class Bearing : std::uint8_t { Nothing, Heel, Ball };

/// How a take's paws meet the ground.
struct Footing {
    std::vector<std::vector<Bearing>> bearings; ///< For each leg and frame.
    Vec2 belt = Vec2::Zero(); ///< Metres a second at which a take that stays in place seems to travel.
};

/// `bodySpeed` is the take's own over the ground, in metres a second.
Footing findFooting(const LeggedRig& rig, const Clip& clip, float bodySpeed);

/// Holds each paw still while it bears weight, and gives back the difference while it is in the air. `bearings` are for
/// the frames of `clip`, and `turns` are the radians by which each frame was turned from the take's own.
void replant(const LeggedRig& rig, const std::vector<std::vector<Bearing>>& bearings, const std::vector<float>& turns,
             Clip& clip);

} // namespace understudy
