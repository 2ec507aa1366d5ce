#pragma once

#include "core/rig/role_map.h"

#include <cmath>
#include <limits>

namespace understudy {

/// One point's place in each frame.
using PointTrack = std::vector<Vec3>;

/// Stands for a point in a frame that lacks it.
inline Vec3 unseenPoint() {
    return Vec3::Constant(std::numeric_limits<float>::quiet_NaN());
}

inline bool isSeen(const Vec3& point) {
    return std::isfinite(point.x() + point.y() + point.z());
}

/// A pose estimator gives each point a confidence of 0 to 1. Below this, its place is no better than a guess.
inline constexpr float leastPointConfidence = 0.1F;

/// Motion as joint positions alone, in its file's units and axes.
struct PointTake {
    std::vector<PointTrack> tracks;  ///< At least one, all of one length above zero.
    std::vector<std::string> names;  ///< One for each track, or none.
    std::vector<JointIndex> parents; ///< Likewise. A parent comes before its children.
    std::optional<double> frameTime; ///< Seconds, where the file or the user gives a rate.
    std::string layout;              ///< The layout that the user names; empty to find it.

    int frameCount() const { return static_cast<int>(tracks.front().size()); }
    int pointCount() const { return static_cast<int>(tracks.size()); }
};

} // namespace understudy
