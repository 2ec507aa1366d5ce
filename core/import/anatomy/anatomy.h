#pragma once

#include "core/rig/asset.h"
#include "core/rig/regraft.h"

// A file's hierarchy often differs from a body's: feet hang from the root, a control rig's deforming bones from its
// helpers, and a coat has an armature of its own. These find the parent that each joint has in the body.

namespace understudy {

/// From the joints' names and places, and from the skin. A tree that is a body already comes back as it is.
Parents parentsByEvidence(const Asset& asset);

/// What the map adds to that: loose hands and feet that it names, the bones that an engine's IK reads, such as
/// Unreal's ik_foot_l, and any skin that the hips would leave behind.
Parents parentsByRoles(const Asset& asset, const RoleMap& roles);

/// Each joint of a creature's leg hangs from the one before.
Parents parentsByLegs(const Character& character);

} // namespace understudy
