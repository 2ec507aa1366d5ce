#pragma once

#include "core/anim/clip.h"
#include "core/anim/skinned_mesh.h"

namespace understudy {

/// The frames that need keys, in order. Each list has the clip's first frame and its last.
struct KeyFrames {
    std::vector<std::vector<int>> ofJoint; ///< For its rotation and its translation alike.
    std::vector<int> ofCurves;             ///< For all the curves together, as glTF keys them.
};

/// Chooses keys for a player that blends between them linearly, and rotations along the shortest arc. No point of
/// the skin, or of a hand's breadth round each joint when `mesh` is null, then strays by more than `toleranceMetres`
/// in any frame. The clip is not empty.
KeyFrames reduceKeys(const Skeleton& skeleton, const SkinnedMesh* mesh, const Clip& clip, float toleranceMetres);

} // namespace understudy
