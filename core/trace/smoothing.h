#pragma once

#include "core/trace/trajectory.h"

namespace understudy {

/// Fits all the poses at once: to the sightings, and to motion whose acceleration changes little. A picture shows depth
/// and tilt far worse than a move or a turn within it, so those are steadied most. The latter say how jerky the motion
/// is, and there is nothing to set. `seconds` are the frames' times.
void smoothPoses(std::vector<SeenPose>& poses, const std::vector<double>& seconds, double frameTime,
                 const Optics& optics);

} // namespace understudy
