#include "ui/viewport/camera.h"

namespace understudy::ui {
namespace {

constexpr float halfViewSlope =
    0.2126F;                       // The tangent of half of a 24 degree lens: figures side by side are seen alike.
constexpr float nearShare = 0.02F; // Of the distance, as is the next.
constexpr float farShare = 60;
constexpr float orbitPerPixel = radians(0.35F);
constexpr float leastDistance = 0.02F;
constexpr float greatestDistance = 5000;

} // namespace

std::optional<Vec3> Ray::onPlane(const Vec3& point, const Vec3& normal) const {
    const float approach = direction.dot(normal);
    if (std::abs(approach) < 1e-4F)
        return {};
    return origin + direction * ((point - origin).dot(normal) / approach);
}

Mat3 Camera::axes() const {
    const Vec3 right(std::cos(yaw), 0, -std::sin(yaw));
    const Vec3 back(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
    Mat3 result;
    result.col(0) = right;
    result.col(1) = back.cross(right);
    result.col(2) = back;
    return result;
}

Vec3 Camera::eye() const {
    return target + axes().col(2) * distance;
}

Mat4 Camera::viewProjection() const {
    const Mat3 turn = axes().transpose();
    Mat4 view = Mat4::Identity();
    view.topLeftCorner<3, 3>() = turn;
    view.topRightCorner<3, 1>() = -(turn * eye());

    const float nearest = distance * nearShare;
    const float furthest = distance * farShare;
    Mat4 lens = Mat4::Zero();
    lens(1, 1) = 1 / (halfViewSlope * (orthographic ? distance : 1));
    lens(0, 0) = lens(1, 1) * size.y() / size.x();
    if (orthographic) {
        lens(2, 2) = -1 / furthest;
        lens(3, 3) = 1;
    } else {
        lens(2, 2) = (furthest + nearest) / (nearest - furthest);
        lens(2, 3) = 2 * furthest * nearest / (nearest - furthest);
        lens(3, 2) = -1;
    }
    return lens * view;
}

Mat4 Camera::stereoViewProjection(float side) const {
    constexpr float farParallax = 0.09F; // Between the eyes' pictures of the horizon, as a share of their height.
    Mat4 matrix = viewProjection();
    const Vec3 back = axes().col(2);
    const Eigen::RowVector4f beyondTarget(-back.x(), -back.y(), -back.z(), back.dot(target));
    matrix.row(0) += beyondTarget * (side * farParallax * size.y() / size.x() / (orthographic ? distance : 1));
    return matrix;
}

float Camera::depth(const Vec3& point) const {
    return distance - (point - target).dot(axes().col(2));
}

float Camera::pixelSize(const Vec3& point) const {
    return 2 * halfViewSlope * (orthographic ? distance : std::max(depth(point), distance * nearShare)) / size.y();
}

std::optional<Vec2> Camera::project(const Vec3& point) const {
    if (!orthographic && depth(point) < distance * nearShare)
        return {};
    const Vec3 seen = axes().transpose() * (point - target);
    return size / 2 + Vec2(seen.x(), -seen.y()) / pixelSize(point);
}

Vec3 Camera::moveFor(const Vec3& point, const Vec2& pixels) const {
    return axes() * Vec3(pixels.x(), -pixels.y(), 0) * pixelSize(point);
}

Ray Camera::ray(const Vec2& pixel) const {
    const Vec3 through = target + moveFor(target, pixel - size / 2);
    const Vec3 origin = orthographic ? Vec3(through + axes().col(2) * distance) : eye();
    return {origin, (through - origin).normalized()};
}

void Camera::orbit(const Vec2& pixels) {
    yaw -= pixels.x() * orbitPerPixel;
    pitch = std::clamp(pitch + pixels.y() * orbitPerPixel, -pi / 2, pi / 2);
    orthographic = false;
}

void Camera::pan(const Vec2& pixels) {
    target -= moveFor(target, pixels);
}

void Camera::zoom(float factor) {
    distance = std::clamp(distance * factor, leastDistance, greatestDistance);
}

void Camera::frame(std::span<const Vec3> points, float margin) {
    if (points.empty())
        return;
    const Mat3 turn = axes();
    Eigen::AlignedBox3f box;
    for (const Vec3& point : points)
        box.extend(Vec3(turn.transpose() * point));
    target = turn * box.center();
    float needed = 0;
    for (const Vec3& point : points) {
        const Vec3 seen = turn.transpose() * (point - target);
        const float half = std::max(std::abs(seen.y()) + margin, (std::abs(seen.x()) + margin) * size.y() / size.x());
        needed = std::max(needed, half / halfViewSlope + (orthographic ? 0 : seen.z()));
    }
    distance = std::clamp(needed, leastDistance, greatestDistance);
}

float nearestShare(const Vec2& from, const Vec2& to, const Vec2& point) {
    const Vec2 along = to - from;
    return std::clamp((point - from).dot(along) / std::max(along.squaredNorm(), 1e-6F), 0.0F, 1.0F);
}

} // namespace understudy::ui
