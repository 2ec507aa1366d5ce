#pragma once

#include "core/retarget/retarget.h"
#include "core/rig/body_regions.h"

namespace understudy {

/// A take, and the regions of a character that it is to move.
struct Performance {
    Body source; ///< Its surface is that of the body with its stand-ins, as is a target's.
    const Clip& motion;
    BodyRegions drive;
};

/// A character, and the takes that it plays.
struct CastMember {
    /// Never empty. Each further take is retargeted alone, and replaces the motion of its regions.
    std::vector<Performance> takes;
    Body target;
    RetargetSettings settings;
};

/// A rigid object that the performers handle. It keeps its size.
struct Prop {
    std::shared_ptr<const SkinnedMesh> mesh; ///< In metres, in its own space. Only positions and triangles count.
    const Clip& track;                       ///< One joint, from its own space to the performers' world.
};

/// All that shares one world. The first takes of the cast and the props' tracks have the same frames.
struct Shot {
    std::vector<CastMember> cast;
    std::vector<Prop> props;
    /// Stairs, slopes and seats, in metres in the performers' world, or null. With one, that world is also the
    /// characters': nothing is scaled, turned or lowered.
    std::shared_ptr<const SkinnedMesh> scene;
    std::optional<float> floor; ///< The height on which all characters stand. Without it, each has its own.
};

struct ShotResult {
    std::vector<RetargetResult> cast; ///< In the shot's order.
    std::vector<Clip> props;          ///< Each prop's track in the characters' world.
};

/// Retargets a shot on all cores, and keeps the performers' contacts with the ground, themselves, each other, the props
/// and the scene. A loop stays one, and travel on a root bone stays on the character's. The order of the cast changes
/// nothing. Throws Error when roles are missing and no joint pairs stand in.
ShotResult retarget(const Shot& shot, Diagnostics& diagnostics, const Progress& progress = {});

} // namespace understudy
