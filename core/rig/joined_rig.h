#pragma once

#include "core/rig/character.h"
#include "core/rig/legs.h"

namespace understudy {

/// A copy of a rig in which every paw hangs from its leg. Many game rigs pose their paws as IK handles beside the
/// body; a solver moves this copy, and its motion is then put back on the rig itself.
class JoinedRig {
public:
    /// Empty when no paw of `legs` is loose. `own` outlives the result.
    static std::optional<JoinedRig> of(const Character& own, const std::vector<Leg>& legs);

    /// It has the same joints in the same places, but in another order.
    const Character& character() const { return joined_; }
    Clip fromOwn(const Clip& clip) const;
    Clip toOwn(const Clip& clip) const;

private:
    JoinedRig(const Character& own, const std::vector<JointIndex>& parents);

    const Skeleton* own_;
    Character joined_;
    std::vector<JointIndex> ownJoints_;    ///< For each joint of the copy.
    std::vector<JointIndex> joinedJoints_; ///< For each joint of the rig itself.
};

} // namespace understudy
