#pragma once

#include "core/retarget/shot.h"

namespace understudy {

/// A performer and the character that plays them, both as proper bodies.
struct Pairing {
    Body source;
    const Clip& motion;
    Body target;
    RetargetSettings settings;
};

/// True when contacts can be kept between the two. It warns of what they lack.
bool canBeSolved(const Body& source, const Body& target, Diagnostics& diagnostics);

/// Copies each performer's rotations, and then solves the contacts of all who can have any, as one problem.
ShotResult copyAndSolve(std::span<const Pairing> cast, std::span<const Prop> props, const SkinnedMesh* scene,
                        Diagnostics& diagnostics, const Progress& progress);

} // namespace understudy
