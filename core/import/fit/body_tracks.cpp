#include "core/import/fit/body_tracks.h"

#include "core/import/fit/denoise.h"
#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"
#include "core/rig/fingers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

constexpr float adultTrunk = 0.5F;
/// Metres from the origin. Beyond it a float cannot place a joint to a centimetre.
constexpr float farthestPoint = 1e5F;

float trunkLength(const PointTake& take, const RoleMap& roles) {
    float sum = 0;
    for (const Side side : allOf<Side>())
        sum += distanceBetween(take.tracks[roles[onSide(Role::LeftUpperLeg, side)]],
                               take.tracks[roles[onSide(Role::LeftUpperArm, side)]])
                   .median;
    return sum / 2;
}

/// Some estimators write a lost point as three zeros. The hips are at the origin by right in many datasets, though,
/// and the spine may start there: `hipJoint` is then a point that tells a lost frame from that.
PointTrack scaledTrack(const PointTrack& raw, float scale, const PointTrack* hipJoint) {
    PointTrack track(raw.size());
    bool everSeen = false;
    for (std::size_t frame = 0; frame < raw.size(); ++frame) {
        const Vec3 point = raw[frame] * scale;
        const bool zeroed = raw[frame].isZero(0) && (hipJoint == nullptr || (*hipJoint)[frame].isZero(0));
        const bool seen = !zeroed && isSeen(point) && point.cwiseAbs().maxCoeff() < farthestPoint;
        track[frame] = seen ? point : unseenPoint();
        everSeen = everSeen || seen;
    }
    return everSeen ? track : PointTrack();
}

void copyTracks(const PointTake& take, PointRoles& meaning, BodyTracks& body, const Location& where,
                Diagnostics& diagnostics) {
    const PointTrack& hipJoint = take.tracks[meaning.roles[Role::LeftUpperLeg]];
    parallelFor(enumCount<Role>, 1, [&](std::size_t index, std::size_t /*end*/) {
        if (const auto role = static_cast<Role>(index); meaning.roles.has(role))
            body.joints[role] = scaledTrack(take.tracks[meaning.roles[role]], body.metresPerUnit,
                                            role <= Role::Spine ? &hipJoint : nullptr);
    });
    std::vector<std::string_view> neverSeen;
    for (const Role role : allOf<Role>())
        if (meaning.roles.has(role) && !body.has(role))
            neverSeen.push_back(meaning.names[std::exchange(meaning.roles.bindings[role], {}).joint]);
    for (const Keypoint keypoint : allOf<Keypoint>())
        if (const std::optional<int> point = meaning.keypoints[keypoint])
            body.keypoints[keypoint] = scaledTrack(take.tracks[*point], body.metresPerUnit, nullptr);
    if (!body.hasPair(Role::LeftUpperLeg) || !body.hasPair(Role::LeftUpperArm))
        throw Error(where, "a hip or a shoulder joint is missing in every frame, and positions need all four");
    if (!neverSeen.empty())
        diagnostics.warn(where, fmt::format("these points are missing in every frame, so their joints are held at "
                                            "rest: {}",
                                            fmt::join(neverSeen, ", ")));
}

/// The mean sine of the knees' bend about the hips' left, which is positive for a human.
float forwardKneeBend(const BodyTracks& body) {
    float sum = 0;
    int count = 0;
    for (const Limb limb : {Limb::LeftLeg, Limb::RightLeg}) {
        const LimbRoles& leg = limbRoles[limb];
        if (!body.has(leg.lower) || !body.has(leg.end))
            continue;
        for (const int frame : sampleFrames(body.frames)) {
            const Vec3 left = body.leftward(Role::LeftUpperLeg, frame).normalized();
            const Vec3 thigh = (body[leg.lower][frame] - body[leg.upper][frame]).normalized();
            const Vec3 shin = (body[leg.end][frame] - body[leg.lower][frame]).normalized();
            float bend = thigh.cross(shin).dot(left);
            // Toes point forward, which decides for a body that stands with its knees locked.
            if (body.has(leg.tip))
                bend += (body[leg.tip][frame] - body[leg.end][frame]).normalized().cross(shin).dot(left) / 2;
            if (std::isfinite(bend)) {
                sum += bend;
                ++count;
            }
        }
    }
    return count == 0 ? 0 : sum / static_cast<float>(count);
}

