#pragma once

#include "core/rig/body_regions.h"

// A take may move only some regions of a character: those that it has itself, or those that the user chooses.
namespace understudy {

/// The regions whose motion `source` holds. A hand alone holds only its fingers', as its wrist has no forearm to turn
/// on, unless the target is a hand alone too.
BodyRegions regionsHeld(const RoleMap& source, const RoleMap& target);

/// For the whole body of a take that has no legs of its own: stands the hips and the stand-in legs still, and leaves
/// the trunk turned as it was in the world. The feet turn only when the trunk could not twist so far.
void standOnStandIns(Take& whole);

/// Puts the other regions of a take in its T-pose, so that contacts are found on the body as it will be seen.
void stillOtherRegions(BodyRegions driven, Take& take);

/// Puts the other regions of a result in the character's rest pose, or in its T-pose when the rest pose is no natural
/// one.
void restOtherRegions(const Character& character, BodyRegions driven, Clip& clip);

/// Gives `regions` of `clip` the motion that they have in `overlay`, which is of the same character. The two start
/// together; an overlay that is shorter holds its last frame.
void overlayRegions(const Character& character, BodyRegions regions, const Clip& overlay, Clip& clip);

} // namespace understudy
