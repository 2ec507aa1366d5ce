#pragma once

#include "core/rig/character.h"

namespace understudy {

/// Sets the rotation of each joint that has a JointConstraint. It starts from the rest pose, so to do it again, as the
/// player of a VRM will, changes nothing.
void followConstraints(Take& take);

} // namespace understudy
