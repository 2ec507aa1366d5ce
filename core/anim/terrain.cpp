#include "core/anim/terrain.h"

namespace understudy {
namespace {

/// The least upward part of a normal. Steeper than this, a rounding error sideways is a large one in height.
constexpr float steepestGround = 0.02F;
/// Of a triangle's size, by which each overlaps its neighbours, so that no point falls through an edge.
constexpr float edgeOverlap = 1e-4F;

Vec2 overGround(const Vec3& point) {
    return {point.x(), point.z()};
}

} // namespace

Terrain::Terrain(const SkinnedMesh& scene) {
    std::vector<Box> leaves;
    for (const MeshPart& part : scene.parts)
        for (const Triangle& triangle : part.triangles) {
            const Vec3& corner = part.positions[triangle[0]];
            const Vec3 first = part.positions[triangle[1]] - corner;
            const Vec3 second = part.positions[triangle[2]] - corner;
            const Vec3 normal = first.cross(second).normalized();
            if (!(std::abs(normal.y()) > steepestGround))
                continue;
            Eigen::Matrix2f edges;
            edges << overGround(first), overGround(second);
            Box leaf{.face = static_cast<int>(faces_.size())};
            for (const std::uint32_t vertex : triangle)
                leaf.bounds.extend(overGround(part.positions[vertex]));
            leaves.push_back(leaf);
            faces_.push_back({corner, normal, edges.inverse()});
        }
    if (!leaves.empty())
        addBoxes(leaves);
}

void Terrain::addBoxes(std::span<Box> leaves) {
    const std::size_t own = boxes_.size();
    Box box{.face = leaves.size() == 1 ? leaves[0].face : -1};
    for (const Box& leaf : leaves)
        box.bounds.extend(leaf.bounds);
    boxes_.push_back(box);
    if (leaves.size() > 1) {
        const int axis = box.bounds.sizes().x() > box.bounds.sizes().y() ? 0 : 1;
        const std::size_t half = leaves.size() / 2;
        std::nth_element(leaves.begin(), leaves.begin() + static_cast<std::ptrdiff_t>(half), leaves.end(),
                         [&](const Box& a, const Box& b) { return a.bounds.center()[axis] < b.bounds.center()[axis]; });
        addBoxes(leaves.first(half));
        addBoxes(leaves.subspan(half));
    }
    boxes_[own].next = static_cast<int>(boxes_.size());
}

std::optional<GroundPoint> Terrain::nearest(const Vec3& point, float direction) const {
    std::optional<GroundPoint> best;
    for (int i = 0; i < std::ssize(boxes_);) {
        const Box& box = boxes_[i];
        const bool inside = box.bounds.contains(overGround(point));
        i = inside ? i + 1 : box.next;
        if (!inside || box.face < 0)
            continue;
        const Face& face = faces_[box.face];
        const Vec2 offset = overGround(point - face.corner);
        const Vec2 shares = face.toShares * offset;
        if (shares.minCoeff() < -edgeOverlap || shares.sum() > 1 + edgeOverlap)
            continue;
        const float height = face.corner.y() - offset.dot(overGround(face.normal)) / face.normal.y();
        if ((height - point.y()) * direction >= 0 && (!best || (height - best->height) * direction < 0))
            best = {height, face.normal * std::copysign(1.0F, face.normal.y()), face.normal.y() > 0};
    }
    return best;
}

std::optional<GroundPoint> Terrain::below(const Vec3& point) const {
    return nearest(point, -1);
}

std::optional<GroundPoint> Terrain::above(const Vec3& point) const {
    return nearest(point, 1);
}

} // namespace understudy
