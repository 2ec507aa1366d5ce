#include "core/quality/triangle_tree.h"

#include <cassert>

namespace understudy {
namespace {

constexpr std::uint32_t facesPerLeaf = 4;
/// Nodes yet to be visited. The tree is balanced, so this is enough for any number of faces.
using NodeStack = std::array<std::uint32_t, 64>;

/// 1 or -1, for the side of the edge from `a` to `b` on which the origin lies, seen along Z. Products of floats are
/// exact as doubles, and an origin on the edge counts as moved by (e, e * e), so two faces that share an edge agree.
int sideOfEdge(const Vec3& a, const Vec3& b) {
    double area = double(a.x()) * b.y() - double(a.y()) * b.x();
    if (area == 0)
        area = a.y() != b.y() ? a.y() - b.y() : b.x() - a.x();
    return static_cast<int>(area > 0) - static_cast<int>(area < 0);
}

/// 1 where the ray from the origin along +Z leaves a solid through this face, -1 where it enters, and else 0.
int crossing(const Vec3& a, const Vec3& b, const Vec3& c) {
    const int side = sideOfEdge(a, b);
    if (side != sideOfEdge(b, c) || side != sideOfEdge(c, a))
        return 0;
    return a.dot((b - a).cross(c - a)) * static_cast<float>(side) > 0 ? side : 0;
}

float squaredDistanceToEdge(const Vec3& a, const Vec3& b) {
    const Vec3 along = b - a;
    return (a + along * std::clamp(-a.dot(along) / std::max(along.squaredNorm(), 1e-20F), 0.0F, 1.0F)).squaredNorm();
}

/// From the origin.
float squaredDistanceToFace(const Vec3& a, const Vec3& b, const Vec3& c) {
    const Vec3 normal = (b - a).cross(c - a);
    if (normal.dot(a.cross(b)) > 0 && normal.dot(b.cross(c)) > 0 && normal.dot(c.cross(a)) > 0)
        return a.dot(normal) * a.dot(normal) / normal.squaredNorm();
    return std::min({squaredDistanceToEdge(a, b), squaredDistanceToEdge(b, c), squaredDistanceToEdge(c, a)});
}

float squaredDistanceToBox(const TriangleTree::Box& box, const Vec3& point) {
    return (box.min() - point).cwiseMax(point - box.max()).cwiseMax(0.0F).squaredNorm();
}

} // namespace

TriangleTree::TriangleTree(std::vector<Face> faces, std::span<const Vec3> vertices) : faces_(std::move(faces)) {
    if (!faces_.empty())
        split(0, faces_.size(), vertices);
}

void TriangleTree::split(std::uint32_t begin, std::uint32_t end, std::span<const Vec3> vertices) {
    const std::size_t node = nodes_.size();
    nodes_.push_back({begin, end});
    if (end - begin <= facesPerLeaf)
        return;
    const auto cornerSum = [&](const Face& face) -> Vec3 {
        return vertices[face.corners[0]] + vertices[face.corners[1]] + vertices[face.corners[2]];
    };
    Box spread;
    for (std::uint32_t i = begin; i < end; ++i)
        spread.extend(cornerSum(faces_[i]));
    int axis = 0;
    spread.sizes().maxCoeff(&axis);
    const std::uint32_t middle = (begin + end) / 2;
    std::nth_element(faces_.begin() + begin, faces_.begin() + middle, faces_.begin() + end,
                     [&](const Face& a, const Face& b) { return cornerSum(a)[axis] < cornerSum(b)[axis]; });
    split(begin, middle, vertices);
    nodes_[node].second = nodes_.size();
    split(middle, end, vertices);
}

void TriangleTree::fit(Shape& shape) const {
    shape.boxes.resize(nodes_.size());
    for (std::size_t n = nodes_.size(); n-- > 0;) {
        const Node& node = nodes_[n];
        Box box;
        if (node.second != 0)
            box = shape.boxes[n + 1].merged(shape.boxes[node.second]);
        else
            for (std::uint32_t i = node.begin; i < node.end; ++i)
                for (const std::uint32_t corner : faces_[i].corners)
                    box.extend(shape.vertices[corner]);
        shape.boxes[n] = box;
    }
}

bool TriangleTree::encloses(const Shape& shape, const Vec3& point) const {
    assert(shape.boxes.size() == nodes_.size());
    if (empty() || !shape.boxes[0].contains(point))
        return false;
    int winding = 0;
    NodeStack stack;
    stack[0] = 0;
    for (int size = 1; size > 0;) {
        const std::uint32_t n = stack[--size];
        const Box& box = shape.boxes[n];
        if (point.x() < box.min().x() || point.x() > box.max().x() || point.y() < box.min().y() ||
            point.y() > box.max().y() || point.z() > box.max().z())
            continue;
        const Node& node = nodes_[n];
        if (node.second != 0) {
            stack[size++] = node.second;
            stack[size++] = n + 1;
            continue;
        }
        for (std::uint32_t i = node.begin; i < node.end; ++i) {
            const auto [a, b, c] = faces_[i].corners;
            winding += crossing(shape.vertices[a] - point, shape.vertices[b] - point, shape.vertices[c] - point);
        }
    }
    return winding > 0;
}

float TriangleTree::distance(const Shape& shape, const Vec3& point, float range, float enough) const {
    assert(shape.boxes.size() == nodes_.size());
    float least = range * range;
    NodeStack stack;
    stack[0] = 0;
    for (int size = empty() ? 0 : 1; size > 0 && least > enough * enough;) {
        const std::uint32_t n = stack[--size];
        if (squaredDistanceToBox(shape.boxes[n], point) >= least)
            continue;
        const Node& node = nodes_[n];
        if (node.second != 0) {
            const bool firstIsNearer =
                squaredDistanceToBox(shape.boxes[n + 1], point) < squaredDistanceToBox(shape.boxes[node.second], point);
            stack[size++] = firstIsNearer ? node.second : n + 1;
            stack[size++] = firstIsNearer ? n + 1 : node.second;
            continue;
        }
        for (std::uint32_t i = node.begin; i < node.end; ++i)
            if (const auto [a, b, c] = faces_[i].corners; faces_[i].outer)
                least = std::min(least, squaredDistanceToFace(shape.vertices[a] - point, shape.vertices[b] - point,
                                                              shape.vertices[c] - point));
    }
    return least < range * range ? std::sqrt(least) : range;
}

} // namespace understudy
