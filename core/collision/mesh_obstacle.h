#pragma once

#include "core/collision/obstacle.h"

namespace understudy {

/// The triangles of a rigid mesh, made ready for nearest-point queries. Any thread may ask.
class RigidMesh {
public:
    explicit RigidMesh(const SkinnedMesh& mesh);
    RigidMesh(RigidMesh&&) noexcept;
    RigidMesh& operator=(RigidMesh&&) noexcept;
    ~RigidMesh();

    const Eigen::AlignedBox3f& bounds() const { return bounds_; }
    /// The distance is negative behind a triangle. Nothing is found where there is none within `range`, or shallowly
    /// around, or outside the `lanes`.
    ObstacleHit nearest(const WideVec3& point, const WideFloat& range, const WideMask& lanes = true) const;

private:
    struct Tree;

    std::unique_ptr<const Tree> tree_;
    Eigen::AlignedBox3f bounds_;
};

/// A prop or a scene in one place. It refers to the mesh.
class MeshObstacle final : public Obstacle {
public:
    explicit MeshObstacle(const RigidMesh& mesh, const WideTransform& place = Transform())
        : mesh_(&mesh), place_(WideMotion::of(place)) {}

    ObstacleHit nearest(const WideVec3& pointWorld, const WideFloat& range, const WideMask& lanes) const override;

private:
    const RigidMesh* mesh_;
    WideMotion place_;
};

} // namespace understudy
