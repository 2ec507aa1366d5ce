#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/quality/packet.h"

namespace understudy {

/// Boxes around a mesh's triangles, around each eight of those, and so on. The sets are chosen once, and the boxes are
/// fitted to each pose.
class TriangleTree {
public:
    using Box = Eigen::AlignedBox3f;

    struct Face {
        Triangle corners{};
        bool outer = true; ///< False for one that is buried or closes an opening: it bounds the solid, but is no skin.
    };

    struct BoxPacket {
        Packet low;
        Packet high;
    };

    /// The mesh in one pose, made by fit(). It is for one thread.
    struct Shape {
        std::vector<Eigen::Array4f> vertices;
        Box bounds;
        std::vector<BoxPacket> boxes;           ///< Level by level, from those of single faces.
        std::vector<std::uint8_t> hasFaceBoxes; ///< For each eight faces. A search makes them when it gets there.
    };

    TriangleTree() = default;
    TriangleTree(const std::vector<Face>& faces, std::span<const Vec3> vertices);

    bool empty() const { return faces_.empty(); }
    /// Asks of each outer face whether it is.
    void keepOuter(const std::function<bool(std::size_t givenIndex)>& isOuter);
    void fit(std::span<const Packet> vertices, Shape& shape) const;

    /// False when all the points are surely outside. There are some.
    bool mayEnclose(Shape& shape, std::span<const Packet> packets) const;
    /// The points that are inside any of the closed surfaces that the faces make up, which may overlap.
    PacketMask enclosed(Shape& shape, const Packet& points) const;
    /// The least distance from any of the points to an outer face, or `range` if that is less.
    float nearest(Shape& shape, const Packet& points, float range) const;
    /// The greatest distance from a `chosen` point to its nearest outer face, or `least` if that is more.
    float farthest(Shape& shape, const Packet& points, PacketMask chosen, float least) const;

private:
    void fitFaces(Shape& shape, std::size_t group) const;
    template <class Visit>
    bool forFacesTouching(Shape& shape, const Box& box, Visit visit) const;
    template <class Visit>
    void search(Shape& shape, const Box& box, const float& squaredRange, Visit visit) const;

    std::vector<Face> faces_;
    std::vector<std::uint32_t> givenIndices_;
    std::vector<std::uint32_t> levelStarts_; ///< In a shape's boxes; and then their number.
};

} // namespace understudy
