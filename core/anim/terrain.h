#pragma once

#include "core/anim/skinned_mesh.h"

#include <optional>

namespace understudy {

struct GroundPoint {
    float height = 0;
    Vec3 normal = Vec3::UnitY(); ///< Of length 1, and upward whichever way its triangle is wound.
    bool facesUp = true;         ///< By its winding: false for a ceiling, or the underside of a solid.
};

/// The triangles of a scene, as ground to stand on. Any thread may ask.
class Terrain {
public:
    /// Only positions and triangles count. Walls are left out, as nothing stands on them.
    explicit Terrain(const SkinnedMesh& scene);

    /// The highest surface straight below the point, or at it. Empty where there is none.
    std::optional<GroundPoint> below(const Vec3& point) const;
    /// The lowest surface straight above the point.
    std::optional<GroundPoint> above(const Vec3& point) const;

private:
    struct Face {
        Vec3 corner;
        Vec3 normal;              ///< As it is wound.
        Eigen::Matrix2f toShares; ///< From an offset over the ground to the shares of the two edges at `corner`.
    };

    /// A node of a tree of boxes over the ground. Its first child follows it.
    struct Box {
        Eigen::AlignedBox2f bounds;
        int face = -1; ///< For a leaf.
        int next = 0;  ///< The first node that is not below this one.
    };

    void addBoxes(std::span<Box> leaves);
    std::optional<GroundPoint> nearest(const Vec3& point, float direction) const;

    std::vector<Face> faces_;
    std::vector<Box> boxes_;
};

} // namespace understudy
