#pragma once

#include "core/collision/collision_body.h"
#include "core/ik/two_bone.h"
#include "core/surface/surface_model.h"

namespace understudy {

constexpr Limb otherLimb(Limb limb) {
    return static_cast<Limb>(static_cast<unsigned>(limb) ^ 1U);
}

/// A body in one frame: its joints and its skin. It refers to the pose, and is made again when that changes.
struct PosedBody {
    PosedBody(const SurfaceModel& surfaceModel, const WorldPose& worldPose)
        : model(surfaceModel), pose(worldPose), skin(surfaceModel, worldPose) {}

    const SurfaceModel& model;
    const WorldPose& pose;
    PosedSurface skin;

    JointIndex joint(Role role) const { return model.character().roles[role]; }
    const Vec3& position(Role role) const { return pose.position(joint(role)); }

    LimbPoints points(Limb limb) const {
        const LimbRoles& roles = limbRoles[limb];
        return {position(roles.upper), position(roles.lower), position(roles.end)};
    }

    Ball ball(const Probe& probe) const { return {probe.centre(pose), probe.radius}; }
    Ball hand(Side side, HandPoint point) const { return ball(model.hand(side)[point]); }

    /// The elbow or the knee.
    Ball middleBall(Limb limb) const { return ball(model.middle(limb)); }
};

} // namespace understudy
