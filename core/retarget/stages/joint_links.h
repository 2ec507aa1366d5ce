#pragma once

#include "core/base/diagnostics.h"
#include "core/retarget/settings.h"
#include "core/retarget/stages/twist.h"

namespace understudy {

/// Which source joints one target joint turns with, away from their T-poses.
struct JointLink {
    JointIndex source = noJoint; ///< With none, the joint keeps its pose on its parent.
    JointIndex second = noJoint; ///< For a place between two joints of a chain.
    float towardSecond = 0;
    /// The source's bone is taken as the line from `source` to this joint, whatever bends or slides between them.
    JointIndex aimAt = noJoint;
    bool paired = false; ///< By the user.
};

/// One link for each target joint: by roles, then by the user's pairs, then by equal names under linked parents.
/// Throws Error when nothing can be linked, or a limb has no length.
std::vector<JointLink> linkJoints(const Character& source, const Character& target, const TwistStage& twist,
                                  const std::vector<JointPair>& pairs, Diagnostics& diagnostics);

/// Overrules `links` with the user's pairs, and warns of one that names no joint.
void linkByPairs(const Character& source, const Character& target, const std::vector<JointPair>& pairs,
                 std::vector<JointLink>& links, Diagnostics& diagnostics);

/// The nearest joint at or above `joint` that the target's file lets move.
JointIndex nearestMovable(const Skeleton& skeleton, JointIndex joint);

} // namespace understudy
