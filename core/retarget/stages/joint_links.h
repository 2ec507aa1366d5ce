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
    bool paired = false; ///< By the user, or as the same joint of the same rig.
};

/// One link for each target joint: by roles, then by the user's pairs, then by equal names under linked parents.
/// Throws Error when nothing can be linked, or a limb has no length.
std::vector<JointLink> linkJoints(const Character& source, const Character& target, const TwistStage& twist,
                                  const std::vector<JointPair>& pairs, Diagnostics& diagnostics);

/// Overrules `links` with the user's pairs, and warns of one that names no joint.
void linkByPairs(const Character& source, const Character& target, const std::vector<JointPair>& pairs,
                 std::vector<JointLink>& links, Diagnostics& diagnostics);

/// For each target joint, the source's of that name; none unless the rigs share most names, in the same order down
/// the tree. Repeated names are paired in their order.
std::vector<JointIndex> findNamesakes(const Skeleton& source, const Skeleton& target);

/// Two rigs of the same joints map by name, whatever they are. Only limbs that names or a map make sure of go by roles.
enum class Kinship : std::uint8_t {
    Other,
    SameJoints,
    SameJointsReadApart ///< Their limbs were guessed differently, so their reference poses do not match.
};
Kinship kinshipOf(const Character& source, const Character& target);

/// The nearest joint at or above `joint` that the target's file lets move.
JointIndex nearestMovable(const Skeleton& skeleton, JointIndex joint);

} // namespace understudy
