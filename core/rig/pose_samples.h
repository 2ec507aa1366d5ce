#pragma once

#include "core/anim/clip.h"
#include "core/math/statistics.h"

namespace understudy {

/// One frame of a clip, as evidence about its skeleton.
struct PoseSample {
    int frame = 0;
    WorldPose world;
};

/// Up to a few hundred frames, evenly spread from the first to the last, so that no guess costs more on a long clip.
std::vector<PoseSample> samplePoses(const Skeleton& skeleton, const Clip& clip);

/// Leg lengths a second below which a foot may be bearing weight.
inline constexpr float stillFootSpeed = 0.3F;

/// A joint's speed in the world at a sample of `clip`.
float speedOfJoint(const Skeleton& skeleton, const Clip& clip, const PoseSample& sample, JointIndex joint);

/// The lowest joint that is `a`, `b` or above both; noJoint when they have different roots.
JointIndex commonAncestor(const Skeleton& skeleton, JointIndex a, JointIndex b);

} // namespace understudy
