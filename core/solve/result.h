#pragma once

#include "core/contact/contact.h"
#include "core/contact/contact_track.h"
#include "core/surface/body_surface.h"

namespace understudy {

/// One side of a retarget. Without a surface on both sides, only rotations are copied.
struct Body {
    const Character& character;
    const BodySurface* surface = nullptr;
};

/// Where the solve wanted one limb in one frame, in the result's world.
struct LimbGoal {
    Vec3 end = Vec3::Zero();    ///< The wrist or ankle.
    Vec3 middle = Vec3::Zero(); ///< The elbow or knee.
    float shortfall = 0;        ///< Metres by which `end` was out of reach.
};

struct RetargetResult {
    Clip clip;                                    ///< On the target's skeleton, with the source's frames.
    ContactTrack contacts;                        ///< The performer's. Empty when only rotations were copied.
    std::vector<EnumArray<Limb, LimbGoal>> goals; ///< For each frame. Empty likewise.
    std::vector<Contact> contactList;             ///< As detected and then corrected: what the solve kept.
};

} // namespace understudy
