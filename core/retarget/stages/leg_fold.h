#pragma once

#include "core/rig/rig.h"

namespace understudy {

/// Folds and stretches a leg of any number of bones, sharing the bend over its joints by their angles as it stands.
class LegFold {
public:
    LegFold(const LimbChain& leg, const WorldPose& reference);

    /// For each bone, the turn from the reference pose that takes the paw to `hipToPaw`, or as near as it gets.
    void reach(const Vec3& hipToPaw, std::vector<Quat>& turns) const;

private:
    struct Bone {
        Vec3 vector;
        Vec3 hinge;      ///< Of the joint that it starts at,
        float angle = 0; ///< which is bent this far as it stands.
    };

    Vec3 fold(float amount, std::vector<Quat>& turns) const;

    std::vector<Bone> bones_;
};

} // namespace understudy
