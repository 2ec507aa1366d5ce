#pragma once

#include "core/surface/shell_axis_queries.h"

namespace understudy {

template <class Real>
struct SkinPointOf {
    Vec3Of<Real> position{0, 0, 0};
    Vec3Of<Real> normal{0, 0, 0}; ///< Outward.
};
using SkinPoint = SkinPointOf<float>;

/// Positions and normals of a shell's nodes, packed so that one interpolation gives both.
class SkinGrid {
public:
    void set(int ring, int sector, const SkinPoint& point) {
        nodes_[ring][sector] << point.position, 0, point.normal, 0;
    }

    template <class Real>
    SkinPointOf<Real> at(const ShellPlace<Real>& place) const {
        const auto [position, normal] = blendAt(place);
        // One Newton step restores the length, as neighbouring normals are nearly parallel.
        return {position, normal * (1.5F - 0.5F * normal.squaredNorm())};
    }

private:
    using Node = Eigen::Matrix<float, 8, 1>;

    SkinPoint blendAt(const ShellCoordinate& place) const {
        const Node node = valueAt(nodes_, place);
        return {node.head<3>(), node.segment<3>(4)};
    }

    SkinPointOf<WideFloat> blendAt(const ShellPlace<WideFloat>& place) const {
        const WideInt ring = clamp(truncated(place.ring), 0, Shell::rings - 2);
        const WideInt sector = clamp(truncated(place.sector), 0, Shell::sectors - 1);
        const WideFloat u = place.ring - toFloat(ring);
        const WideFloat v = place.sector - toFloat(sector);
        constexpr int ringBytes = sizeof(nodes_[0]);
        constexpr int nodeBytes = sizeof(Node);
        std::array<int, laneCount> first;
        std::array<int, laneCount> next;
        (ring * ringBytes + sector * nodeBytes).store(first.data());
        (ring * ringBytes + where(sector == Shell::sectors - 1, 0, sector + 1) * nodeBytes).store(next.data());
        // A node is as large as a wide float. Each lane's four are blended whole, and then sorted into lanes.
        std::array<Node, laneCount> blends;
        const auto node = [&](int offset) { return WideFloat::load(reinterpret_cast<const char*>(&nodes_) + offset); };
        for (int lane = 0; lane < laneCount; ++lane) {
            const auto around = [&](int offset) {
                const WideFloat from = node(first[lane] + offset);
                return from + (node(next[lane] + offset) - from) * v[lane];
            };
            const WideFloat below = around(0);
            (below + (around(ringBytes) - below) * u[lane]).store(blends[lane].data());
        }
        const WideFour position = WideFour::load([&](int lane) { return blends[lane].data(); });
        const WideFour normal = WideFour::load([&](int lane) { return blends[lane].data() + 4; });
        return {{position.a, position.b, position.c}, {normal.a, normal.b, normal.c}};
    }

    alignas(WideFloat) ShellGrid<Node> nodes_;
};

template <class Real>
struct NearestSkin {
    ShellPlace<Real> place;
    SkinPointOf<Real> skin;
    Real distance = 0; ///< Negative inside.
};

/// A shell made ready for distance queries, each of which costs two table look-ups whatever its detail.
/// The answers change smoothly with the point, which a search for the nearest triangle's would not.
class ShellField {
public:
    ShellField() = default;
    explicit ShellField(const Shell& shell);

    const ShellAxis& axis() const { return axis_; }
    float maxRadius() const { return maxRadius_; }
    /// The normal is that of a patch about the size of a palm.
    template <class Real = float>
    SkinPointOf<Real> at(const ShellPlace<Real>& place) const {
        return skin_.at(place);
    }
    /// A point further than `range` gets only a rough answer, with a distance that is also above `range`.
    template <class Real = float>
    NearestSkin<Real> nearest(const Vec3Of<Real>& point, const Real& range = std::numeric_limits<float>::max()) const;

private:
    ShellAxis axis_;
    SkinGrid skin_;
    float maxRadius_ = 0;
};

template <class Real>
NearestSkin<Real> ShellField::nearest(const Vec3Of<Real>& point, const Real& range) const {
    using Point = Vec3Of<Real>;
    using std::abs;
    // From the skin on the point's own ray, slide along the tangent plane toward the foot of the perpendicular.
    // The slide is damped with distance, where the skin's curve would make it overshoot.
    const ShellPlace<Real> rayPlace = axis_.placeOf(point);
    const SkinPointOf<Real> onRay = skin_.at(rayPlace);
    const Point offset = point - onRay.position;
    const Real height = offset.dot(onRay.normal);
    const MaskOf<Real> far = height - 0.03F * maxRadius_ > range;
    if (allLanes(far))
        return {rayPlace, onRay, height};
    const Real damping = maxRadius_ / (maxRadius_ + 2 * abs(height) + 1e-9F);
    const ShellPlace<Real> place = axis_.placeOf(Point(onRay.position + across(offset, onRay.normal) * damping));
    const SkinPointOf<Real> skin = skin_.at(place);
    return {place, skin, where(far, height, (point - skin.position).dot(skin.normal))};
}

} // namespace understudy
