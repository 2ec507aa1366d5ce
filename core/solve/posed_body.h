#pragma once

#include "core/collision/collision_body.h"
#include "core/surface/surface_model.h"

namespace understudy {

constexpr Limb otherLimb(Limb limb) {
    return static_cast<Limb>(static_cast<unsigned>(limb) ^ 1U);
}

/// As Character::carrier(), in each lane.
inline WideTransform carrierIn(const WidePose& pose, const Character& character, JointIndex joint) {
    return pose[joint] * WideTransform(character.reference.world[joint].inverse());
}

/// The three joints of a limb.
struct WideLimb {
    WideVec3 root;
    WideVec3 middle;
    WideVec3 end;
};

/// A body in a frame for each lane: its joints and its skin. It refers to the pose, and is made again when that
/// changes.
struct PosedBody {
    PosedBody(const SurfaceModel& surfaceModel, const WidePose& worldPose);

    const SurfaceModel& model;
    const WidePose& pose;
    EnumArray<BodyPart, WidePosedShell> skin;
    EnumArray<Side, EnumArray<HandPoint, Ball>> hands;
    EnumArray<Side, WideVec3> palmNormals;

    JointIndex joint(Role role) const { return model.character().roles[role]; }
    const WideVec3& position(Role role) const { return pose.position(joint(role)); }
    WideTransform carrier(JointIndex own) const { return carrierIn(pose, model.character(), own); }

    WideLimb points(Limb limb) const {
        const LimbRoles& roles = limbRoles[limb];
        return {position(roles.upper), position(roles.lower), position(roles.end)};
    }

    Ball ball(const Probe& probe) const { return {probe.centre(pose), probe.radius}; }
    const Ball& hand(Side side, HandPoint point) const { return hands[side][point]; }

    /// The elbow or the knee.
    Ball middleBall(Limb limb) const { return ball(model.middle(limb)); }
};

} // namespace understudy
