#pragma once

#include "core/anim/clip.h"
#include "core/base/diagnostics.h"
#include "core/base/progress.h"

namespace understudy {

/// Which joints get position channels.
enum class BvhTranslation : std::uint8_t {
    Automatic, ///< Those that had them, the roots of a skeleton from another format, and any joint that moves.
    Root,      ///< The roots, and hips that travel below a dummy root. Other movement is dropped with a warning.
    EveryJoint
};

struct BvhWriteOptions {
    static constexpr int maxPrecision = 9;

    int precision = 6;               ///< Decimals in the rows, 0 to maxPrecision. OFFSETs get at least 6.
    std::optional<double> frameTime; ///< Seconds, in place of the clip's. The frames stay as they are.
    BvhTranslation translation = BvhTranslation::Automatic;
    /// Some readers add a joint's OFFSET to its position channels, and others ignore it, so the joints that carry a
    /// skeleton from another format get none. With this they have their place at rest.
    bool rootOffsetAtRest = false;
    std::optional<RotationOrder> rotationOrder; ///< For every joint, in place of its own.
    std::optional<LocalPose> leadingPose; ///< Written before the frames: `character.reference.local` for a T-pose.
    std::optional<FrameRange> frames;
    std::optional<double> metresPerUnit; ///< In place of the skeleton's.
    bool marksCentimetres = false;       ///< Ends the frame time in bvh::centimetreMark.
};

/// Writes a skeleton and its clip, both in core's space, in the units and axes of `skeleton.space()`. OFFSETs are the
/// rest pose in the file's world axes, so all rotations zero is the rest pose. An empty clip gives one frame of it.
/// Throws UsageError for options out of range, and Error when the file cannot be written.
void writeBvh(const std::filesystem::path& file, const Skeleton& skeleton, const Clip& clip, Diagnostics& diagnostics,
              const BvhWriteOptions& options = {}, const Progress& progress = {});

/// The same text, in memory.
std::string formatBvh(const Skeleton& skeleton, const Clip& clip, Diagnostics& diagnostics,
                      const BvhWriteOptions& options = {});

} // namespace understudy
