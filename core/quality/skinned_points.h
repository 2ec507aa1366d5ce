#pragma once

#include "core/anim/vertex_weights.h"
#include "core/quality/packet.h"

namespace understudy {

using SkinningMatrix = Eigen::Matrix<float, 4, 4>;
SkinningMatrix skinningMatrix(const Transform& skinning);

/// Points that follow a skin: its vertices, or blends of them. Skinning is linear, so each is the sum over joints of
/// the joint's matrix times a fixed vector: the weighted position, and then the weight.
class SkinnedPoints {
public:
    /// Starts another point.
    void add();
    /// Adds `share` of a vertex to the last point. The shares of a point sum to 1.
    void blend(const Vec3& position, const VertexWeights& weights, float share = 1);

    std::size_t size() const { return size_; }
    /// The last packet is filled up with its last point. Returns the box around them all.
    Eigen::AlignedBox3f pose(std::span<const SkinningMatrix> skinning, std::vector<Packet>& posed) const;

private:
    /// What one joint adds to one packet.
    struct Influence {
        std::array<PacketValues, 4> weighted;
        std::uint32_t joint = 0;
    };

    std::vector<Influence> influences_;
    std::vector<std::uint32_t> starts_; ///< Of each packet's influences.
    std::size_t size_ = 0;
};

} // namespace understudy
