#include "core/import/fit/orientation.h"
#include "core/import/fit/twist.h"
#include "core/math/rotation.h"
#include "core/rig/fingers.h"

namespace understudy {
namespace {

float medianLength(const PointTrack& vectors) {
    return medianOver(sampleFrames(static_cast<int>(vectors.size())), [&](int frame) { return vectors[frame].norm(); });
}

/// From the wrist to the middle knuckle, or else the knuckles' mean, or else the tip; empty with none of them.
PointTrack alongHand(const BodyTracks& body, Side side) {
    const LimbRoles& arm = limbRoles[armOf(side)];
    std::vector<const PointTrack*> ends;
    for (const Role knuckle : body.has(arm.tip) ? std::vector{arm.tip} : knucklesOf(body, side))
        ends.push_back(&body[knuckle]);
    if (const Keypoint tip = onSide(Keypoint::LeftHandTip, side); ends.empty() && body.has(tip))
        ends.push_back(&body[tip]);
    PointTrack along(ends.empty() ? 0 : body.frames, Vec3::Zero());
    for (const PointTrack* end : ends)
        for (int frame = 0; frame < body.frames; ++frame)
            along[frame] += ((*end)[frame] - body[arm.end][frame]) / static_cast<float>(ends.size());
    return along;
}

/// Turns each hand about its length, so that its thumb's side is where the points have it. The forearm takes half.
void twistHand(const BodyTracks& body, const LimbRoles& arm, const PointTrack& thumbSide, BodyRotations& rotations) {
    constexpr float thumbDroop = 0.35F; // A thumb hangs about 20 degrees below the palm.
    const Vec3 restAlong(sideSign(arm.side), 0, 0);
    const Vec3 restSide = Vec3(0, knucklesOf(body, arm.side).empty() ? -thumbDroop : 0, 1).normalized();
    const float doubt = 0.7F * body.noise / medianLength(thumbSide) / radians(3);
    std::vector<Quat>& hands = rotations[arm.end];
    std::vector<TwistEvidence> evidence(body.frames);
    body.forEachFrame([&](int frame) {
        const Vec3 seen = hands[frame].conjugate() * directionOr(thumbSide[frame], Vec3::Zero());
        evidence[frame] = {restAlong, seen / (1 + doubt * doubt) + restSide * habitConfidence};
    });
    const std::vector<Vec3> sides = steadyTwist(evidence, body);
    body.forEachFrame([&](int frame) {
        const float sine = restSide.cross(sides[frame]).dot(restAlong);
        hands[frame] = hands[frame] * rotationAbout(restAlong, std::atan2(sine, restSide.dot(sides[frame])));
        // Near half the angle over a forearm's range of a quarter turn, and with no jump at half a turn.
        Quat& forearm = rotations[arm.lower][frame];
        forearm = forearm * rotationAbout(restAlong, 0.7F * sine);
    });
}

void orientFinger(const BodyTracks& body, Side side, Finger finger, BodyRotations& rotations) {
    const Vec3 rest = restFingerLine(side, finger);
    constexpr float coupling = 0.66F; // One tendon bends a finger's last joint by two thirds of the one before.
    for (int segment = 0; segment < jointsPerFinger; ++segment) {
        const Role role = fingerRole(side, finger, segment);
        if (!body.has(role))
            continue;
        const Role above = *body.carrier(role);
        std::vector<Quat>& own = rotations[role] = rotations[above];
        if (segment + 1 < jointsPerFinger && body.has(fingerRole(side, finger, segment + 1))) {
            const PointTrack& next = body[fingerRole(side, finger, segment + 1)];
            const float trust = directionTrust(body, distanceBetween(body[role], next).median);
            body.forEachFrame(
                [&](int frame) { own[frame] = aimedAlong(own[frame], rest, next[frame] - body[role][frame], trust); });
        } else if (segment == 2 && above == fingerRole(side, finger, 1)) {
            const std::vector<Quat>& first = rotations[*body.carrier(above)];
            body.forEachFrame(
                [&](int frame) { own[frame] *= scaledRotation(first[frame].conjugate() * own[frame], coupling); });
        }
    }
}

} // namespace

PointTrack thumbSideOfHand(const BodyTracks& body, Side side) {
    const std::vector<Role> knuckles = knucklesOf(body, side);
    const Keypoint thumb = onSide(Keypoint::LeftThumbTip, side);
    if (knuckles.empty() && !body.has(thumb))
        return {};
    const LimbRoles& arm = limbRoles[armOf(side)];
    const PointTrack along = alongHand(body, side);
    PointTrack sides(body.frames);
    body.forEachFrame([&](int frame) {
        const Vec3& wrist = body[arm.end][frame];
        const Vec3 length = along.empty() ? Vec3(wrist - body[arm.lower][frame]) : along[frame];
        const Vec3 aside = knuckles.empty() ? Vec3(body[thumb][frame] - wrist)
                                            : Vec3(body[knuckles.front()][frame] - body[knuckles.back()][frame]);
        sides[frame] = across(aside, directionOr(length, Vec3::Zero()));
    });
    return medianLength(sides) > body.shortestBone() ? sides : PointTrack();
}

void orientHand(const BodyTracks& body, Side side, BodyRotations& rotations) {
    const LimbRoles& arm = limbRoles[armOf(side)];
    std::vector<Quat>& hands = rotations[arm.end] = rotations[arm.lower];
    if (const PointTrack along = alongHand(body, side); !along.empty()) {
        const float trust = directionTrust(body, medianLength(along));
        body.forEachFrame([&](int frame) {
            hands[frame] = aimedAlong(hands[frame], {sideSign(side), 0, 0}, along[frame], trust);
        });
    }
    if (const PointTrack thumbSide = thumbSideOfHand(body, side); !thumbSide.empty())
        twistHand(body, arm, thumbSide, rotations);
    for (const Finger finger : allOf<Finger>())
        orientFinger(body, side, finger, rotations);
}

} // namespace understudy
