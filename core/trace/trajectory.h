#pragma once

#include "core/anim/clip.h"
#include "core/trace/planar_pose.h"

namespace understudy {

struct SeenPose {
    const Sighting* sighting = nullptr;
    PlanarPose pose;
};

/// One pose for each of the marker's sightings: of each one's two, those that fit and turn least over the whole time. A
/// sighting that no pose fits, such as a card with a whole side covered, is left out.
std::vector<SeenPose> posesOverTime(const Marker& marker, const Optics& optics);

/// A pose for each step of `frameTime` from the first of `seconds`, which are the frames' times, to the last. A gap is
/// bridged by a curve, and the first and last of `poses` are held beyond them. There is at least one.
std::vector<Transform> evenTrack(const std::vector<SeenPose>& poses, const std::vector<double>& seconds,
                                 double frameTime);

/// The runs of frames that have no pose.
std::vector<FrameRange> gapsIn(const std::vector<SeenPose>& poses, int frames);

} // namespace understudy
