#pragma once

#include "core/trace/planar_pose.h"

namespace understudy {

/// Degrees across the picture's longer side, as webcams and phones have it.
inline constexpr double usualFieldOfView = 65;

struct FittedOptics {
    Optics optics;
    double fieldOfView = 0; ///< Degrees across the picture's longer side.
    /// The focal length's standard error, as a share of it. Empty where it was given, or the views do not show it.
    std::optional<double> focalError;
};

/// The focal length unless a field of view is given, the lens's distortion, and a card's proportions. Only perspective
/// shows the focal length, so a marker that never tilts gets the usual one.
FittedOptics fitOptics(const Marker& marker, const Vec2& pictureSize, std::optional<double> fieldOfView);

} // namespace understudy
