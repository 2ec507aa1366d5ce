#include "core/collision/mesh_obstacle.h"

#include <unsupported/Eigen/BVH>

namespace understudy {
namespace {

/// Metres. A point further than this behind a triangle is beyond a sheet, such as a table top, and not in a solid.
constexpr float deepestInside = 0.3F;
constexpr float sameDistance = 1e-5F; ///< Triangles that share the nearest edge or corner are this alike.

struct SolidFace {
    std::array<Vec3, 3> corners;
    Vec3 normal;

    Vec3 nearest(const Vec3& point) const {
        Vec3 best = point - normal * normal.dot(point - corners[0]);
        float least = std::numeric_limits<float>::max();
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Vec3 edge = corners[(i + 1) % 3] - corners[i];
            if (edge.cross(point - corners[i]).dot(normal) >= 0)
                continue;
            const Vec3 onEdge =
                corners[i] + edge * std::clamp(edge.dot(point - corners[i]) / edge.squaredNorm(), 0.0F, 1.0F);
            if (const float distance = (point - onEdge).squaredNorm(); distance < least) {
                least = distance;
                best = onEdge;
            }
        }
        return best;
    }
};

/// For Eigen's BVMinimize. Of the faces at one edge, the one that the point is most squarely off tells its side.
struct NearestFace {
    using Scalar = float;

    float minimumOnVolume(const Eigen::AlignedBox3f& box) const {
        const float away = box.exteriorDistance(point);
        return away > distance + sameDistance ? std::numeric_limits<float>::max() : away - 2 * sameDistance;
    }

    float minimumOnObject(int index) {
        const SolidFace& face = faces[index];
        const Vec3 to = point - face.nearest(point);
        const float away = to.norm();
        if (away < distance - sameDistance ||
            (away < distance + sameDistance &&
             (found == nullptr || std::abs(to.dot(face.normal)) > std::abs(offset.dot(found->normal))))) {
            found = &face;
            offset = to;
            distance = away;
        }
        return away;
    }

    std::span<const SolidFace> faces;
    Vec3 point;
    float distance;
    const SolidFace* found = nullptr;
    Vec3 offset = Vec3::Zero();
};

} // namespace

struct RigidMesh::Tree {
    std::vector<SolidFace> faces;
    Eigen::KdBVH<float, 3, int> boxes;
};

RigidMesh::RigidMesh(const SkinnedMesh& mesh) {
    auto tree = std::make_unique<Tree>();
    std::vector<Eigen::AlignedBox3f> boxes;
    std::vector<int> indices;
    for (const MeshPart& part : mesh.parts)
        for (const auto& [a, b, c] : part.triangles) {
            const std::array corners{part.positions[a], part.positions[b], part.positions[c]};
            const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            if (!normal.allFinite() || normal.squaredNorm() < 1e-20F)
                continue;
            indices.push_back(static_cast<int>(boxes.size()));
            tree->faces.push_back({corners, normal.normalized()});
            bounds_.extend(boxes.emplace_back(corners[0]).extend(corners[1]).extend(corners[2]));
        }
    // A mesh that was wound inside out encloses a negative volume, or as ground has one below it.
    float volume = 0;
    for (const SolidFace& face : tree->faces)
        volume +=
            face.normal.y() * (face.corners[1] - face.corners[0]).cross(face.corners[2] - face.corners[0]).norm() *
            ((face.corners[0] + face.corners[1] + face.corners[2]).y() / 3 - bounds_.min().y() + deepestInside / 100);
    for (SolidFace& face : tree->faces)
        if (volume < 0) {
            std::swap(face.corners[1], face.corners[2]);
            face.normal = -face.normal;
        }
    tree->boxes.init(indices.begin(), indices.end(), boxes.begin(), boxes.end());
    tree_ = std::move(tree);
}

RigidMesh::RigidMesh(RigidMesh&&) noexcept = default;
RigidMesh& RigidMesh::operator=(RigidMesh&&) noexcept = default;
RigidMesh::~RigidMesh() = default;

std::optional<ObstacleHit> RigidMesh::nearest(const Vec3& point, float range) const {
    NearestFace search{tree_->faces, point, std::max(range, deepestInside)};
    if (!tree_->faces.empty())
        Eigen::BVMinimize(tree_->boxes, search);
    if (search.found == nullptr)
        return std::nullopt;
    const bool inside = search.offset.dot(search.found->normal) < 0 && search.distance < deepestInside;
    if (!inside && search.distance > range)
        return std::nullopt;
    const float side = inside ? -1 : 1;
    return ObstacleHit{directionOr(search.offset * side, search.found->normal), search.distance * side, noLink};
}

std::optional<ObstacleHit> MeshObstacle::nearest(const Vec3& pointWorld, float range) const {
    std::optional<ObstacleHit> hit = mesh_.nearest(place_.undo(pointWorld), range);
    if (hit)
        hit->normal = place_.turn * hit->normal;
    return hit;
}

} // namespace understudy
