#include "core/math/affine.h"

namespace understudy {

Vec3 Affine::operator*(const Vec3& point) const {
    return linear * point + translation;
}

Affine Affine::operator*(const Affine& inner) const {
    return {linear * inner.linear, *this * inner.translation};
}

Affine Affine::inverse() const {
    const Mat3 back = linear.inverse();
    return {back, -(back * translation)};
}

bool Affine::mirrors() const {
    return linear.determinant() < 0;
}

float Affine::scale() const {
    return std::cbrt(std::abs(linear.determinant()));
}

Affine composeAffine(const Vec3& translation, const Quat& rotation, const Vec3& scale) {
    return {rotation.toRotationMatrix() * scale.asDiagonal(), translation};
}

[[gnu::flatten]] Transform rigidPart(const Affine& transform) {
    const Vec3 y = directionOr(transform.linear.col(1), Vec3::UnitY());
    const Vec3 z = directionOr(across(transform.linear.col(2), y), y.unitOrthogonal());
    Mat3 axes;
    axes << y.cross(z), y, z;
    return {Quat(axes).normalized(), transform.translation};
}

} // namespace understudy
