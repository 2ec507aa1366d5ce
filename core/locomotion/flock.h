#pragma once

#include "core/base/progress.h"
#include "core/locomotion/path.h"

#include <span>

namespace understudy {

struct FlockMember {
    float radius = 0.5F; ///< Metres: a circle that holds the whole body as it moves.
    float speed = 1;     ///< Metres a second, when nothing is in its way.
};

struct FloorCircle {
    Vec2 centre = Vec2::Zero();
    float radius = 1;
};

/// What steers a flock. Any of it may be empty.
struct FlockControls {
    std::vector<Vec2> goals; ///< Visited in turn. The flock gathers at the last.
    std::vector<FloorCircle> obstacles;
    Polyline path;
    Polyline boundary; ///< A polygon, whether or not it is closed.
};

/// Radians a second at which a member turns at most.
float fastestTurn(const FlockMember& member);

/// A track of `frames` frames for each member. In no frame do two members' circles overlap, or one cross an obstacle
/// or the boundary. The same seed gives the same tracks on any number of threads, and time is linear in the members.
/// Throws Error when they do not all fit.
std::vector<Track> moveFlock(std::span<const FlockMember> members, const FlockControls& controls, int frames,
                             double frameTime, std::uint32_t seed, const Progress& progress = {});

} // namespace understudy
