#pragma once

#include "core/retarget/retarget.h"

namespace understudy {

/// One thing that moves in a shot: a performer, or a prop.
struct LoopMover {
    const Skeleton& skeleton;
    const Clip& motion;
    JointIndex body = 0; ///< The joint that carries the rest.
    float height = 1;    ///< Metres at which that joint usually is.
};

/// A loop, continued at both ends for further than any detector or filter reaches. Solving that as an open take and
/// keeping the middle makes all of them wrap round, with none knowing of it.
class UnrolledLoop {
public:
    /// Empty unless the last frame is the first again but for one travel that all share, or every clip says that it
    /// loops.
    static std::optional<UnrolledLoop> of(std::span<const LoopMover> movers);

    /// The unrolled motion of one of those movers.
    const Clip& motion(std::size_t mover) const { return motions_[mover]; }
    int period() const { return period_; }
    /// The corrections, once for each turn of the loop.
    std::vector<ContactCorrection> repeated(std::span<const ContactCorrection> corrections) const;

    /// The part of a result that belongs to the clip's own frames.
    RetargetResult middleOf(const RetargetResult& whole) const;
    /// The same of a value for each frame. An empty track stays empty.
    template <class Value>
    std::vector<Value> middleOf(const std::vector<Value>& track) const {
        return track.empty() ? track : std::vector<Value>(track.begin() + own_.begin, track.begin() + own_.end);
    }

private:
    Clip unrolled(const LoopMover& mover) const;

    std::vector<Clip> motions_;
    FrameRange own_;
    int period_ = 0;
};

} // namespace understudy
