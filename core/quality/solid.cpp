#include "core/quality/solid.h"

#include "core/math/statistics.h"

#include <meshoptimizer.h>
#include <numeric>
#include <set>

namespace understudy {
namespace {

// Metres on a body 175 cm tall.
constexpr float weldDistance = 2e-5F;  ///< Exporters split vertices at seams, and may round the copies differently.
constexpr float thinningError = 2e-3F; ///< A tenth of the smallest fault that shows.
constexpr float probeSpacing = 0.02F;  ///< Across faces that are larger. Nothing thicker can pass between probes.
constexpr float clearance = 3e-3F;     ///< A face that is still inside this far out along its normal is buried.
/// Thinning sees only the bind pose, so this many faces are left even to a flat piece, for it to bend with.
constexpr std::size_t leastFaces = 300;
constexpr int mostProbesPerEdge = 64;

using Faces = std::vector<TriangleTree::Face>;

/// Corner indices, three to a face, with one index for all copies of a vertex.
std::vector<std::uint32_t> weldedCorners(const MeshPart& piece, float scale) {
    std::vector<std::array<float, 4>> keys(piece.positions.size());
    for (std::size_t v = 0; v < keys.size(); ++v) {
        const Vec3 cell = (piece.positions[v] / (weldDistance * scale)).array().round() + 0.5F; // Never -0.
        keys[v] = {cell.x(), cell.y(), cell.z(), static_cast<float>(piece.weights[v].joints[0])};
    }
    std::vector<std::uint32_t> corners(3 * piece.triangles.size());
    meshopt_generateShadowIndexBuffer(corners.data(), piece.triangles.front().data(), corners.size(), keys.data(),
                                      keys.size(), sizeof(keys[0]), sizeof(keys[0]));
    return corners;
}

/// Gives `solid` the vertices that `corners` use, and numbers them anew.
void keepUsed(std::span<const Vec3> positions, std::span<const VertexWeights> weights,
              std::vector<std::uint32_t>& corners, Solid& solid) {
    std::vector<int> places(positions.size(), -1);
    for (std::uint32_t& corner : corners) {
        if (places[corner] < 0) {
            places[corner] = static_cast<int>(solid.positions.size());
            solid.positions.push_back(positions[corner]);
            solid.weights.push_back(weights[corner]);
        }
        corner = places[corner];
    }
}

Faces weldAndThin(const MeshPart& piece, float scale, Solid& solid) {
    std::vector<std::uint32_t> corners = weldedCorners(piece, scale);
    Solid welded;
    keepUsed(piece.positions, piece.weights, corners, welded);
    const float* const positions = welded.positions.front().data();
    const std::size_t count = welded.positions.size();
    if (corners.size() > 3 * leastFaces) {
        const float error = thinningError * scale / meshopt_simplifyScale(positions, count, sizeof(Vec3));
        corners.resize(meshopt_simplify(corners.data(), corners.data(), corners.size(), positions, count, sizeof(Vec3),
                                        3 * leastFaces, error, 0, nullptr));
    }
    keepUsed(welded.positions, welded.weights, corners, solid);
    Faces faces;
    for (std::size_t i = 0; i < corners.size(); i += 3)
        faces.push_back({{corners[i], corners[i + 1], corners[i + 2]}});
    return faces;
}

using Edge = std::pair<std::uint32_t, std::uint32_t>;

/// The edges that no other face runs along the opposite way.
std::vector<Edge> openEdges(const Faces& faces) {
    std::vector<Edge> forward;
    std::vector<Edge> backward;
    for (const TriangleTree::Face& face : faces)
        for (int k = 0; k < 3; ++k) {
            forward.emplace_back(face.corners[k], face.corners[(k + 1) % 3]);
            backward.emplace_back(face.corners[(k + 1) % 3], face.corners[k]);
        }
    std::ranges::sort(forward);
    std::ranges::sort(backward);
    std::vector<Edge> open;
    std::ranges::set_difference(forward, backward, std::back_inserter(open));
    return open;
}

void closeOpenings(Faces& faces, Solid& solid) {
    const std::vector<Edge> open = openEdges(faces);
    const auto count = static_cast<std::uint32_t>(solid.positions.size());
    std::vector<std::uint32_t> joinedTo(count);
    std::iota(joinedTo.begin(), joinedTo.end(), 0);
    const auto leaderOf = [&](std::uint32_t v) {
        while (joinedTo[v] != v)
            v = joinedTo[v] = joinedTo[joinedTo[v]];
        return v;
    };
    for (const auto& [from, to] : open)
        joinedTo[leaderOf(from)] = leaderOf(to);
    std::map<std::uint32_t, std::uint32_t> rimOfLeader;
    for (const auto& [from, to] : open) {
        const std::uint32_t rim = rimOfLeader.try_emplace(leaderOf(from), rimOfLeader.size()).first->second;
        solid.rims.resize(rimOfLeader.size());
        solid.rims[rim].push_back(from);
        faces.push_back({{to, from, count + rim}, false});
    }
}

void addRimCentres(const Solid& solid, std::vector<Vec3>& vertices) {
    for (const std::vector<std::uint32_t>& rim : solid.rims)
        vertices.push_back(meanVectorOver(rim, [&](std::uint32_t v) { return vertices[v]; }));
}

Eigen::Matrix<float, 6, 1> alongDiagonals(const Vec3& point) {
    const Vec3 next(point.y(), point.z(), point.x());
    Eigen::Matrix<float, 6, 1> along;
    along << point + next, point - next;
    return along;
}

/// Finds the outer skin: a body under its armour, or an eye in its head, is none.
class SkinFinder {
public:
    SkinFinder(Solid& solid, const Faces& faces, float scale, Probes probes)
        : solid_(solid), scale_(scale), probes_(probes), shape_{solid.positions} {
        addRimCentres(solid, shape_.vertices);
        tree_ = TriangleTree(faces, shape_.vertices);
        tree_.fit(shape_);
    }

