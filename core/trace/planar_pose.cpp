#include "core/trace/planar_pose.h"

#include "core/math/rotation.h"

#include <Eigen/Cholesky>

namespace understudy {
namespace {

using Eigen::Matrix2d;
using Eigen::Matrix3d;
using Eigen::Vector2d;
using Eigen::Vector3d;

Vector3d placeOnMarker(const MarkerPoint& point, const Optics& optics) {
    const Vec2 centred = point.onMarker - optics.markerCentre;
    const double stretch = std::sqrt(optics.aspect);
    return {centred.x() * stretch, centred.y() / stretch, 0};
}

/// To the right and up, in focal lengths from the picture's centre.
Vector2d placeInPicture(const MarkerPoint& point, const Optics& optics) {
    const Vec2 centred = point.pixel - optics.pictureCentre;
    return Vector2d(centred.x(), -centred.y()) / optics.focalPixels;
}

/// Keeps of a move in the picture what the point can show.
Matrix2d weightOf(const MarkerPoint& point) {
    return point.across.isZero() ? Matrix2d::Identity() : Matrix2d({{point.across.x(), -point.across.y()}, {0, 0}});
}

/// Levenberg and Marquardt's method.
PlanarPose refined(const Sighting& sighting, const Optics& optics, PlanarPose pose) {
    constexpr int mostSteps = 30;
    Eigen::VectorXd errors = reprojectionErrors(sighting, optics, pose);
    double damping = 1e-3;
    for (int i = 0; i < mostSteps; ++i) {
        const auto jacobian = poseJacobian(sighting, optics, pose);
        Eigen::Matrix<double, 6, 6> normal = jacobian.transpose().lazyProduct(jacobian);
        normal.diagonal() *= 1 + damping;
        const PlanarPose next = stepped(pose, normal.llt().solve(PoseStep(-jacobian.transpose().lazyProduct(errors))));
        Eigen::VectorXd nextErrors = reprojectionErrors(sighting, optics, next);
        const double gain = 1 - nextErrors.squaredNorm() / errors.squaredNorm();
        if (gain > 0) {
            pose = next;
            errors = std::move(nextErrors);
        }
        if (std::abs(gain) < 1e-5)
            break;
        damping *= gain > 0 ? 0.1 : 30;
    }
    pose.squaredError = errors.squaredNorm() / std::max(measurementsIn(sighting) - 6, 1);
    return pose;
}

/// The two poses that fit when perspective is left out, seen along the ray to the marker.
std::array<PlanarPose, 2> weakPerspectivePoses(const Sighting& sighting, const Optics& optics) {
    const auto count = static_cast<double>(sighting.points.size());
    const auto rayTo = [&](const MarkerPoint& point) {
        const Vector2d place = placeInPicture(point, optics);
        return Vector3d(place.x(), place.y(), -1).normalized();
    };
    Vector3d ray = Vector3d::Zero();
    Vector3d middle = Vector3d::Zero();
    for (const MarkerPoint& point : sighting.points) {
        ray += rayTo(point) / count;
        middle += placeOnMarker(point, optics) / count;
    }
    const Matrix3d view = rotationBetween(-Vec3::UnitZ(), ray.cast<float>()).cast<double>().normalized().matrix();
    Matrix2d spread = Matrix2d::Zero();
    Matrix2d moments = Matrix2d::Zero();
    for (const MarkerPoint& point : sighting.points) {
        const Vector2d own = (placeOnMarker(point, optics) - middle).head<2>();
        spread += own * own.transpose();
        moments -= (view.transpose() * rayTo(point)).hnormalized() * own.transpose();
    }
    // The affine map is the top left of the rotation, over the distance. Its larger singular value gives that.
    const Matrix2d affine = moments * spread.inverse();
    const Matrix2d gram = affine.transpose() * affine;
    const double largest = gram.trace() / 2 + std::hypot((gram(0, 0) - gram(1, 1)) / 2, gram(0, 1));
    const Matrix2d rest = (Matrix2d::Identity() - gram / largest).eval();
    const Vector2d lean(std::sqrt(std::max(rest(0, 0), 0.0)),
                        std::copysign(std::sqrt(std::max(rest(1, 1), 0.0)), rest(0, 1)));
    std::array<PlanarPose, 2> poses;
    for (const int way : {0, 1}) {
        Matrix3d axes;
        axes.topLeftCorner<2, 2>() = affine / std::sqrt(largest);
        axes.bottomLeftCorner<1, 2>() = lean.transpose() * (way == 0 ? 1 : -1);
        axes.col(2) = axes.col(0).cross(axes.col(1));
        poses[way].rotation = view * axes;
        poses[way].position = ray.normalized() / std::sqrt(largest) - poses[way].rotation * middle;
    }
    return poses;
}

} // namespace

PlanarPose stepped(PlanarPose pose, const PoseStep& step) {
    const Vector3d half = step.head<3>() / 2;
    pose.rotation = Eigen::Quaterniond(1, half.x(), half.y(), half.z()).normalized() * pose.rotation;
    pose.position += step.tail<3>();
    return pose;
}

int measurementsIn(const Sighting& sighting) {
    int count = 0;
    for (const MarkerPoint& point : sighting.points)
        count += point.across.isZero() ? 2 : 1;
    return count;
}

Eigen::VectorXd reprojectionErrors(const Sighting& sighting, const Optics& optics, const PlanarPose& pose) {
    Eigen::VectorXd errors(2 * sighting.points.size());
    for (int i = 0; i < std::ssize(sighting.points); ++i) {
        const MarkerPoint& point = sighting.points[i];
        const Vector2d ideal = -(pose.rotation * placeOnMarker(point, optics) + pose.position).hnormalized();
        errors.segment<2>(2 * i) =
            weightOf(point) * (ideal * (1 + optics.distortion * ideal.squaredNorm()) - placeInPicture(point, optics)) *
            optics.focalPixels;
    }
    return errors;
}

Eigen::Matrix<double, Eigen::Dynamic, 6> poseJacobian(const Sighting& sighting, const Optics& optics,
                                                      const PlanarPose& pose) {
    Eigen::Matrix<double, Eigen::Dynamic, 6> jacobian(2 * sighting.points.size(), 6);
    for (int i = 0; i < std::ssize(sighting.points); ++i) {
        const Vector3d arm = pose.rotation * placeOnMarker(sighting.points[i], optics);
        const Vector3d point = arm + pose.position;
        const Vector2d ideal = -point.hnormalized();
        const Matrix2d lens =
            weightOf(sighting.points[i]) * (Matrix2d::Identity() * (1 + optics.distortion * ideal.squaredNorm()) +
                                            2 * optics.distortion * ideal * ideal.transpose());
        for (const int axis : {0, 1}) {
            const Vector3d byPlace =
                Vector3d(lens(axis, 0), lens(axis, 1), lens.row(axis).dot(ideal)) * (-optics.focalPixels / point.z());
            jacobian.block<1, 3>(2 * i + axis, 0) = arm.cross(byPlace);
            jacobian.block<1, 3>(2 * i + axis, 3) = byPlace;
        }
    }
    return jacobian;
}

std::array<PlanarPose, 2> posesOf(const Sighting& sighting, const Optics& optics) {
    std::array<PlanarPose, 2> poses = weakPerspectivePoses(sighting, optics);
    for (PlanarPose& pose : poses)
        pose = refined(sighting, optics, pose);
    if (!(poses[0].squaredError <= poses[1].squaredError))
        std::swap(poses[0], poses[1]);
    return poses;
}

} // namespace understudy
