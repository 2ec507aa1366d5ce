#pragma once

#include "core/anim/skinned_mesh.h"

namespace understudy {

/// Boxes around ever smaller sets of a mesh's triangles. The sets are chosen once, and the boxes are fitted to each
/// pose.
class TriangleTree {
public:
    using Box = Eigen::AlignedBox3f;

    struct Face {
        Triangle corners{};
        bool outer = true; ///< False for one that is buried or closes an opening: it bounds the solid, but is no skin.
    };

    /// The mesh in one pose.
    struct Shape {
        std::vector<Vec3> vertices;
        std::vector<Box> boxes; ///< Made by fit(). The first holds all.
    };

    TriangleTree() = default;
    TriangleTree(std::vector<Face> faces, std::span<const Vec3> vertices);

    bool empty() const { return faces_.empty(); }
    void fit(Shape& shape) const;

    /// True inside any of the closed surfaces that the faces make up, which may overlap.
    bool encloses(const Shape& shape, const Vec3& point) const;
    /// To the nearest outer face, or `range` if that is less. The search ends at the first that is within `enough`.
    float distance(const Shape& shape, const Vec3& point, float range, float enough = 0) const;

private:
    struct Node {
        std::uint32_t begin = 0; ///< Of its faces.
        std::uint32_t end = 0;
        std::uint32_t second = 0; ///< Its second child, or 0 for a leaf. The first comes right after it.
    };

    void split(std::uint32_t begin, std::uint32_t end, std::span<const Vec3> vertices);

    std::vector<Face> faces_;
    std::vector<Node> nodes_;
};

} // namespace understudy
