#pragma once

#include "core/io/bvh/bvh_writer.h"

namespace understudy::bvh {

/// The poses to write: an optional leading one, then a run of a clip's frames.
struct OutputFrames {
    const Clip& clip;
    FrameRange range;
    LocalPoseView leading;

    std::size_t size() const { return static_cast<std::size_t>(range.size()) + (leading.empty() ? 0 : 1); }
    LocalPoseView operator[](std::size_t row) const {
        if (leading.empty())
            return clip.frame(range.begin + row);
        return row == 0 ? leading : clip.frame(range.begin + row - 1);
    }
};

/// One joint as the file will have it. In a BVH every joint's axes are the world's at rest.
struct OutputJoint {
    JointIndex source = noJoint;
    int depth = 0;
    Quat parentRestWorld = Quat::Identity(); ///< In the file's axes; for a root, the turn from core's to them.
    Quat inverseRestWorld = Quat::Identity();
    bool keepsAxes = false;      ///< Both of those are the identity.
    Vec3 offset = Vec3::Zero();  ///< Metres, in the file's axes.
    std::optional<Vec3> endSite; ///< Likewise.
    std::vector<Channel> channels;
    /// The order of all three angles. Where the channels hold fewer, the others are zero in every frame.
    RotationOrder order = RotationOrder::ZXY;
    bool turns = true; ///< False when its rotation is the same in every frame.
    bool moves = true; ///< Likewise its translation.

    Quat rotation(const Transform& local) const {
        return keepsAxes ? local.rotation : parentRestWorld * local.rotation * inverseRestWorld;
    }
    Vec3 position(const Transform& local) const {
        return keepsAxes ? local.translation : parentRestWorld * local.translation;
    }
};

/// The joints, depth first, with channels that can hold all of `frames`. Says what it adds or drops.
std::vector<OutputJoint> planOutput(const Skeleton& skeleton, const OutputFrames& frames,
                                    const BvhWriteOptions& options, const Location& where, Diagnostics& diagnostics);

} // namespace understudy::bvh
