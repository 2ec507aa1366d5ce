#include "core/quality/posed_solid.h"

#include <utility>

namespace understudy {
namespace {

using Box = PosedSolid::Box;

bool areWithin(const Box& a, const Box& b, float range) {
    return (a.min() - b.max()).cwiseMax(b.min() - a.max()).cwiseMax(0.0F).squaredNorm() <= range * range;
}

/// Of the point that is nearest to the box.
float squaredGap(const Packet& points, const Box& box) {
    const auto along = [&](int axis) -> PacketValues {
        return (box.min()[axis] - points.axes[axis]).max(points.axes[axis] - box.max()[axis]).max(0).square();
    };
    return (along(0) + along(1) + along(2)).minCoeff();
}

} // namespace

[[gnu::flatten]] void PosedSolid::pose(const Solid& solid, std::span<const SkinningMatrix> skinning) {
    solid_ = &solid;
    skinning_ = skinning;
    ready_ = {};
    Eigen::AlignedBox4f loose;
    for (const Solid::JointBox& box : solid.jointBoxes()) {
        const Eigen::Vector4f centre = skinning[box.joint] * box.centre;
        const Eigen::Vector4f halfSizes = skinning[box.joint].cwiseAbs() * box.halfSizes;
        loose.extend(Eigen::AlignedBox4f(centre - halfSizes, centre + halfSizes));
    }
    looseBounds_ = {Vec3(loose.min().head<3>()), Vec3(loose.max().head<3>())};
}

const Box& PosedSolid::bounds() const {
    if (!std::exchange(ready_.vertices, true))
        bounds_ = solid_->mesh().vertices.pose(skinning_, vertices_);
    return bounds_;
}

std::span<const Packet> PosedSolid::probes() const {
    if (!std::exchange(ready_.probes, true))
        probeBounds_ = solid_->mesh().probes.pose(skinning_, probes_);
    return probes_;
}

TriangleTree::Shape& PosedSolid::shape() const {
    bounds();
    if (!std::exchange(ready_.shape, true))
        solid_->mesh().tree.fit(vertices_, shape_);
    return shape_;
}

Vec3 PosedSolid::centre() const {
    const std::size_t count = solid_->mesh().probes.size();
    if (count == 0)
        return bounds().center();
    const std::span<const Packet> packets = probes();
    Vec3 sum = Vec3::Zero();
    for (std::size_t i = 0; i < count; ++i)
        sum += packets[i / packetSize][static_cast<int>(i % packetSize)];
    return sum / static_cast<float>(count);
}

bool PosedSolid::mayBeWithin(const PosedSolid& other, float range) const {
    return !solid_->empty() && !other.solid_->empty() && areWithin(looseBounds_, other.looseBounds_, range);
}

/// By ever tighter boxes, each of which costs more.
bool PosedSolid::probesNear(const PosedSolid& other, float range) const {
    return mayBeWithin(other, range) && !other.bounds().isEmpty() && areWithin(looseBounds_, other.bounds_, range) &&
           !probes().empty() && areWithin(probeBounds_, other.bounds_, range);
}

/// Calls `visit(points, inside)` for each packet that has probes inside `other`, while that returns true.
template <class Visit>
void PosedSolid::forProbesIn(const PosedSolid& other, Visit visit) const {
    const TriangleTree& tree = other.solid_->mesh().tree;
    const std::span<const Packet> all = probes();
    for (std::size_t first = 0; first < all.size(); first += packetSize) {
        const std::span group = all.subspan(first, std::min<std::size_t>(packetSize, all.size() - first));
        const auto isNear = [&](const Packet& points) { return squaredGap(points, other.bounds_) == 0; };
        if (std::ranges::none_of(group, isNear) || !tree.mayEnclose(other.shape(), group))
            continue;
        for (const Packet& points : group)
            if (const PacketMask inside = isNear(points) ? tree.enclosed(other.shape(), points) : 0;
                inside != 0 && !visit(points, inside))
                return;
    }
}

float PosedSolid::depthIn(const PosedSolid& other, float least) const {
    if (!probesNear(other, 0))
        return least;
    const TriangleTree& tree = other.solid_->mesh().tree;
    float deepest = least;
    forProbesIn(other, [&](const Packet& points, PacketMask inside) {
        deepest = tree.farthest(other.shape(), points, inside, deepest);
        return true;
    });
    return deepest;
}

float PosedSolid::missOf(const PosedSolid& other) const {
    const float gap = gapTo(other);
    return gap > 0 ? gap : depthIn(other);
}

float PosedSolid::gapTo(const PosedSolid& other, float range) const {
    if (!probesNear(other, range))
        return range;
    const TriangleTree& tree = other.solid_->mesh().tree;
    float gap = range;
    forProbesIn(other, [&](const Packet& /*points*/, PacketMask /*inside*/) {
        gap = 0;
        return false;
    });
    for (const Packet& points : probes())
        if (squaredGap(points, other.bounds_) < gap * gap)
            gap = tree.nearest(other.shape(), points, gap);
    return gap;
}

} // namespace understudy
