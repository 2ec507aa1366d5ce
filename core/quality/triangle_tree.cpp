#include "core/quality/triangle_tree.h"

#include "core/base/vectorised.h"

#include <bit>
#include <cassert>

namespace understudy {
namespace {

using Box = TriangleTree::Box;
using BoxPacket = TriangleTree::BoxPacket;
using Corners = std::array<Vec3, 3>;
using Counts = std::array<int, packetSize>;

constexpr float largest = std::numeric_limits<float>::max();
constexpr int mostLevels = 11; ///< Of a tree of 2^32 faces.

template <class Test>
PacketMask lanesWhere(Test test) {
    static constexpr std::array<PacketMask, packetSize> bits{1, 2, 4, 8, 16, 32, 64, 128};
    PacketMask mask = 0;
    for (int lane = 0; lane < packetSize; ++lane)
        mask |= bits[lane] & (test(lane) ? ~0U : 0U);
    return mask;
}

Corners cornersOf(const TriangleTree::Shape& shape, const TriangleTree::Face& face) {
    const auto at = [&](int k) -> Vec3 { return shape.vertices[face.corners[k]].head<3>(); };
    return {at(0), at(1), at(2)};
}

/// 1 or -1, for the side of the edge from `a` to `b` on which the origin lies, seen along Z. Products of floats are
/// exact as doubles, and an origin on the edge counts as moved by (e, e * e), so two faces that share an edge agree.
int sideOfEdge(const Vec3& a, const Vec3& b) {
    double area = double(a.x()) * b.y() - double(a.y()) * b.x();
    if (area == 0)
        area = a.y() != b.y() ? a.y() - b.y() : b.x() - a.x();
    return static_cast<int>(area > 0) - static_cast<int>(area < 0);
}

/// Twice the area that the edge spans with the origin, seen along Z. Unless it is zero, its sign is exact.
float areaOfEdge(const Vec3& a, const Vec3& b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// Adds 1 for each point whose ray along Z, times `way`, leaves a solid through the face, and -1 where it enters.
void addCrossings(const Corners& face, const Packet& points, float way, Counts& windings) {
    PacketValues ahead;   // Positive where the ray meets the face's plane from behind.
    PacketValues margins; // Zero where a ray is too near an edge for floats.
    Counts sides;
    for (int lane = 0; lane < packetSize; ++lane) {
        const Vec3 a = face[0] - points[lane];
        const Vec3 b = face[1] - points[lane];
        const Vec3 c = face[2] - points[lane];
        const float ab = areaOfEdge(a, b);
        const float bc = areaOfEdge(b, c);
        const float ca = areaOfEdge(c, a);
        ahead[lane] = bc * a.z() + ca * b.z() + ab * c.z();
        margins[lane] = lesser(lesser(std::abs(ab), std::abs(bc)), std::abs(ca));
        sides[lane] = int{lesser(lesser(ab, bc), ca) > 0} - int{greater(greater(ab, bc), ca) < 0};
    }
    for (PacketMask unsure = lanesWhere([&](int lane) { return margins[lane] == 0; }); unsure != 0;
         unsure &= unsure - 1) {
        const int lane = std::countr_zero(unsure);
        const auto side = [&](int from, int to) {
            return sideOfEdge(face[from] - points[lane], face[to] - points[lane]);
        };
        sides[lane] = (side(0, 1) + side(1, 2) + side(2, 0)) / 3;
    }
    for (int lane = 0; lane < packetSize; ++lane)
        windings[lane] += ahead[lane] * static_cast<float>(sides[lane]) * way > 0 ? (ahead[lane] > 0 ? 1 : -1) : 0;
}

/// Lowers each of `squared` to its point's squared distance from the face.
void approach(const Corners& face, const Packet& points, PacketValues& squared) {
    struct Edge {
        Vec3 start;
        Vec3 along;
        Vec3 inward;
        float perSquaredLength;
    };
    const auto inverse = [](float value) { return 1 / greater(value, 1e-30F); };
    const Vec3 normal = (face[1] - face[0]).cross(face[2] - face[0]);
    const float perSquaredNormal = inverse(normal.squaredNorm());
    const auto edgeOf = [&](int from, int to) {
        const Vec3 along = face[to] - face[from];
        return Edge{face[from], along, normal.cross(along), inverse(along.squaredNorm())};
    };
    const Edge ab = edgeOf(0, 1);
    const Edge bc = edgeOf(1, 2);
    const Edge ca = edgeOf(2, 0);
    PacketValues lowered;
    for (int lane = 0; lane < packetSize; ++lane) {
        const Vec3 point = points[lane];
        const auto toEdge = [&](const Edge& edge) {
            const Vec3 offset = point - edge.start;
            const float share = lesser(greater(offset.dot(edge.along) * edge.perSquaredLength, 0), 1);
            return Vec3(offset - edge.along * share).squaredNorm();
        };
        const auto within = [&](const Edge& edge) { return Vec3(point - edge.start).dot(edge.inward); };
        const float height = Vec3(point - ab.start).dot(normal);
        const float toPlane = height * height * perSquaredNormal;
        const float toRim = lesser(lesser(toEdge(ab), toEdge(bc)), toEdge(ca));
        lowered[lane] = lesser(lesser(lesser(within(ab), within(bc)), within(ca)) > 0 ? toPlane : toRim, squared[lane]);
    }
    for (int lane = 0; lane < packetSize; ++lane)
        squared[lane] = lowered[lane];
}

void squaredGaps(const BoxPacket& boxes, const Box& box, std::array<float, packetSize>& squared) {
    for (int lane = 0; lane < packetSize; ++lane) {
        const auto along = [&](int axis) {
            const float gap = greater(
                greater(boxes.low.axes[axis][lane] - box.max()[axis], box.min()[axis] - boxes.high.axes[axis][lane]),
                0);
            return gap * gap;
        };
        squared[lane] = along(0) + along(1) + along(2);
    }
}

PacketMask touching(const BoxPacket& boxes, const Box& box) {
    std::array<float, packetSize> gaps;
    for (int lane = 0; lane < packetSize; ++lane) {
        const auto along = [&](int axis) {
            return greater(boxes.low.axes[axis][lane] - box.max()[axis], box.min()[axis] - boxes.high.axes[axis][lane]);
        };
        gaps[lane] = greater(greater(along(0), along(1)), along(2));
    }
    return lanesWhere([&](int lane) { return gaps[lane] <= 0; });
}

/// Sets a box of `boxes` to that around the faces, which is empty when there are none.
void boundFaces(std::span<const TriangleTree::Face> faces, std::span<const Eigen::Array4f> vertices, BoxPacket& boxes,
                int lane) {
    Eigen::Array4f low = Eigen::Array4f::Constant(largest);
    Eigen::Array4f high = -low;
    for (const TriangleTree::Face& face : faces) {
        const auto [a, b, c] = face.corners;
        low = low.min(vertices[a].min(vertices[b]).min(vertices[c]));
        high = high.max(vertices[a].max(vertices[b]).max(vertices[c]));
    }
    boxes.low.set(lane, {low[0], low[1], low[2]});
    boxes.high.set(lane, {high[0], high[1], high[2]});
}

/// The shortest way from a box out of `bounds`, on which points that are outside a solid seldom meet a face.
struct WayOut {
    Box swept;
    int axis = 0;
    bool goesUp = false;
};

WayOut wayOut(Box box, const Box& bounds) {
    int down = 0;
    int up = 0;
    const bool goesUp = (bounds.max() - box.min()).minCoeff(&up) < (box.max() - bounds.min()).minCoeff(&down);
    const int axis = goesUp ? up : down;
    (goesUp ? box.max() : box.min())[axis] = (goesUp ? bounds.max() : bounds.min())[axis];
    return {box, axis, goesUp};
}

/// Up to `count` of the items, from `first` on.
template <class Item>
std::span<const Item> someOf(const std::vector<Item>& items, std::size_t first, std::size_t count) {
    first = std::min(first, items.size());
    return std::span(items).subspan(first, std::min(count, items.size() - first));
}

} // namespace

TriangleTree::TriangleTree(const std::vector<Face>& faces, std::span<const Vec3> vertices) {
    struct Placed {
        Vec3 centre;
        std::uint32_t index;
    };
    std::vector<Placed> order;
    order.reserve(faces.size());
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
        const auto [a, b, c] = faces[i].corners;
        order.push_back({(vertices[a] + vertices[b] + vertices[c]) / 3, i});
    }
    sortIntoPackets(std::span(order));
    for (const Placed& placed : order) {
        faces_.push_back(faces[placed.index]);
        givenIndices_.push_back(placed.index);
    }
    levelStarts_ = {0};
    for (std::size_t count = faces.size(); count > 1 || levelStarts_.size() < 3;) {
        count = packetsFor(count);
        levelStarts_.push_back(levelStarts_.back() + count);
    }
}

void TriangleTree::keepOuter(const std::function<bool(std::size_t)>& isOuter) {
    for (std::size_t i = 0; i < faces_.size(); ++i)
        faces_[i].outer = faces_[i].outer && isOuter(givenIndices_[i]);
}

void TriangleTree::fit(std::span<const Packet> vertices, Shape& shape) const {
    vectorised([&] {
        assert(!empty());
        shape.vertices.resize(vertices.size() * packetSize);
        for (std::size_t p = 0; p < vertices.size(); ++p) {
            const auto& [x, y, z] = vertices[p].axes;
            for (int first = 0; first < packetSize; first += 4) {
                Eigen::Matrix4f columns;
                columns << x.segment<4>(first).matrix(), y.segment<4>(first).matrix(), z.segment<4>(first).matrix(),
                    Eigen::Vector4f::Zero();
                columns.transposeInPlace();
                for (int k = 0; k < 4; ++k)
                    shape.vertices[p * packetSize + first + k] = columns.col(k);
            }
        }
        shape.boxes.resize(levelStarts_.back());
        shape.hasFaceBoxes.assign(levelStarts_[1], 0);
        for (std::size_t group = levelStarts_[1], first = 0; group < levelStarts_[2]; ++group)
            for (int lane = 0; lane < packetSize; ++lane, first += packetSize)
                boundFaces(someOf(faces_, first, packetSize), shape.vertices, shape.boxes[group], lane);
        for (std::size_t level = 2; level + 1 < levelStarts_.size(); ++level)
            for (std::size_t group = levelStarts_[level], below = levelStarts_[level - 1];
                 group < levelStarts_[level + 1]; ++group)
                for (int lane = 0; lane < packetSize; ++lane, ++below) {
                    const bool used = below < levelStarts_[level];
                    shape.boxes[group].low.set(lane,
                                               used ? shape.boxes[below].low.lowCorner() : Vec3::Constant(largest));
                    shape.boxes[group].high.set(lane,
                                                used ? shape.boxes[below].high.highCorner() : Vec3::Constant(-largest));
                }
        shape.bounds = {shape.boxes.back().low.lowCorner(), shape.boxes.back().high.highCorner()};
    });
}

void TriangleTree::fitFaces(Shape& shape, std::size_t group) const {
    for (int lane = 0; lane < packetSize; ++lane)
        boundFaces(someOf(faces_, group * packetSize + lane, 1), shape.vertices, shape.boxes[group], lane);
    shape.hasFaceBoxes[group] = 1;
}

/// Calls `visit(face)` for each face whose box touches `box`, until that returns false. Returns false if it did.
template <class Visit>
bool TriangleTree::forFacesTouching(Shape& shape, const Box& box, Visit visit) const {
    struct Pending {
        std::uint32_t level; ///< Of the boxes within it.
        std::uint32_t index;
    };
    std::array<Pending, packetSize * mostLevels> stack;
    stack[0] = {static_cast<std::uint32_t>(levelStarts_.size()) - 2, 0};
    for (int size = 1; size > 0;) {
        const auto [level, index] = stack[--size];
        if (level == 0 && shape.hasFaceBoxes[index] == 0)
            fitFaces(shape, index);
        for (PacketMask near = touching(shape.boxes[levelStarts_[level] + index], box); near != 0; near &= near - 1) {
            const std::uint32_t within = index * packetSize + std::countr_zero(near);
            if (level > 0)
                stack[size++] = {level - 1, within};
            else if (!visit(faces_[within]))
                return false;
        }
    }
    return true;
}

/// Calls `visit(face)` for each face whose box is within the range of `box`, nearer ones first. It may lower the range.
template <class Visit>
void TriangleTree::search(Shape& shape, const Box& box, const float& squaredRange, Visit visit) const {
    struct Pending {
        float squaredGap;
        int level; ///< Of the boxes within it; -1 for a face.
        std::uint32_t index;
    };
    std::array<Pending, packetSize * mostLevels> stack;
    stack[0] = {0, static_cast<int>(levelStarts_.size()) - 2, 0};
    for (int size = 1; size > 0;) {
        const Pending next = stack[--size];
        if (next.squaredGap >= squaredRange)
            continue;
        if (next.level < 0) {
            visit(faces_[next.index]);
            continue;
        }
        if (next.level == 0 && shape.hasFaceBoxes[next.index] == 0)
            fitFaces(shape, next.index);
        std::array<float, packetSize> gaps;
        squaredGaps(shape.boxes[levelStarts_[next.level] + next.index], box, gaps);
        int closest = size;
        for (PacketMask near = lanesWhere([&](int lane) { return gaps[lane] < squaredRange; }); near != 0;
             near &= near - 1, ++size) {
            const int lane = std::countr_zero(near);
            stack[size] = {gaps[lane], next.level - 1, next.index * packetSize + lane};
            closest = gaps[lane] <= stack[closest].squaredGap ? size : closest;
        }
        if (closest + 1 < size)
            std::swap(stack[closest], stack[size - 1]);
    }
}

bool TriangleTree::mayEnclose(Shape& shape, std::span<const Packet> packets) const {
    return vectorised([&]() -> bool {
        const Box box = boxAround(packets);
        return box.intersects(shape.bounds) &&
               !forFacesTouching(shape, wayOut(box, shape.bounds).swept, [](const Face& /*face*/) { return false; });
    });
}

/// Counts the faces that each point crosses on the way out.
PacketMask TriangleTree::enclosed(Shape& shape, const Packet& points) const {
    return vectorised([&]() -> PacketMask {
        const WayOut way = wayOut({points.lowCorner(), points.highCorner()}, shape.bounds);
        const int z = way.axis;
        const int x = (z + 1) % 3;
        const int y = (z + 2) % 3;
        const Packet turned{{points.axes[x], points.axes[y], points.axes[z]}};
        Counts windings{};
        forFacesTouching(shape, way.swept, [&](const Face& face) {
            const auto corner = [&](int k) {
                const Eigen::Array4f& vertex = shape.vertices[face.corners[k]];
                return Vec3(vertex[x], vertex[y], vertex[z]);
            };
            addCrossings({corner(0), corner(1), corner(2)}, turned, way.goesUp ? 1 : -1, windings);
            return true;
        });
        return lanesWhere([&](int lane) { return windings[lane] > 0; });
    });
}

float TriangleTree::nearest(Shape& shape, const Packet& points, float range) const {
    return vectorised([&]() -> float {
        float least = range * range;
        PacketValues squared = PacketValues::Constant(least);
        search(shape, {points.lowCorner(), points.highCorner()}, least, [&](const Face& face) {
            if (!face.outer)
                return;
            approach(cornersOf(shape, face), points, squared);
            least = squared.minCoeff();
        });
        return least < range * range ? std::sqrt(least) : range;
    });
}

/// Each face that is tried for one point bounds the distances of all, so most points need no search of their own.
float TriangleTree::farthest(Shape& shape, const Packet& points, PacketMask chosen, float least) const {
    return vectorised([&]() -> float {
        PacketValues squared;
        for (int lane = 0; lane < packetSize; ++lane)
            squared[lane] = (chosen >> lane & 1U) != 0 ? shape.bounds.diagonal().squaredNorm() : 0;
        float most = least * least;
        for (int lane = 0; squared.maxCoeff(&lane) > most;) {
            float range = squared[lane];
            search(shape, Box(points[lane]), range, [&](const Face& face) {
                if (!face.outer)
                    return;
                approach(cornersOf(shape, face), points, squared);
                range = squared[lane] > most ? squared[lane] : 0;
            });
            most = std::max(most, squared[lane]);
        }
        return most > least * least ? std::sqrt(most) : least;
    });
}

} // namespace understudy
