#pragma once

#include "core/quality/triangle_tree.h"

#include <limits>

namespace understudy {

/// A piece of a skinned mesh, made ready for measuring: welded, thinned out where it is finer than any measure needs,
/// and with its openings closed, so that it has an inside.
struct Solid {
    /// A point of the outer skin: `corners[0]`, moved by `shares` of the way to each of the other two.
    struct Probe {
        Triangle corners{};
        Vec2 shares = Vec2::Zero();

        Vec3 on(std::span<const Vec3> vertices) const {
            const Vec3& first = vertices[corners[0]];
            return first + (vertices[corners[1]] - first) * shares.x() + (vertices[corners[2]] - first) * shares.y();
        }
    };

    std::vector<Vec3> positions;
    std::vector<VertexWeights> weights;
    /// The vertices round each opening. The faces that close it meet at their mean, a vertex after `positions`.
    std::vector<std::vector<std::uint32_t>> rims;
    TriangleTree tree;
    std::vector<Probe> probes;

    bool empty() const { return tree.empty(); }
};

/// A scene has no probes: it is only reached into, and would need millions.
enum class Probes : std::uint8_t { All, None };

/// Reads the positions, weights and triangles of `piece`. `scale` is 1 for a body 175 cm tall.
Solid makeSolid(const MeshPart& piece, float scale, Probes probes = Probes::All);

using SkinningMatrix = Eigen::Matrix<float, 4, 4>;
SkinningMatrix skinningMatrix(const Transform& skinning);

/// A solid in one pose. Keep one and pose it again, so that no frame allocates. It is for one thread.
class PosedSolid {
public:
    static constexpr float endless = std::numeric_limits<float>::infinity();

    /// `solid` outlives the pose.
    void pose(const Solid& solid, std::span<const SkinningMatrix> skinning);

    /// Metres by which its deepest point lies under the skin of `other`, or `least` if that is more.
    float depthIn(const PosedSolid& other, float least = 0) const;
    /// Metres from its skin to that of `other`, or `range` if that is less; 0 when it reaches inside.
    float gapTo(const PosedSolid& other, float range = endless) const;
    /// The gap, or else the depth: how far it is from just touching `other`.
    float missOf(const PosedSolid& other) const;
    /// The mean of its outer skin. It is not empty.
    Vec3 centre() const;
    /// Empty for an empty solid.
    const TriangleTree::Box& bounds() const { return bounds_; }

private:
    bool encloses(const Vec3& point) const;
    const TriangleTree::Shape& fitted() const;
    std::span<const Vec3> probes() const;

    const Solid* solid_ = nullptr;
    TriangleTree::Box bounds_;
    mutable TriangleTree::Shape shape_; ///< Its boxes, like the probes, are made when first needed.
    mutable std::vector<Vec3> probes_;
    /// Its bounds along six diagonals, which rule out most of what a box around a slanting limb lets in.
    mutable Eigen::AlignedBox<float, 6> diagonals_;
};

} // namespace understudy