    void run(Faces faces) {
        for (TriangleTree::Face& face : faces)
            face.outer = face.outer && addProbes(face.corners);
        solid_.tree = TriangleTree(std::move(faces), shape_.vertices);
    }

private:
    /// At the corners, and on a grid between them. False when the whole face is buried.
    bool addProbes(const Triangle& corners) {
        const Vec3& a = shape_.vertices[corners[0]];
        const Vec3& b = shape_.vertices[corners[1]];
        const Vec3& c = shape_.vertices[corners[2]];
        const Vec3 out = directionOr((b - a).cross(c - a), Vec3::Zero()) * clearance * scale_;
        const float longest = std::max({(b - a).norm(), (c - b).norm(), (a - c).norm()});
        const int steps = std::clamp(static_cast<int>(longest / (probeSpacing * scale_)) + 1, 1, mostProbesPerEdge);
        bool outer = false;
        for (int i = 0; i <= steps; ++i)
            for (int j = 0; i + j <= steps; ++j) {
                const Solid::Probe probe{corners, Vec2(i, j) / static_cast<float>(steps)};
                const Vec3 point = probe.on(shape_.vertices);
                if (tree_.encloses(shape_, point + out))
                    continue;
                if (probes_ == Probes::None)
                    return true;
                outer = true;
                const int corner = i == steps ? 1 : j == steps ? 2 : i + j == 0 ? 0 : -1;
                const Vec3 cell = (point / (probeSpacing * scale_)).array().floor();
                const bool firstInCell = cells_.insert({cell.x(), cell.y(), cell.z()}).second;
                if (corner < 0 ? firstInCell : vertices_.insert(corners[corner]).second)
                    solid_.probes.push_back(probe);
            }
        return outer;
    }

