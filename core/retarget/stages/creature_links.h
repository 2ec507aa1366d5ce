#pragma once

#include "core/retarget/stages/joint_links.h"

namespace understudy {

/// For a tail, a wing or the like, which may point another way than the source's. With it a wag stays a wag, and
/// does not become a twist.
struct Realignment {
    Quat turn = Quat::Identity();    ///< From the source's direction to the target's.
    JointIndex sourceBase = noJoint; ///< What the source's chain hangs from.
};

/// How a creature's joints follow a source's.
struct CreatureLinks {
    std::vector<JointLink> joints; ///< One for each target joint.
    std::vector<std::optional<Realignment>> realignments;
    /// Joints that have a namesake in a rig of the same names, and slide as that does.
    std::vector<bool> namesakes;
};

/// True when the two are to be linked by chains or by names, rather than by roles or by joint pairs alone.
bool goByChainsOrNames(const Character& source, const Character& target);
/// True when both stand on legs, and on the same ones.
bool haveSameLegs(const Character& source, const Character& target);

/// By equal names in rigs that share most of theirs, then by chains of the same name, and over both by the user's
/// pairs. Of legs that both stand on, only the paws are linked, unless their joints have the same names.
CreatureLinks linkCreature(const Character& source, const Character& target, const std::vector<JointPair>& pairs,
                           Diagnostics& diagnostics);

} // namespace understudy
