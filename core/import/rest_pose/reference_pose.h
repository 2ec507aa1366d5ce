#pragma once

#include "core/import/rest_pose/neutral_pose.h"

namespace understudy {

/// Straightens a neutral pose's limbs into the T-pose, and turns its palms down and its soles flat.
Posing straightenLimbs(const PoseEvidence& evidence, const NeutralPose& neutral);

/// How a T-pose meets the ground.
struct Grounding {
    float soleHeight = 0; ///< In the T-pose as it is, before it is put on y = 0.
    float floor = 0;      ///< In the motion.
};
Grounding findGround(const PoseEvidence& evidence, const Posing& pose);

/// Puts the soles on y = 0 and the hips above the origin.
void standAtOrigin(const PoseEvidence& evidence, float soleHeight, Posing& pose);

} // namespace understudy
