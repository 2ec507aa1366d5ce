#pragma once

#include "core/math/transform.h"

#include <optional>
#include <span>

namespace understudy::ui {

struct Ray {
    Vec3 origin;
    Vec3 direction; ///< Of length 1.

    /// Empty when the ray runs along the plane.
    std::optional<Vec3> onPlane(const Vec3& point, const Vec3& normal) const;
};

/// An orbiting camera. Pixels are the window's logical ones, from its top left.
struct Camera {
    Vec3 target{0, 0.9F, 0};
    float yaw = radians(22);   ///< 0 looks at a character's front, from +Z.
    float pitch = radians(11); ///< Above the horizon.
    float distance = 5;
    bool orthographic = false;
    Vec2 size{640, 480};

    /// Columns: right, up, and toward the camera.
    Mat3 axes() const;
    Vec3 eye() const;
    Mat4 viewProjection() const;
    /// That of the left eye for -1, and of the right for 1. The target is in the same place for both.
    Mat4 stereoViewProjection(float side) const;

    /// Empty behind the camera.
    std::optional<Vec2> project(const Vec3& point) const;
    Ray ray(const Vec2& pixel) const;
    /// Metres in front of the eye.
    float depth(const Vec3& point) const;
    /// Metres that one pixel covers at a point.
    float pixelSize(const Vec3& point) const;
    /// The move, parallel to the screen, that shifts `point` by `pixels`.
    Vec3 moveFor(const Vec3& point, const Vec2& pixels) const;

    void orbit(const Vec2& pixels);
    void pan(const Vec2& pixels);
    /// Multiplies the distance.
    void zoom(float factor);
    /// Keeps the direction, and fits the points in the picture with `margin` metres around them.
    void frame(std::span<const Vec3> points, float margin);
};

/// How far along the segment its nearest point to `point` lies, 0 to 1.
float nearestShare(const Vec2& from, const Vec2& to, const Vec2& point);

} // namespace understudy::ui
