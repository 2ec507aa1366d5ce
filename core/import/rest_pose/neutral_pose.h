#pragma once

#include "core/import/rest_pose/pose_evidence.h"
#include "core/rig/posing.h"

namespace understudy {

enum class PoseOrigin : std::uint8_t { NamedFrame, BindPose, ZeroPose, FirstFrame, Motion, Count };

/// The best pose at hand of the body standing at ease, upright and facing +Z. Its limbs are not straightened yet.
struct NeutralPose {
    Posing pose;
    PoseOrigin trunk = PoseOrigin::Motion; ///< And the head and legs.
    PoseOrigin arms = PoseOrigin::Motion;
    /// The joints' own axes lie along the body's, so an estimate that is near one of them means that axis.
    bool axisAligned = false;
    /// A frame that may be more at ease than the posture which is held for most of the take, and was taken for it.
    std::optional<int> easierFrame;
};

/// `namedFrame` is in the clip.
NeutralPose findNeutralPose(const PoseEvidence& evidence, std::optional<int> namedFrame);

/// The same for limbs with no trunk, of which nothing is known but their rest pose.
NeutralPose neutralOfLoneLimbs(const PoseEvidence& evidence, std::optional<int> namedFrame);

} // namespace understudy
