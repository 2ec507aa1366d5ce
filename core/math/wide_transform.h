#pragma once

#include "core/math/rigid_motion.h"
#include "core/math/wide.h"

// Wide vectors, rotations and transforms. Each does in every lane what its plain namesake does, and is made from one of
// those by putting it in all lanes.

namespace understudy {

struct WideVec3 {
    WideFloat x;
    WideFloat y;
    WideFloat z;

    WideVec3() = default;
    WideVec3(const WideFloat& ownX, const WideFloat& ownY, const WideFloat& ownZ) : x(ownX), y(ownY), z(ownZ) {}
    WideVec3(const Vec3& all) : x(all.x()), y(all.y()), z(all.z()) {}

    static WideVec3 zero() { return {0, 0, 0}; }
    static WideVec3 unit(int axis) { return Vec3(Vec3::Unit(axis)); }

    const WideFloat& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    WideFloat& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    Vec3 lane(int index) const { return {x[index], y[index], z[index]}; }
    void set(int index, const Vec3& value) {
        x.set(index, value.x());
        y.set(index, value.y());
        z.set(index, value.z());
    }

    friend WideVec3 operator+(const WideVec3& a, const WideVec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend WideVec3 operator-(const WideVec3& a, const WideVec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    WideVec3 operator-() const { return {-x, -y, -z}; }
    WideVec3 operator*(const WideFloat& factor) const { return {x * factor, y * factor, z * factor}; }
    WideVec3 operator/(const WideFloat& divisor) const { return *this * (1 / divisor); }
    WideVec3& operator+=(const WideVec3& other) { return *this = *this + other; }

    WideFloat dot(const WideVec3& other) const { return x * other.x + y * other.y + z * other.z; }
    WideVec3 cross(const WideVec3& other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
    WideVec3 cwiseProduct(const WideVec3& other) const { return {x * other.x, y * other.y, z * other.z}; }
    WideFloat squaredNorm() const { return dot(*this); }
    WideFloat norm() const { return sqrt(squaredNorm()); }
    WideVec3 normalized() const { return *this / max(norm(), 1e-30F); }
    WideVec3 unitOrthogonal() const {
        return where(max(abs(x), abs(y)) > abs(z) * 1e-5F, WideVec3(-y, x, 0), WideVec3(0, -z, y)).normalized();
    }
    /// Without its height.
    WideVec3 level() const { return {x, 0, z}; }

    friend WideVec3 where(const WideMask& mask, const WideVec3& a, const WideVec3& b) {
        return {where(mask, a.x, b.x), where(mask, a.y, b.y), where(mask, a.z, b.z)};
    }
    friend WideVec3 min(const WideVec3& a, const WideVec3& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
    friend WideVec3 max(const WideVec3& a, const WideVec3& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
    friend WideVec3 across(const WideVec3& v, const WideVec3& axis) { return v - axis * v.dot(axis); }
    friend WideVec3 directionOr(const WideVec3& v, const WideVec3& fallback) {
        const WideFloat squared = v.squaredNorm();
        return where(squared > 1e-16F, v / sqrt(max(squared, 1e-16F)), fallback);
    }
};

/// Its three columns.
struct WideMat3 {
    WideVec3 x;
    WideVec3 y;
    WideVec3 z;

    WideMat3() = default;
    WideMat3(const WideVec3& ownX, const WideVec3& ownY, const WideVec3& ownZ) : x(ownX), y(ownY), z(ownZ) {}
    WideMat3(const Mat3& all) : x(Vec3(all.col(0))), y(Vec3(all.col(1))), z(Vec3(all.col(2))) {}

    WideVec3 operator*(const WideVec3& v) const { return x * v.x + y * v.y + z * v.z; }
    WideMat3 operator*(const WideMat3& inner) const { return {*this * inner.x, *this * inner.y, *this * inner.z}; }
    WideMat3 operator*(const WideFloat& factor) const { return {x * factor, y * factor, z * factor}; }
    WideMat3 operator+(const WideMat3& other) const { return {x + other.x, y + other.y, z + other.z}; }
    WideMat3 transpose() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }

    Mat3 lane(int index) const { return (Mat3() << x.lane(index), y.lane(index), z.lane(index)).finished(); }
};

struct WideQuat {
    WideFloat w;
    WideVec3 vec;

    WideQuat() = default;
    WideQuat(const WideFloat& ownW, const WideVec3& ownVec) : w(ownW), vec(ownVec) {}
    WideQuat(const Quat& all) : w(all.w()), vec(all.x(), all.y(), all.z()) {}

    static WideQuat identity() { return {1, WideVec3::zero()}; }

    /// From the Quat that each `quatOf(lane)` refers to, and back as WideFour::store() does.
    template <class QuatIn>
    static WideQuat load(QuatIn quatOf) {
        const WideFour four = WideFour::load([&](int index) { return quatOf(index).coeffs().data(); });
        return {four.d, {four.a, four.b, four.c}};
    }
    template <class QuatIn>
    void store(QuatIn quatOf) const {
        WideFour{vec.x, vec.y, vec.z, w}.store([&](int index) { return quatOf(index).coeffs().data(); });
    }

    /// The rotation that a matrix is, or nearly is.
    static WideQuat of(const WideMat3& m) {
        const WideVec3 skew(m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x);
        const WideVec3 sums(m.y.z + m.z.y, m.z.x + m.x.z, m.x.y + m.y.x);
        const WideFloat trace = m.x.x + m.y.y + m.z.z;
        // Each is a multiple of the answer, and the one that is chosen is far from zero.
        const WideQuat byX(skew.x, {1 + 2 * m.x.x - trace, sums.z, sums.y});
        const WideQuat byY(skew.y, {sums.z, 1 + 2 * m.y.y - trace, sums.x});
        const WideQuat byZ(skew.z, {sums.y, sums.x, 1 + 2 * m.z.z - trace});
        const WideQuat byAxis = where(m.z.z > max(m.x.x, m.y.y), byZ, where(m.y.y > m.x.x, byY, byX));
        return where(trace > 0, WideQuat(1 + trace, skew), byAxis).normalized();
    }

    Quat lane(int index) const { return {w[index], vec.x[index], vec.y[index], vec.z[index]}; }

    WideQuat operator*(const WideQuat& inner) const {
        return {w * inner.w - vec.dot(inner.vec), inner.vec * w + vec * inner.w + vec.cross(inner.vec)};
    }
    WideVec3 operator*(const WideVec3& v) const {
        const WideVec3 once = vec.cross(v);
        const WideVec3 twice = once + once;
        return v + twice * w + vec.cross(twice);
    }
    WideQuat conjugate() const { return {w, -vec}; }
    WideFloat dot(const WideQuat& other) const { return w * other.w + vec.dot(other.vec); }
    WideQuat normalized() const {
        const WideFloat factor = 1 / sqrt(max(dot(*this), 1e-30F));
        return {w * factor, vec * factor};
    }
    WideMat3 toRotationMatrix() const {
        const WideVec3 twice = vec + vec;
        const WideVec3 byW = twice * w;
        const WideVec3 byX = twice * vec.x;
        const WideFloat yy = twice.y * vec.y;
        const WideFloat yz = twice.z * vec.y;
        const WideFloat zz = twice.z * vec.z;
        return {{1 - (yy + zz), byX.y + byW.z, byX.z - byW.y},
                {byX.y - byW.z, 1 - (byX.x + zz), yz + byW.x},
                {byX.z + byW.y, yz - byW.x, 1 - (byX.x + yy)}};
    }

    friend WideQuat where(const WideMask& mask, const WideQuat& a, const WideQuat& b) {
        return {where(mask, a.w, b.w), where(mask, a.vec, b.vec)};
    }

    /// A straight blend the short way round, which is as good as an arc half-way, or between near neighbours.
    friend WideQuat blended(const WideQuat& from, const WideQuat& to, const WideFloat& share) {
        const WideFloat toward = where(from.dot(to) < 0, -share, share);
        return WideQuat(from.w * (1 - share) + to.w * toward, from.vec * (1 - share) + to.vec * toward).normalized();
    }

    friend WideVec3 rotationVector(const WideQuat& rotation) {
        const WideFloat sine = rotation.vec.norm();
        const WideFloat scale = where(sine < 1e-6F, 2, 2 * atan2(sine, abs(rotation.w)) / max(sine, 1e-6F));
        return rotation.vec * where(rotation.w < 0, -scale, scale);
    }

    friend WideFloat twistAngle(const WideQuat& rotation, const WideVec3& axis) {
        const WideFloat along = rotation.vec.dot(axis);
        return 2 * atan2(where(rotation.w < 0, -along, along), abs(rotation.w));
    }
};

/// By series, which are exact to a float's precision up to half a turn.
inline WideQuat fromRotationVector(const WideVec3& vector) {
    const WideFloat s = vector.squaredNorm() * 0.25F;
    const WideFloat sineTail = 1.0F / 362880 - s * (1.0F / 39916800);
    const WideFloat cosineTail = 1.0F / 40320 - s * (1.0F / 3628800);
    return {1 - s * (0.5F - s * (1.0F / 24 - s * (1.0F / 720 - s * cosineTail))),
            vector * (0.5F * (1 - s * (1.0F / 6 - s * (1.0F / 120 - s * (1.0F / 5040 - s * sineTail)))))};
}

/// By up to half a turn.
inline WideQuat rotationAbout(const WideVec3& axis, const WideFloat& angle) {
    return fromRotationVector(axis * angle);
}

inline WideQuat rotationBetween(const WideVec3& from, const WideVec3& to) {
    const WideFloat lengths = sqrt(from.squaredNorm() * to.squaredNorm());
    WideQuat turn(lengths + from.dot(to), from.cross(to));
    if (const WideMask opposed = turn.w < 1e-6F * lengths; anyLane(opposed))
        turn = where(opposed, WideQuat(0, from.unitOrthogonal()), turn);
    return where(lengths < 1e-12F, WideQuat::identity(), turn.normalized());
}

struct WideTransform {
    WideQuat rotation;
    WideVec3 translation;

    WideTransform() = default;
    WideTransform(const WideQuat& turn, const WideVec3& shift) : rotation(turn), translation(shift) {}
    WideTransform(const Transform& all) : rotation(all.rotation), translation(all.translation) {}

    /// From the Transform that each `transformOf(lane)` refers to.
    template <class TransformOf>
    static WideTransform load(TransformOf transformOf) {
        static_assert(sizeof(Transform) >= 7 * sizeof(float));
        // The rotation's last part is read again with the translation, so that nothing beyond that is.
        const WideFour last = WideFour::load(
            [&](int index) { return reinterpret_cast<const char*>(&transformOf(index)) + 3 * sizeof(float); });
        return {WideQuat::load([&](int index) -> const Quat& { return transformOf(index).rotation; }),
                {last.b, last.c, last.d}};
    }

    Transform lane(int index) const { return {rotation.lane(index), translation.lane(index)}; }

    WideVec3 operator*(const WideVec3& point) const { return rotation * point + translation; }
    WideTransform operator*(const WideTransform& inner) const {
        return {rotation * inner.rotation, *this * inner.translation};
    }
    WideTransform inverse() const { return {rotation.conjugate(), -(rotation.conjugate() * translation)}; }
};

struct WideMotion {
    WideMat3 turn;
    WideVec3 shift;

    static WideMotion of(const WideTransform& transform) {
        return {transform.rotation.toRotationMatrix(), transform.translation};
    }

    RigidMotion lane(int index) const { return {turn.lane(index), shift.lane(index)}; }

    WideVec3 operator*(const WideVec3& point) const { return turn * point + shift; }
    WideVec3 undo(const WideVec3& point) const { return turn.transpose() * (point - shift); }
};

// For templates that serve a float and a WideFloat.
template <class Real, class Plain, class InLanes>
using PlainOrWide = std::conditional_t<std::is_same_v<Real, float>, Plain, InLanes>;
template <class Real>
using MaskOf = PlainOrWide<Real, bool, WideMask>;
template <class Real>
using IntOf = PlainOrWide<Real, int, WideInt>;
template <class Real>
using Vec3Of = PlainOrWide<Real, Vec3, WideVec3>;
template <class Real>
using QuatOf = PlainOrWide<Real, Quat, WideQuat>;
template <class Real>
using Mat3Of = PlainOrWide<Real, Mat3, WideMat3>;
template <class Real>
using MotionOf = PlainOrWide<Real, RigidMotion, WideMotion>;

/// The items, such as frames, that are in the lanes. Lanes that are left over repeat the last, so all hold sound
/// values.
struct Bundle {
    std::array<int, laneCount> items{};
    int count = 1;

    /// As many as fit of `itemAt(begin)` and on, up to but not including `itemAt(end)`.
    template <class ItemAt>
    static Bundle of(int begin, int end, ItemAt itemAt) {
        Bundle bundle{{}, std::min(end - begin, laneCount)};
        for (int lane = 0; lane < laneCount; ++lane)
            bundle.items[lane] = itemAt(std::min(begin + lane, end - 1));
        return bundle;
    }
    static Bundle of(int begin, int end) {
        return of(begin, end, [](int item) { return item; });
    }

    int operator[](int lane) const { return items[lane]; }
    /// The lanes that are not left over.
    WideMask used() const { return WideMask::first(count); }

    /// Calls `visit(lane, item)` for each of those.
    template <class Visit>
    void forEach(Visit visit) const {
        for (int lane = 0; lane < count; ++lane)
            visit(lane, items[lane]);
    }

    /// `valueOf(item)` in each lane: a number, a truth or a Vec3.
    template <class ValueOf>
    auto gather(ValueOf valueOf) const {
        if constexpr (std::is_arithmetic_v<std::decay_t<decltype(valueOf(0))>>) {
            return eachLane([&](int lane) { return valueOf(items[lane]); });
        } else {
            const auto along = [&](int axis) { return eachLane([&](int lane) { return valueOf(items[lane])[axis]; }); };
            return WideVec3(along(0), along(1), along(2));
        }
    }

    /// Each item's entry of a track, or a member of that.
    template <class Track>
    auto read(const Track& track) const {
        return gather([&](int item) -> decltype(auto) { return track[item]; });
    }
    template <class Track, class Entry, class Member>
    auto read(const Track& track, Member Entry::*member) const {
        return gather([&](int item) -> const Member& { return track[item].*member; });
    }

    template <class Track>
    void write(Track& track, const WideFloat& values) const {
        forEach([&](int lane, int item) { track[item] = values[lane]; });
    }
};

/// Each lane's item is its own number.
inline constexpr Bundle everyLane{{0, 1, 2, 3, 4, 5, 6, 7}, laneCount};

/// Calls `visit` with each Bundle of the items from `begin` up to but not including `end`, or of every `stride`th.
template <class Visit>
void forEachBundle(std::size_t begin, std::size_t end, int stride, Visit visit) {
    const int count = (static_cast<int>(end - begin) + stride - 1) / stride;
    for (int first = 0; first < count; first += laneCount)
        visit(Bundle::of(first, count, [&](int index) { return static_cast<int>(begin) + index * stride; }));
}

} // namespace understudy
