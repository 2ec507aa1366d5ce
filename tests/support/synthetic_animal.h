#pragma once

#include "core/rig/asset.h"

namespace understudy::test {

/// What a generated animal has. At a size of 1 its hips are 0.6 m high, or 0.2 m when it sprawls.
struct AnimalOptions {
    int pairs = 2;    ///< Of legs.
    int legBones = 3; ///< Above the paw: 2 to 4.
    int spineJoints = 4;
    int neckJoints = 2;
    int tailJoints = 3;
    bool girdles = true;
    bool sprawls = false;   ///< Its legs go out and up before they come down, like a spider's.
    bool loosePaws = false; ///< Its paws hang from the root, as IK handles.
    bool skinned = false;
    float size = 1;
    float bodyLength = 0.7F; ///< From the hips to the shoulders, at a size of 1.
    float width = 0.09F;     ///< From the centre line to a leg.
};

/// In metres with Y up, standing on y = 0 and facing +Z, with no frames. Its joints are called "Root", "Spine0" (the
/// hips), "Neck0", "Head", "Ear_L", "Tail0", and from the front "Girdle0_L", "Leg0_0_L", "Paw0_L" and "Toe0_L".
Asset syntheticAnimal(const AnimalOptions& options = {});

/// The same, trotting along +Z at 30 frames a second, with a cycle of 24 frames. It does not sprawl. Each paw stands
/// still for 60% of a cycle, and the front left one from frame 0.
Asset syntheticTrot(const AnimalOptions& options = {}, int frames = 72);

} // namespace understudy::test
