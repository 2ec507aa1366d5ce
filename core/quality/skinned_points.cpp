#include "core/quality/skinned_points.h"

#include "core/base/vectorised.h"

namespace understudy {

SkinningMatrix skinningMatrix(const Transform& skinning) {
    SkinningMatrix matrix = SkinningMatrix::Zero();
    matrix.topLeftCorner<3, 3>() = skinning.rotation.toRotationMatrix();
    matrix.topRightCorner<3, 1>() = skinning.translation;
    return matrix;
}

void SkinnedPoints::add() {
    const auto lane = static_cast<int>(size_++ % packetSize);
    if (lane == 0)
        starts_.push_back(influences_.size());
    for (Influence& influence : std::span(influences_).subspan(starts_.back()))
        for (PacketValues& values : influence.weighted)
            std::fill(values.data() + lane, values.data() + packetSize, 0.0F);
}

void SkinnedPoints::blend(const Vec3& position, const VertexWeights& weights, float share) {
    assert(size_ > 0);
    const auto first = static_cast<int>((size_ - 1) % packetSize);
    const PacketValues lanes =
        PacketValues::NullaryExpr([first](Eigen::Index lane) { return lane < first ? 0.0F : 1.0F; });
    for (std::size_t k = 0; share > 0 && k < weights.joints.size() && weights.weights[k] > 0; ++k) {
        auto influence = std::ranges::find(influences_.begin() + starts_.back(), influences_.end(), weights.joints[k],
                                           &Influence::joint);
        if (influence == influences_.end()) {
            const PacketValues zero = PacketValues::Zero();
            influence = influences_.insert(influence, {{zero, zero, zero, zero}, weights.joints[k]});
        }
        const float weight = weights.weights[k] * share;
        for (int part = 0; part < 4; ++part)
            influence->weighted[part] += lanes * (part < 3 ? position[part] * weight : weight);
    }
}

Eigen::AlignedBox3f SkinnedPoints::pose(std::span<const SkinningMatrix> skinning, std::vector<Packet>& posed) const {
    return vectorised([&]() -> Eigen::AlignedBox3f {
        posed.resize(starts_.size());
        for (std::size_t p = 0; p < starts_.size(); ++p) {
            Packet sum = Packet::allAt(Vec3::Zero());
            const std::size_t end = p + 1 < starts_.size() ? starts_[p + 1] : influences_.size();
            for (std::size_t i = starts_[p]; i < end; ++i) {
                const SkinningMatrix& m = skinning[influences_[i].joint];
                const auto& point = influences_[i].weighted;
                for (int lane = 0; lane < packetSize; ++lane) {
                    const auto row = [&](int r) {
                        return (m(r, 0) * point[0][lane] + m(r, 1) * point[1][lane]) +
                               (m(r, 2) * point[2][lane] + m(r, 3) * point[3][lane]);
                    };
                    sum.axes[0][lane] += row(0);
                    sum.axes[1][lane] += row(1);
                    sum.axes[2][lane] += row(2);
                }
            }
            posed[p] = sum;
        }
        return boxAround(posed);
    });
}

} // namespace understudy
