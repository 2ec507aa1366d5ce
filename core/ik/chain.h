#pragma once

#include "core/anim/pose.h"

namespace understudy {

/// How far a joint may turn. One that starts beyond its limit may stay there, but goes no further.
struct JointLimit {
    Quat centre = Quat::Identity(); ///< The local rotation that angles are measured from.
    /// A unit axis in the parent's space, about which alone the joint turns. Without one it is a ball joint.
    std::optional<Vec3> hinge;
    float least = -pi; ///< Radians, for a hinge.
    float most = pi;   ///< Radians, about the hinge or in any direction.
};

struct ChainLink {
    JointIndex joint = noJoint;
    JointLimit limit;
};

struct ChainSettings {
    float tolerance = 1e-3F; ///< Metres.
    int iterations = 50;
};

struct ChainResult {
    float miss = 0; ///< Metres from the goal; never more than at the start.
    int iterations = 0;
};

/// Turns the links, which are ancestors of `effector`, to bring it to `goalWorld` by damped least squares.
ChainResult solveChain(const Skeleton& skeleton, LocalPoseRef pose, const std::vector<ChainLink>& links,
                       JointIndex effector, const Vec3& goalWorld, const ChainSettings& settings = {});

} // namespace understudy
