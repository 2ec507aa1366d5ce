#pragma once

#include "core/anim/skeleton.h"

#include <span>

namespace understudy {

/// A small convex piece of a body that rides on one joint, in reference space. A ball fits a round wrist and nothing
/// else; this also fits a flat palm, a sole and the corner of a block.
struct Hull {
    static constexpr int maxCorners = 16;

    JointIndex joint = noJoint;
    Vec3 centre = Vec3::Zero();
    float padding = 0; ///< It reaches this far beyond the corners.
    float radius = 0;  ///< Of a ball about the centre that holds it all.
    Eigen::Matrix<float, maxCorners, 3> corners = Eigen::Matrix<float, maxCorners, 3>::Zero(); ///< From the centre.

    /// How far it reaches from its centre along a unit vector.
    float reach(const Vec3& direction) const { return along(direction).maxCoeff() + padding; }

    static Hull ball(JointIndex joint, const Vec3& centre, float radius) { return {joint, centre, radius, radius}; }

private:
    Eigen::Matrix<float, maxCorners, 1> along(const Vec3& direction) const {
        return corners.col(0) * direction.x() + corners.col(1) * direction.y() + corners.col(2) * direction.z();
    }
};

/// The hull of at least one point.
Hull hullOf(JointIndex joint, std::span<const Vec3> points);

/// Sorts at least one point into at most `count` compact groups, and gives each point's.
std::vector<int> clusterPoints(std::span<const Vec3> points, int count);

} // namespace understudy
