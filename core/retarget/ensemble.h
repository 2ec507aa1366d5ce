#pragma once

#include "core/retarget/retarget.h"

namespace understudy {

/// A performer and the character that plays them.
struct CastMember {
    Body source;
    const Clip& motion;
    Body target;
    RetargetSettings settings;
};

/// A rigid object that the performers handle. It keeps its size.
struct Prop {
    std::shared_ptr<const SkinnedMesh> mesh; ///< In metres, in its own space. Only positions and triangles count.
    std::vector<Transform> track;            ///< For each frame, from its own space to the performers' world.
};

/// What is in the performers' world beside them.
struct Surroundings {
    std::vector<Prop> props;
    /// Stairs, slopes and seats, in metres in the performers' world, or null. With one, that world is also the
    /// characters': nothing is scaled, turned or lowered.
    std::shared_ptr<const SkinnedMesh> scene;
};

struct EnsembleResult {
    std::vector<RetargetResult> actors;        ///< In the order of the cast.
    std::vector<std::vector<Transform>> props; ///< Each prop's track in the characters' world.
};

/// Retargets performers who share one world, and keeps their contacts with each other, the props and the scene. All
/// motions and tracks have the same frames. The order of the cast changes nothing. One performer with nothing around
/// gets what retarget() gives. Throws as that does.
EnsembleResult retargetEnsemble(std::span<const CastMember> cast, const Surroundings& surroundings,
                                Diagnostics& diagnostics, const Progress& progress = {});

} // namespace understudy
