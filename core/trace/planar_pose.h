#pragma once

#include "core/trace/footage.h"

// The camera is at the origin and looks along -Z, with Y up. A marker lies in its own X and Y, about its centre.
namespace understudy {

/// What, beside its pose, decides where a marker's points are in a picture.
struct Optics {
    Vec2 pictureCentre = Vec2::Zero();
    Vec2 markerCentre = Vec2::Zero(); ///< As MarkerPoint::onMarker.
    double focalPixels = 1;
    double aspect = 1;     ///< The marker's width for its height. Lengths are in the geometric mean of the two.
    double distortion = 0; ///< Radial: a point moves outward by this share, one focal length from the centre.
};

struct PlanarPose {
    Eigen::Matrix3d rotation = Eigen::Matrix3d::Identity();
    Eigen::Vector3d position = Eigen::Vector3d::Zero();
    double squaredError = 0; ///< The variance of a measurement that its misses suggest, in pixels squared.

    Transform transform() const { return {Quat(Mat3(rotation.cast<float>())).normalized(), position.cast<float>()}; }
};

/// A small rotation vector, and then a move.
using PoseStep = Eigen::Matrix<double, 6, 1>;
PlanarPose stepped(PlanarPose pose, const PoseStep& step);

/// Two for each corner, and one for each point on an edge.
int measurementsIn(const Sighting& sighting);

/// Two values for each point: from where it was seen, to where the pose puts it.
Eigen::VectorXd reprojectionErrors(const Sighting& sighting, const Optics& optics, const PlanarPose& pose);
/// Their derivatives by a PoseStep.
Eigen::Matrix<double, Eigen::Dynamic, 6> poseJacobian(const Sighting& sighting, const Optics& optics,
                                                      const PlanarPose& pose);

/// A small or far plane looks nearly the same when it leans toward the camera as when it leans away. These are the best
/// fits for both, the better first. They are the same where perspective leaves no doubt.
std::array<PlanarPose, 2> posesOf(const Sighting& sighting, const Optics& optics);

} // namespace understudy
