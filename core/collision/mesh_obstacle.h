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
    /// The distance is negative behind a triangle. Empty when there is none within `range`, or shallowly around.
    std::optional<ObstacleHit> nearest(const Vec3& point, float range) const;

private:
    struct Tree;

    std::unique_ptr<const Tree> tree_;
    Eigen::AlignedBox3f bounds_;
};

/// A prop or a scene in one place. It refers to the mesh.
class MeshObstacle final : public Obstacle {
public:
    explicit MeshObstacle(const RigidMesh& mesh, const Transform& place = {})
        : mesh_(mesh), place_(RigidMotion::of(place)) {}

    std::optional<ObstacleHit> nearest(const Vec3& pointWorld, float range) const override;
    bool mayReach(const Vec3& pointWorld, float range) const override {
        return mesh_.bounds().exteriorDistance(place_.undo(pointWorld)) <= std::max(range, 0.0F);
    }

private:
    const RigidMesh& mesh_;
    RigidMotion place_;
};

} // namespace understudy
