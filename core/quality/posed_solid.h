#pragma once

#include "core/quality/solid.h"

#include <limits>

namespace understudy {

/// A solid in one pose. Its vertices, its probes and its tree's boxes are each posed when first needed. Keep one and
/// pose it again, so that no frame allocates. It is for one thread.
class PosedSolid {
public:
    using Box = TriangleTree::Box;
    static constexpr float endless = std::numeric_limits<float>::infinity();

    /// `solid` and `skinning` outlive the pose.
    void pose(const Solid& solid, std::span<const SkinningMatrix> skinning);

    /// Metres by which its deepest point lies under the skin of `other`, or `least` if that is more.
    float depthIn(const PosedSolid& other, float least = 0) const;
    /// Metres from its skin to that of `other`, or `range` if that is less; 0 when it reaches inside.
    float gapTo(const PosedSolid& other, float range = endless) const;
    /// The gap, or else the depth: how far it is from just touching `other`.
    float missOf(const PosedSolid& other) const;
    /// The mean of its outer skin. It is not empty.
    Vec3 centre() const;
    /// Empty for an empty solid.
    const Box& bounds() const;
    /// A box around that one, which takes no skinning: a vertex lies between the places to which its joints carry it.
    const Box& looseBounds() const { return looseBounds_; }
    /// False when those boxes are further apart.
    bool mayBeWithin(const PosedSolid& other, float range) const;

private:
    bool probesNear(const PosedSolid& other, float range) const;
    template <class Visit>
    void forProbesIn(const PosedSolid& other, Visit visit) const;
    std::span<const Packet> probes() const;
    TriangleTree::Shape& shape() const;

    struct Ready {
        bool vertices = false;
        bool probes = false;
        bool shape = false;
    };

    const Solid* solid_ = nullptr;
    std::span<const SkinningMatrix> skinning_;
    Box looseBounds_;
    mutable Ready ready_;
    mutable std::vector<Packet> vertices_;
    mutable Box bounds_;
    mutable std::vector<Packet> probes_;
    mutable Box probeBounds_;
    mutable TriangleTree::Shape shape_;
};

} // namespace understudy