void swapSides(BodyTracks& body, PointRoles& meaning, bool legs) {
    for (const Role role : allOf<Role>())
        if (sideOf(role) == Side::Left && legs == (role >= Role::LeftUpperLeg && role <= Role::LeftToes)) {
            std::swap(body.joints[role], body.joints[mirrored(role)]);
            std::swap(meaning.roles.bindings[role], meaning.roles.bindings[mirrored(role)]);
        }
    for (const Keypoint left : {Keypoint::LeftEar, Keypoint::LeftHeel, Keypoint::LeftHandTip, Keypoint::LeftThumbTip})
        if (legs == (left == Keypoint::LeftHeel)) {
            std::swap(body.keypoints[left], body.keypoints[onSide(left, Side::Right)]);
            std::swap(meaning.keypoints[left], meaning.keypoints[onSide(left, Side::Right)]);
        }
}

/// Left-handed axes mirror a body, and some datasets list the legs' sides in the other order than the arms'.
void settleSides(BodyTracks& body, PointRoles& meaning, const Location& where, Diagnostics& diagnostics) {
    constexpr float backwardBend = -0.08F; // About 5 degrees, which no knee holds for a whole take.
    const bool legs = forwardKneeBend(body) < backwardBend;
    if (legs)
        swapSides(body, meaning, true);
    const bool arms = medianOver(sampleFrames(body.frames), [&](int frame) {
                          return body.leftward(Role::LeftUpperLeg, frame).dot(body.leftward(Role::LeftUpperArm, frame));
                      }) < 0;
    if (arms)
        swapSides(body, meaning, false);
    if (legs && arms)
        diagnostics.warn(where, "the points look mirrored, as they do in left-handed axes: the knees bend backward. "
                                "Left and right are swapped; mirror the clip to get the performer's own sides");
    else if (legs || arms)
        diagnostics.warn(where, fmt::format("the shoulders face away from the hips, so the left and right {} are "
                                            "swapped; if the performer's sides are then wrong, mirror the clip",
                                            legs ? "legs" : "arms"));
}

/// Some OpenSim models have the origin of their head in the small of the back.
void dropSunkenHead(BodyTracks& body, PointRoles& meaning) {
    constexpr float lowestNeck = 0.7F; // Of the way from the hip joints to the shoulder joints.
    for (const Role role : {Role::Neck, Role::Head}) {
        const auto height = [&](int frame) {
            return (body[role][frame] - body.middle(Role::LeftUpperLeg, frame)).norm() / body.trunk(frame).norm();
        };
        if (body.has(role) && quantile(sampleFrames(body.frames), 0.9F, height) < lowestNeck) {
            body.joints[role].clear();
            meaning.roles.bindings[role] = {};
        }
    }
}

/// Fingers count only below a row of knuckles. Without one, the farthest finger and thumb just point the hand.
void settleFingers(BodyTracks& body, PointRoles& meaning, Side side) {
    const std::vector<Role> knuckles = knucklesOf(body, side);
    const bool hasWrist = body.has(onSide(Role::LeftHand, side));
    if (hasWrist && knuckles.size() > 1 &&
        distanceBetween(body[knuckles.front()], body[knuckles.back()]).median > body.shortestBone() + body.noise)
        return;
    for (const Finger finger : allOf<Finger>()) {
        const Keypoint tip = onSide(finger == Finger::Thumb ? Keypoint::LeftThumbTip : Keypoint::LeftHandTip, side);
        for (int segment = jointsPerFinger - 1; segment >= 0; --segment) {
            const Role role = fingerRole(side, finger, segment);
            if (hasWrist && body.has(role) && !body.has(tip)) {
                body.keypoints[tip] = body[role];
                meaning.keypoints[tip] = meaning.roles[role];
            }
            body.joints[role].clear();
            meaning.roles.bindings[role] = {};
        }
    }
}

template <class Place>
void makeUp(BodyTracks& body, Role role, Place place) {
    if (body.has(role))
        return;
    PointTrack track(body.frames);
    body.forEachFrame([&](int frame) { track[frame] = place(frame); });
    body.joints[role] = std::move(track);
}

bool pelvisStaysAtOrigin(const BodyTracks& body) {
    constexpr float leastSway = 0.003F; // Metres. Even one who stands still moves more.
    const auto distance = [&](int frame) {
        return (body.has(Role::Hips) ? body[Role::Hips][frame] : body.middle(Role::LeftUpperLeg, frame)).norm();
    };
    return quantile(sampleFrames(body.frames), 0.95F, distance) < leastSway + 3 * body.noise;
}

