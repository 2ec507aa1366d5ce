#pragma once

#include "core/math/transform.h"

namespace understudy {

/// A Transform as a matrix, which is quicker for many points and can be blended. A blend of near neighbours is very
/// nearly rigid itself.
struct RigidMotion {
    Mat3 turn;
    Vec3 shift;

    static RigidMotion of(const Transform& transform) {
        return {transform.rotation.toRotationMatrix(), transform.translation};
    }

    Vec3 operator*(const Vec3& point) const { return turn * point + shift; }
    RigidMotion operator*(const RigidMotion& inner) const { return {turn * inner.turn, *this * inner.shift}; }
    Vec3 undo(const Vec3& point) const { return turn.transpose() * (point - shift); }
};

} // namespace understudy
