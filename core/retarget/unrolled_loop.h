#pragma once

#include "core/retarget/retarget.h"

namespace understudy {

/// A loop, continued at both ends for further than any detector or filter reaches. Solving that as an open take and
/// keeping the middle makes all of them wrap round, with none knowing of it.
class UnrolledLoop {
public:
    /// Empty unless the clip says that it loops, or its last frame is its first again.
    static std::optional<UnrolledLoop> of(const Character& performer, JointIndex pelvis, const Clip& motion);

    const Clip& motion() const { return motion_; }
    int period() const { return period_; }
    /// The corrections, once for each turn of the loop.
    std::vector<ContactCorrection> repeated(std::span<const ContactCorrection> corrections) const;
    /// The part of a result that belongs to the clip's own frames.
    RetargetResult middleOf(const RetargetResult& whole) const;

private:
    Clip motion_;
    FrameRange own_;
    int period_ = 0;
};

} // namespace understudy
