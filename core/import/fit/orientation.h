#pragma once

#include "core/import/fit/body_tracks.h"

// The rotations that points imply. Each is in the world, and turns its joint from a T-pose that stands along Y and
// faces +Z.
namespace understudy {

/// For each frame; empty for a role that the body lacks.
using BodyRotations = EnumArray<Role, std::vector<Quat>>;

/// What a take shows of the way that its performer stands, from which the T-pose of the trunk and feet is taken.
struct StandingEvidence {
    FrameSample frames;     ///< Those in which trunk and legs are in line; empty for one who never stands.
    std::optional<Vec3> up; ///< The direction that most of them share.
    /// The layout, if it has rest positions and the points' trunk has their proportions.
    const PointLayout* model = nullptr;
};

StandingEvidence findStanding(const BodyTracks& body, const PointLayout* layout);

/// The hips, spine, neck, head, face and clavicles. The body is complete.
void orientTrunk(const BodyTracks& body, const StandingEvidence& standing, BodyRotations& rotations);

/// The limb's upper and lower bone, once the trunk is done. Their directions are exactly those of the points.
void orientLimb(const BodyTracks& body, const LimbRoles& limb, BodyRotations& rotations);

/// With its fingers, or its toes, once the limb is done.
void orientHand(const BodyTracks& body, Side side, BodyRotations& rotations);
void orientFoot(const BodyTracks& body, const StandingEvidence& standing, Side side, BodyRotations& rotations);

/// From the little finger's knuckle toward the index finger's, or from the palm toward the thumb; empty for a hand
/// that shows neither.
PointTrack thumbSideOfHand(const BodyTracks& body, Side side);

/// From 1 down to 0: how much of the turn of a bone of this length to believe, at the body's noise.
inline float directionTrust(const BodyTracks& body, float length) {
    // The noise of both ends, about halved by smoothing, against the quarter radian that a small joint usually turns.
    const float doubt = 0.7F * body.noise / std::max(length, 1e-6F) / 0.25F;
    return length < body.shortestBone() ? 0 : 1 / (1 + doubt * doubt);
}

/// `base`, swung by the shortest turn that takes its `restDirection` to `direction`, or a share of that turn.
Quat aimedAlong(const Quat& base, const Vec3& restDirection, const Vec3& direction, float share = 1);

} // namespace understudy