    Solid& solid_;
    float scale_;
    Probes probes_;
    TriangleTree::Shape shape_;
    TriangleTree tree_;
    std::set<std::array<float, 3>> cells_; ///< Those that have a probe.
    std::set<std::uint32_t> vertices_;     ///< Likewise.
};

} // namespace

Solid makeSolid(const MeshPart& piece, float scale, Probes probes) {
    assert(scale > 0 && piece.weights.size() == piece.positions.size());
    Solid solid;
    if (piece.triangles.empty())
        return solid;
    Faces faces = weldAndThin(piece, scale, solid);
    closeOpenings(faces, solid);
    SkinFinder(solid, faces, scale, probes).run(faces);
    return solid;
}

SkinningMatrix skinningMatrix(const Transform& skinning) {
    SkinningMatrix matrix = SkinningMatrix::Zero();
    matrix.topLeftCorner<3, 3>() = skinning.rotation.toRotationMatrix();
    matrix.topRightCorner<3, 1>() = skinning.translation;
    return matrix;
}

void PosedSolid::pose(const Solid& solid, std::span<const SkinningMatrix> skinning) {
    solid_ = &solid;
    shape_.vertices.resize(solid.positions.size());
    bounds_.setEmpty();
    for (std::size_t v = 0; v < solid.positions.size(); ++v) {
        const Eigen::Vector4f bound = solid.positions[v].homogeneous();
        const VertexWeights& weights = solid.weights[v];
        Eigen::Vector4f sum = Eigen::Vector4f::Zero();
        for (std::size_t k = 0; k < weights.joints.size() && weights.weights[k] > 0; ++k)
            sum += skinning[weights.joints[k]] * bound * weights.weights[k];
        shape_.vertices[v] = sum.head<3>();
        bounds_.extend(shape_.vertices[v]);
    }
    addRimCentres(solid, shape_.vertices);
    shape_.boxes.clear();
    probes_.clear();
    diagonals_.setEmpty();
}

bool PosedSolid::encloses(const Vec3& point) const {
    if (!bounds_.contains(point))
        return false;
    if (diagonals_.isEmpty())
        for (const Vec3& vertex : shape_.vertices)
            diagonals_.extend(alongDiagonals(vertex));
    return diagonals_.contains(alongDiagonals(point)) && solid_->tree.encloses(fitted(), point);
}

Vec3 PosedSolid::centre() const {
    return probes().empty() ? Vec3(bounds_.center()) : meanVectorOver(probes());
}

const TriangleTree::Shape& PosedSolid::fitted() const {
    if (shape_.boxes.empty())
        solid_->tree.fit(shape_);
    return shape_;
}

std::span<const Vec3> PosedSolid::probes() const {
    if (probes_.empty())
        for (const Solid::Probe& probe : solid_->probes)
            probes_.push_back(probe.on(shape_.vertices));
    return probes_;
}

float PosedSolid::depthIn(const PosedSolid& other, float least) const {
    if (!bounds_.intersects(other.bounds_))
        return least;
    const float range = other.bounds_.diagonal().norm();
    float deepest = least;
    for (const Vec3& point : probes())
        if (other.encloses(point))
            deepest = std::max(deepest, other.solid_->tree.distance(other.fitted(), point, range, deepest));
    return deepest;
}

float PosedSolid::missOf(const PosedSolid& other) const {
    const float gap = gapTo(other);
    return gap > 0 ? gap : depthIn(other);
}

float PosedSolid::gapTo(const PosedSolid& other, float range) const {
    if (bounds_.isEmpty() || other.bounds_.isEmpty() || bounds_.exteriorDistance(other.bounds_) >= range)
        return range;
    const TriangleTree& tree = other.solid_->tree;
    float gap = range;
    for (const Vec3& point : probes()) {
        if (other.bounds_.squaredExteriorDistance(point) >= gap * gap)
            continue;
        if (other.encloses(point))
            return 0;
        gap = tree.distance(other.fitted(), point, gap);
    }
    return gap;
}

} // namespace understudy
