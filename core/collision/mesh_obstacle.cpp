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

    /// From the nearest place on it to a point that is `height` above its plane.
    WideVec3 offsetTo(const WideVec3& point, const WideFloat& height) const {
        WideVec3 best = WideVec3(normal) * height;
        WideFloat least = std::numeric_limits<float>::max();
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Vec3 edge = corners[(i + 1) % 3] - corners[i];
            const WideVec3 from = point - corners[i];
            const WideMask beyond = from.dot(Vec3(normal.cross(edge))) < 0;
            if (!anyLane(beyond))
                continue;
            const WideVec3 offset = from - WideVec3(edge) * clamp(from.dot(edge) * (1 / edge.squaredNorm()), 0, 1);
            const WideMask nearer = beyond && offset.squaredNorm() < least;
            best = where(nearer, offset, best);
            least = where(nearer, offset.squaredNorm(), least);
        }
        return best;
    }
};

WideFloat squaredDistance(const Eigen::AlignedBox3f& box, const WideVec3& point) {
    return max(max(WideVec3(box.min()) - point, point - box.max()), WideVec3::zero()).squaredNorm();
}

using BoxTree = Eigen::KdBVH<float, 3, int>;

/// The nearest face so far. Of the faces at one edge, the one that the point is most squarely off tells its side.
struct NearestFace {
    WideVec3 point;
    WideFloat distance; ///< Negative in a lane that seeks nothing.
    WideMask found = false;
    WideVec3 offset = WideVec3::zero();
    WideVec3 normal{0, 1, 0};
    WideFloat height = 0; ///< Above that face's plane.

    void consider(const SolidFace& face) {
        const WideFloat above = (point - face.corners[0]).dot(face.normal);
        if (!anyLane(abs(above) < distance + sameDistance))
            return;
        const WideVec3 to = face.offsetTo(point, above);
        const WideFloat away = to.norm();
        const WideMask better =
            away < distance - sameDistance || (away < distance + sameDistance && (!found || abs(above) > abs(height)));
        found = found || better;
        offset = where(better, to, offset);
        normal = where(better, face.normal, normal);
        height = where(better, above, height);
        distance = where(better, away, distance);
    }

    /// The points of all lanes go down the tree together, as they are near each other.
    void search(const BoxTree& tree, std::span<const SolidFace> faces) {
        struct Branch {
            WideFloat squaredDistance;
            int node;
        };
        std::array<Branch, 64> waiting; // The tree is balanced, so one for each level is enough.
        waiting[0] = {0, tree.getRootIndex()};
        const int guide = firstLane(distance >= 0);
        for (int count = 1; count > 0;) {
            const Branch& branch = waiting[--count];
            const WideFloat within = distance + sameDistance;
            if (!anyLane(branch.squaredDistance <= within * abs(within)))
                continue;
            BoxTree::VolumeIterator child = nullptr;
            BoxTree::VolumeIterator lastChild = nullptr;
            BoxTree::ObjectIterator face = nullptr;
            BoxTree::ObjectIterator lastFace = nullptr;
            tree.getChildren(branch.node, child, lastChild, face, lastFace);
            for (; face != lastFace; ++face)
                consider(faces[*face]);
            const int first = count;
            for (; child != lastChild; ++child)
                waiting[count++] = {squaredDistance(tree.getVolume(*child), point), *child};
            if (count == first + 2 && waiting[first].squaredDistance[guide] < waiting[first + 1].squaredDistance[guide])
                std::swap(waiting[first], waiting[first + 1]);
        }
    }
};

} // namespace

struct RigidMesh::Tree {
    std::vector<SolidFace> faces;
    BoxTree boxes;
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

ObstacleHit RigidMesh::nearest(const WideVec3& point, const WideFloat& range, const WideMask& lanes) const {
    return vectorised([&]() -> ObstacleHit {
        if (tree_->faces.empty())
            return {};
        const WideMask near = lanes && squaredDistance(bounds_, point) <= max(range, 0) * max(range, 0);
        if (!anyLane(near))
            return {};
        NearestFace face{point, where(near, max(range, deepestInside), -1)};
        face.search(tree_->boxes, tree_->faces);
        const WideMask inside = face.height < 0 && face.distance < deepestInside;
        const WideFloat side = where(inside, WideFloat(-1), 1);
        return {face.found && (inside || face.distance <= range), directionOr(face.offset * side, face.normal),
                face.distance * side};
    });
}

ObstacleHit MeshObstacle::nearest(const WideVec3& pointWorld, const WideFloat& range, const WideMask& lanes) const {
    ObstacleHit hit = mesh_->nearest(vectorised([&] { return place_.undo(pointWorld); }), range, lanes);
    vectorised([&] { hit.normal = place_.turn * hit.normal; });
    return hit;
}

} // namespace understudy