void completeTrunk(BodyTracks& body) {
    // Fractions of the way from the hip joints to the shoulder joints.
    const auto alongTrunk = [&](float fraction) {
        return [&body, fraction](int frame) -> Vec3 {
            return body.middle(Role::LeftUpperLeg, frame) + fraction * body.trunk(frame);
        };
    };
    makeUp(body, Role::Hips, alongTrunk(body.centred ? 0 : 0.1F));
    if (body.carrier(Role::Neck) == Role::Hips) {
        makeUp(body, Role::Spine, alongTrunk(0.3F));
        makeUp(body, Role::Chest, alongTrunk(0.6F));
    }
    makeUp(body, Role::Neck, alongTrunk(1.08F));
    makeUp(body, Role::Head, [&](int frame) -> Vec3 {
        const Vec3& neck = body[Role::Neck][frame];
        // The skull turns a little below the ears, and under half of the way from the neck's base to the crown.
        if (body.hasPair(Keypoint::LeftEar))
            return neck + 0.8F * (body.middle(Keypoint::LeftEar, frame) - neck);
        if (body.has(Keypoint::HeadTop))
            return neck + 0.45F * (body[Keypoint::HeadTop][frame] - neck);
        return neck + 0.2F * body.trunk(frame);
    });
}

/// A limb that lacks joints is straight, and one that lacks both hangs down.
void completeLimb(BodyTracks& body, const LimbRoles& limb) {
    const float bone = limb.isArm ? 0.27F : 0.42F;
    makeUp(body, limb.lower, [&](int frame) -> Vec3 {
        if (body.has(limb.end))
            return (body[limb.upper][frame] + body[limb.end][frame]) / 2;
        const float outward = limb.isArm ? 0.2F * sideSign(limb.side) : 0; // Clear of the hips.
        return body[limb.upper][frame] + body.trunkAxes(frame) * Vec3(outward, -1, 0) * bone;
    });
    makeUp(body, limb.end, [&](int frame) -> Vec3 { return 2 * body[limb.lower][frame] - body[limb.upper][frame]; });
}

} // namespace

std::vector<Role> knucklesOf(const BodyTracks& body, Side side) {
    std::vector<Role> knuckles;
    for (const Finger finger : {Finger::Index, Finger::Middle, Finger::Ring, Finger::Little})
        if (body.has(fingerRole(side, finger, 0)))
            knuckles.push_back(fingerRole(side, finger, 0));
    return knuckles;
}

Quat BodyTracks::trunkAxes(int frame) const {
    return rotationAligning(Vec3::UnitY(), Vec3::UnitX(), trunk(frame),
                            leftward(Role::LeftUpperLeg, frame) + leftward(Role::LeftUpperArm, frame));
}

std::optional<Role> BodyTracks::carrier(Role role) const {
    std::optional<Role> above = parentRole(role);
    while (above && *above != Role::Hips && !has(*above))
        above = parentRole(*above);
    return above;
}

std::vector<PointTrack*> BodyTracks::tracks() {
    std::vector<PointTrack*> all;
    for (const std::span<PointTrack> group : {std::span<PointTrack>(joints.values), {keypoints.values}})
        for (PointTrack& track : group)
            if (!track.empty())
                all.push_back(&track);
    return all;
}

BodyTracks gatherTracks(const PointTake& take, PointRoles& meaning, double frameTime, const Location& where,
                        Diagnostics& diagnostics) {
    const float trunk = trunkLength(take, meaning.roles);
    if (!(trunk > 1e-9F && trunk < 1e12F))
        throw Error(where, "the hips and the shoulders are never apart, or never seen together, so there is no body");
    BodyTracks body{take.frameCount(), frameTime, adultTrunk / trunk};
    copyTracks(take, meaning, body, where, diagnostics);
    body.noise = measureNoise(body);
    settleSides(body, meaning, where, diagnostics);
    dropSunkenHead(body, meaning);
    for (const Side side : allOf<Side>())
        settleFingers(body, meaning, side);
    return body;
}

void completeBody(BodyTracks& body) {
    body.centred = pelvisStaysAtOrigin(body);
    completeTrunk(body);
    for (const LimbRoles& limb : limbRoles)
        completeLimb(body, limb);
}

} // namespace understudy
