#include "core/quality/solid.h"

#include "core/math/statistics.h"

#include <atomic>
#include <map>
#include <meshoptimizer.h>
#include <mutex>
#include <numeric>
#include <unordered_set>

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
              std::vector<std::uint32_t>& corners, SolidMesh& solid) {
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

Faces weldAndThin(const MeshPart& piece, float scale, SolidMesh& solid) {
    std::vector<std::uint32_t> corners = weldedCorners(piece, scale);
    SolidMesh welded;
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
std::vector<Edge> openEdges(const Faces& faces, std::uint32_t vertexCount) {
    // The far ends of the edges that leave vertex v are ends[starts[v]] up to ends[starts[v + 1]], in order.
    std::vector<std::uint32_t> starts(vertexCount + 1);
    for (const TriangleTree::Face& face : faces)
        for (const std::uint32_t corner : face.corners)
            ++starts[corner];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> ends(starts.back());
    for (const TriangleTree::Face& face : faces)
        for (int k = 0; k < 3; ++k)
            ends[--starts[face.corners[k]]] = face.corners[(k + 1) % 3];
    const auto leaving = [&](std::uint32_t v) { return std::span(ends).subspan(starts[v], starts[v + 1] - starts[v]); };
    for (std::uint32_t v = 0; v < vertexCount; ++v)
        std::ranges::sort(leaving(v));
    std::vector<Edge> open;
    for (std::uint32_t from = 0; from < vertexCount; ++from)
        for (std::size_t i = starts[from], copies = 0; i < starts[from + 1]; ++i) {
            copies = i > starts[from] && ends[i] == ends[i - 1] ? copies + 1 : 1;
            const auto back = leaving(ends[i]);
            const auto [first, last] = std::equal_range(back.begin(), back.end(), from);
            if (copies > static_cast<std::size_t>(last - first))
                open.emplace_back(from, ends[i]);
        }
    return open;
}

/// Adds the faces that close each opening, and returns the vertices round each.
std::vector<std::vector<std::uint32_t>> closeOpenings(Faces& faces, std::uint32_t vertexCount) {
    const std::vector<Edge> open = openEdges(faces, vertexCount);
    std::vector<std::uint32_t> joinedTo(vertexCount);
    std::iota(joinedTo.begin(), joinedTo.end(), 0);
    const auto leaderOf = [&](std::uint32_t v) {
        while (joinedTo[v] != v)
            v = joinedTo[v] = joinedTo[joinedTo[v]];
        return v;
    };
    for (const auto& [from, to] : open)
        joinedTo[leaderOf(from)] = leaderOf(to);
    std::map<std::uint32_t, std::uint32_t> rimOfLeader;
    std::vector<std::vector<std::uint32_t>> rims;
    for (const auto& [from, to] : open) {
        const std::uint32_t rim = rimOfLeader.try_emplace(leaderOf(from), rimOfLeader.size()).first->second;
        rims.resize(rimOfLeader.size());
        rims[rim].push_back(from);
        faces.push_back({{to, from, vertexCount + rim}, false});
    }
    return rims;
}

/// Gives `solid` its skinned vertices, and returns them in the bind pose.
std::vector<Vec3> addVertices(const std::vector<std::vector<std::uint32_t>>& rims, SolidMesh& solid) {
    std::vector<Vec3> vertices = solid.positions;
    for (std::size_t v = 0; v < solid.positions.size(); ++v) {
        solid.vertices.add();
        solid.vertices.blend(solid.positions[v], solid.weights[v]);
    }
    for (const std::vector<std::uint32_t>& rim : rims) {
        vertices.push_back(meanVectorOver(rim, [&](std::uint32_t v) { return solid.positions[v]; }));
        solid.vertices.add();
        for (const std::uint32_t v : rim)
            solid.vertices.blend(solid.positions[v], solid.weights[v], 1 / static_cast<float>(rim.size()));
    }
    return vertices;
}

/// Finds the outer skin: a body under its armour, or an eye in its head, is none.
class SkinFinder {
public:
    SkinFinder(SolidMesh& solid, std::span<const Vec3> vertices, float scale, const Probes& wanted)
        : solid_(solid), vertices_(vertices), scale_(scale), wanted_(wanted), probedVertices_(vertices.size()) {
        std::vector<Packet> packets(packetsFor(vertices.size()), Packet::allAt(Vec3::Zero()));
        for (std::size_t v = 0; v < vertices.size(); ++v)
            packets[v / packetSize].set(static_cast<int>(v % packetSize), vertices[v]);
        solid.tree.fit(packets, shape_);
    }

    void run(const Faces& faces) {
        std::vector<bool> outer(faces.size());
        for (std::size_t i = 0; i < faces.size(); ++i)
            outer[i] = faces[i].outer && addProbes(faces[i].corners);
        solid_.tree.keepOuter([&](std::size_t face) { return outer[face]; });
        sortIntoPackets(std::span(probes_));
        for (const Probe& probe : probes_) {
            solid_.probes.add();
            for (int k = 0; k < 3; ++k)
                solid_.probes.blend(solid_.positions[probe.corners[k]], solid_.weights[probe.corners[k]],
                                    probe.shares[k]);
        }
    }

private:
    struct Probe {
        Vec3 centre;
        Triangle corners;
        Vec3 shares;
    };

    /// 21 bits of each coordinate, which repeat only after 40 km.
    std::uint64_t cellOf(const Vec3& point) const {
        std::uint64_t cell = 0;
        for (const float along : point)
            cell = cell << 21U | (std::llrint(std::floor(along / (probeSpacing * scale_))) & 0x1F'FFFF);
        return cell;
    }

    /// At the corners, and on a grid between them with one probe to a cell of space. False when the whole face is
    /// buried.
    bool addProbes(const Triangle& corners) {
        const Vec3& a = vertices_[corners[0]];
        const Vec3& b = vertices_[corners[1]];
        const Vec3& c = vertices_[corners[2]];
        const Vec3 out = directionOr((b - a).cross(c - a), Vec3::Zero()) * clearance * scale_;
        const float longest = std::max({(b - a).norm(), (c - b).norm(), (a - c).norm()});
        const int steps = std::clamp(static_cast<int>(longest / (probeSpacing * scale_)) + 1, 1, mostProbesPerEdge);
        bool outer = false;
        for (int i = 0; i <= steps; ++i)
            for (int j = 0; i + j <= steps; ++j) {
                const Vec3 shares = Vec3(steps - i - j, i, j) / static_cast<float>(steps);
                const Vec3 point = a + (b - a) * shares[1] + (c - a) * shares[2];
                const int corner = i == steps ? 1 : j == steps ? 2 : i + j == 0 ? 0 : -1;
                const std::uint64_t cell = cellOf(point);
                const bool isNew = corner < 0 ? !probedCells_.contains(cell) : !probedVertices_[corners[corner]];
                if ((outer && !isNew) || solid_.tree.enclosed(shape_, Packet::allAt(point + out)) != 0)
                    continue;
                if (!wanted_.any())
                    return true;
                outer = true;
                probedCells_.insert(cell);
                if (corner >= 0)
                    probedVertices_[corners[corner]] = true;
                if (isNew && wanted_.cover(point))
                    probes_.push_back({point, corners, shares});
            }
        return outer;
    }

    SolidMesh& solid_;
    std::span<const Vec3> vertices_;
    float scale_;
    const Probes& wanted_;
    TriangleTree::Shape shape_;
    std::vector<Probe> probes_;
    std::unordered_set<std::uint64_t> probedCells_;
    std::vector<bool> probedVertices_;
};

SolidMesh makeSolidMesh(const MeshPart& piece, float scale, const Probes& probes) {
    SolidMesh solid;
    if (piece.triangles.empty())
        return solid;
    Faces faces = weldAndThin(piece, scale, solid);
    const std::vector<Vec3> vertices = addVertices(closeOpenings(faces, solid.positions.size()), solid);
    solid.tree = TriangleTree(faces, vertices);
    if (!solid.tree.empty())
        SkinFinder(solid, vertices, scale, probes).run(faces);
    return solid;
}

std::vector<Solid::JointBox> jointBoxesOf(const MeshPart& piece) {
    std::vector<TriangleTree::Box> boxes;
    for (std::size_t v = 0; v < piece.positions.size() && !piece.triangles.empty(); ++v)
        for (std::size_t k = 0; k < piece.weights[v].joints.size() && piece.weights[v].weights[k] > 0; ++k) {
            const std::size_t joint = piece.weights[v].joints[k];
            boxes.resize(std::max(boxes.size(), joint + 1));
            boxes[joint].extend(piece.positions[v]);
        }
    std::vector<Solid::JointBox> used;
    for (JointIndex joint = 0; joint < std::ssize(boxes); ++joint)
        if (const Vec3 half = boxes[joint].sizes() / 2; !boxes[joint].isEmpty())
            used.push_back({joint, Vec3(boxes[joint].center()).homogeneous(), {half.x(), half.y(), half.z(), 0}});
    return used;
}

} // namespace

struct Solid::Making {
    MeshPart piece;
    float scale = 1;
    Probes probes;
    std::mutex mutex;
    std::atomic<bool> done = false;
    SolidMesh mesh;
};

Solid::Solid(MeshPart piece, float scale, const Probes& probes)
    : jointBoxes_(jointBoxesOf(piece)), making_(std::make_shared<Making>()) {
    assert(scale > 0 && piece.weights.size() == piece.positions.size());
    making_->piece = std::move(piece);
    making_->scale = scale;
    making_->probes = probes;
}

const SolidMesh& Solid::mesh() const {
    Making& making = *making_;
    if (making.done)
        return making.mesh;
    const std::scoped_lock lock(making.mutex);
    if (!making.done) {
        making.mesh = makeSolidMesh(making.piece, making.scale, making.probes);
        making.piece = {};
        making.done = true;
    }
    return making.mesh;
}

} // namespace understudy
