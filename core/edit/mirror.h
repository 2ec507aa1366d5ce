#pragma once

#include "core/edit/body_placement.h"

namespace understudy::edits {

/// Reflects poses in the plane x = 0. A bone keeps its own length, unless the clip animates it.
class PoseMirror {
public:
    /// Throws Error for a rig with no sides. The character and the figure must outlive this.
    PoseMirror(const Character& character, const BodyPlacement& placement);

    void reflect(LocalPoseRef pose) const;
    void reflect(Clip& clip) const;

private:
    const Skeleton& skeleton_;
    const BodyPlacement& placement_;
    std::vector<JointIndex> partners_; ///< A joint on the centre line is its own; a one-sided joint has none.
    std::vector<Quat> axes_;           ///< From each joint's axes to its partner's reflected ones.
    std::vector<bool> travels_;
};

} // namespace understudy::edits
