#pragma once

#include "core/rig/legs.h"
#include "core/rig/pose_samples.h"

namespace understudy {

/// The mean of the poses in which a creature is on its feet, each turned about Y to face as the first does. It replaces
/// a zero pose that is not a natural one. `samples` is not empty, and has Y up. The mean of each of `legs` is over the
/// poses in which it bears weight, so that it is as straight as it stands.
LocalPose usualPose(const Skeleton& skeleton, const std::vector<PoseSample>& samples, const std::vector<Leg>& legs);

} // namespace understudy
