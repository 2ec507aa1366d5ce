#include "core/io/scene/node_parts.h"

#include "core/math/statistics.h"

namespace understudy::imported {

NodeParts splitAffine(const Affine& whole) {
    NodeParts parts{whole.translation, rigidPart(whole).rotation, whole.linear.colwise().norm()};
    parts.scale.x() *= whole.mirrors() ? -1 : 1;
    return parts;
}

float fileLengthRatio(const Skeleton& skeleton, std::span<const Affine> worldOfJoint) {
    std::vector<float> ratios;
    for (JointIndex j = 0; j < skeleton.size(); ++j) {
        const JointIndex parent = skeleton.parent(j);
        if (const float length = skeleton[j].rest.translation.norm(); parent != noJoint && length > 1e-4F)
            ratios.push_back((worldOfJoint[j].translation - worldOfJoint[parent].translation).norm() / length);
    }
    const float median = quantile(ratios, 0.5F);
    return median > 0 && std::abs(median - 1) > 1e-3F ? median : 1;
}

} // namespace understudy::imported
