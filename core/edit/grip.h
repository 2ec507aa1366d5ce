#pragma once

#include "core/rig/character.h"

// A grip is a space whose origin is the middle of a fist. Y runs along the handle and out past the thumb, and Z toward
// the knuckles. So a sword points along Y, with its edge along Z.
namespace understudy::edits {

/// The joint that holds things on one side: the hand, or the end of an arm that has none. noJoint with no arm.
JointIndex holdingJoint(const Character& character, Side side);
/// As jointNamed(), but a hand's role gives that joint. Throws Error.
JointIndex holderNamed(const Character& character, std::string_view name);
/// The side whose holding joint this is, if any; and the same for true hands alone.
std::optional<Side> handAt(const Character& character, JointIndex joint);
std::optional<Side> wristAt(const Character& character, JointIndex joint);

struct Fist {
    Transform grip;   ///< In reference space.
    float radius = 0; ///< Metres, of a handle that fills it.
    float width = 0;  ///< Metres along the handle.

    /// The grip for a handle of this radius. A thicker one than fills the fist lies against the palm.
    Transform around(float handleRadius) const {
        return {grip.rotation, grip.translation - Vec3::UnitY() * std::max(handleRadius - radius, 0.0F)};
    }
};

/// From the hand's fingers; or else from its skin; or else from its forearm. The character has that arm.
Fist fistOf(const Character& character, Side side);

/// Gives a hand that has fingers the shape of a grip, over frames of the clip and `ease` more each way.
void closeFingers(Take& take, Side side, FrameRange frames, int ease);

} // namespace understudy::edits
