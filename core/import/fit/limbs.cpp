#include "core/import/fit/orientation.h"
#include "core/import/fit/twist.h"
#include "core/math/rotation.h"

namespace understudy {
namespace {

/// A limb in the T-pose, and the pose that it is most at home in.
struct LimbAxes {
    Vec3 along;
    Vec3 hinge; ///< The bend is a positive turn about it: an elbow's forward, and a knee's backward.
    Vec3 home;  ///< The middle of the upper bone's range. No limb can point the opposite way.

    explicit LimbAxes(const LimbRoles& limb)
        : along(limb.isArm ? Vec3(sideSign(limb.side), 0, 0) : Vec3(0, -1, 0)),
          hinge(along.cross(Vec3(0, 0, limb.isArm ? 1 : -1))),
          home((limb.isArm ? Vec3(sideSign(limb.side), -0.5F, 0.5F) : Vec3(0, -1, 0.5F)).normalized()) {}

    /// Where the hinge is when the upper bone has swung from its home to `bone` with no twist.
    Vec3 usualHinge(const Vec3& bone) const {
        return rotationBetween(home, bone) * (rotationBetween(along, home) * hinge);
    }
};

/// How surely the plane of a bend shows the hinge. A nearly straight limb's plane is set by noise and by the slight
/// sideways angle that knees and elbows have, and a slight bend the wrong way is a joint that is overstretched.
float bendConfidence(float bend, float agreementWithHabit, float angularNoise) {
    const float clearance = std::min(bend, pi - bend) - angularNoise;
    const float backward = smoothStep(0, -0.7F, agreementWithHabit);
    const float plain = smoothStep(radians(8 + 17 * backward), radians(30 + 15 * backward), clearance);
    // The plane's own noise is that of the directions over the sine of the bend. Beyond 3 degrees it is smoothed more.
    const float doubt = angularNoise / std::max(std::sin(bend), 0.01F) / radians(3);
    return plain * plain / (1 + doubt * doubt);
}

/// What a foot or a hand says of the hinge of a straight limb, weighted as in TwistEvidence.
class EndEvidence {
public:
    EndEvidence(const BodyTracks& body, const LimbRoles& limb) : isArm_(limb.isArm) {
        if (limb.isArm) {
            forward_ = thumbSideOfHand(body, limb.side);
        } else if (body.has(limb.tip) && distanceBetween(body[limb.tip], body[limb.end]).median > body.shortestBone()) {
            forward_.resize(body.frames);
            body.forEachFrame([&](int frame) { forward_[frame] = body[limb.tip][frame] - body[limb.end][frame]; });
        }
    }

    Vec3 hinge(int frame, const Vec3& lowerBone) const {
        // A foot turns little on its shin, but a forearm can turn its hand right over.
        constexpr float footConfidence = 0.1F;
        if (forward_.empty())
            return Vec3::Zero();
        const Vec3 side = lowerBone.cross(directionOr(forward_[frame], Vec3::Zero()));
        // A pointed foot shows nothing, and may be a little past the line of the shin.
        return isArm_ ? Vec3(side * habitConfidence)
                      : Vec3(-side * footConfidence * smoothStep(0.3F, 0.7F, side.norm()));
    }

private:
    bool isArm_;
    PointTrack forward_; ///< Toward the toes, or the thumb.
};

} // namespace

Quat aimedAlong(const Quat& base, const Vec3& restDirection, const Vec3& direction, float share) {
    const Quat swing = rotationBetween(base * restDirection, direction);
    return (share == 1 ? swing : scaledRotation(swing, share)) * base;
}

void orientLimb(const BodyTracks& body, const LimbRoles& limb, BodyRotations& rotations) {
    const LimbAxes axes(limb);
    const std::vector<Quat>& trunk = rotations[limb.isArm ? *body.carrier(Role::Neck) : Role::Hips];
    const auto bone = [&](Role from, Role to, int frame) {
        return directionOr(body[to][frame] - body[from][frame], trunk[frame] * axes.along);
    };
    // Three noisy points make a bend, and smoothing has about halved their noise.
    const float angularNoise =
        1.2F * body.noise / std::max(distanceBetween(body[limb.lower], body[limb.end]).median, body.shortestBone());
    const EndEvidence end(body, limb);

    std::vector<TwistEvidence> evidence(body.frames);
    body.forEachFrame([&](int frame) {
        const Quat toTrunk = trunk[frame].conjugate();
        const Vec3 lowerWorld = bone(limb.lower, limb.end, frame);
        const Vec3 upper = toTrunk * bone(limb.upper, limb.lower, frame);
        const Vec3 lower = toTrunk * lowerWorld;
        const Vec3 usual = axes.usualHinge(upper);
        const Vec3 normal = directionOr(upper.cross(lower), usual);
        const float bend = angleBetween(upper, lower);
        const float straightness = smoothStep(radians(45), radians(15), bend);
        evidence[frame] = {upper, normal * bendConfidence(bend, normal.dot(usual), angularNoise) +
                                      usual * habitConfidence + toTrunk * end.hinge(frame, lowerWorld) * straightness};
    });
    const std::vector<Vec3> hinges = steadyTwist(evidence, body);

    rotations[limb.upper].resize(body.frames);
    rotations[limb.lower].resize(body.frames);
    body.forEachFrame([&](int frame) {
        const Quat upper = trunk[frame] * rotationAligning(axes.along, axes.hinge, evidence[frame].bone, hinges[frame]);
        const Vec3 lower = bone(limb.lower, limb.end, frame);
        // The shortest turn is ill defined for a folded limb, so what is beyond a right angle is about the hinge.
        const float folded = std::max(angleBetween(upper * axes.along, lower) - pi / 2, 0.0F);
        rotations[limb.upper][frame] = upper;
        rotations[limb.lower][frame] = aimedAlong(upper * rotationAbout(axes.hinge, folded), axes.along, lower);
    });
}

} // namespace understudy
