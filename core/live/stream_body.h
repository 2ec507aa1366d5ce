#pragma once

#include "core/live/vmc.h"
#include "core/rig/character.h"

namespace understudy {

/// The bones of a sender's avatar, and where each lies from its parent.
struct StreamSkeleton {
    BoneSet bones;
    EnumArray<Role, Vec3> offsets; ///< Metres. That of the hips is zero.
    bool measured = false;         ///< They are the sender's. One that sends rotations alone gets an average adult's.
    float metresPerUnit = 1;       ///< Of the positions that are sent.
};

/// It always has a trunk and four limbs, whichever bones were sent.
StreamSkeleton skeletonOf(const VmcPose& pose);
/// True unless they differ in their bones, or by more than a tracker's noise in their lengths.
bool isSameSkeleton(const StreamSkeleton& a, const StreamSkeleton& b);

/// The performer of a stream, as a character.
class StreamBody {
public:
    /// `pose` is one that was sent on that skeleton. Throws Error when it makes no humanoid.
    StreamBody(const StreamSkeleton& skeleton, const VmcPose& pose);

    const Character& character() const { return character_; }
    LocalPose localPose(const VmcPose& pose) const;

private:
    Character character_;
    float metresPerUnit_;
    Vec3 lift_ = Vec3::Zero(); ///< For hips that are sent with no height.
};

} // namespace understudy
