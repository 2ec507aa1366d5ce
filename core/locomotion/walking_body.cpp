#include "core/locomotion/walking_body.h"

#include "core/locomotion/track.h"
#include "core/math/statistics.h"

namespace understudy {
namespace {

constexpr float straightestLeg = 0.995F; ///< Of its length: a knee is then still bent by 11 degrees.
constexpr float usableSlack = 0.8F;      ///< Of what a leg that stands bent would gain by straightening.
constexpr float highestToeJoint = 0.09F; ///< Leg lengths. A foot cannot roll over a higher one.
constexpr float heelRock = radians(-20); ///< At this pitch, the lowest skin is the heel.
constexpr float ballRock = radians(45);  ///< At this one, it is the ball.
constexpr float sprawlingHeight = 0.75F; ///< Of the way from hip to sole: as high as an upright leg of like stride.
constexpr float tightestTurn = 0.5F;     ///< Hip heights, for a body whose legs are close together.
constexpr float bellyClearance = 0.15F;  ///< Of a sprawling body's size.
constexpr int toelinePoints = 9;

using SkinPoints = std::vector<std::pair<JointIndex, Vec3>>;

std::vector<JointIndex> carriersOf(const Skeleton& skeleton, JointIndex root) {
    const auto isAbove = [&](JointIndex joint) { return joint != root && skeleton.isAncestor(joint, root); };
    std::vector<JointIndex> carriers;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (!isAbove(joint) && (skeleton.parent(joint) == noJoint || isAbove(skeleton.parent(joint))))
            carriers.push_back(joint);
    return carriers;
}

float reachOf(const WalkingLeg& leg, const WorldPose& standing) {
    float length = 0;
    for (std::size_t i = 1; i < leg.joints.size(); ++i)
        length += (standing.position(leg.joints[i]) - standing.position(leg.joints[i - 1])).norm();
    const float chord = (standing.position(leg.end()) - standing.position(leg.hip())).norm();
    return leg.joints.size() == 2 ? length : std::min(straightestLeg * length, std::lerp(chord, length, usableSlack));
}

void findSole(WalkingLeg& leg, const WalkingBody& body, const SkinPoints& skin) {
    const Vec3& ankle = body.standing().position(leg.end());
    const bool skinned = body.character->mesh != nullptr;
    std::vector<Vec3> points;
    bool toesHaveSkin = false;
    for (const auto& [joint, point] : skin)
        if (body.skeleton().isAncestor(leg.end(), joint)) {
            points.push_back(skinned ? point : atHeight(planOf(point), 0));
            toesHaveSkin = toesHaveSkin || joint != leg.end();
        }
    if (points.empty())
        points.push_back(atHeight(planOf(ankle), 0));
    const auto lowestAt = [&](float pitch) {
        return std::ranges::min(points, {},
                                [&](const Vec3& p) { return p.y() * std::cos(pitch) - p.z() * std::sin(pitch); });
    };
    leg.heel = lowestAt(heelRock);
    leg.ball = lowestAt(ballRock);
    leg.tip = lowestAt(pi / 2);
    for (int i = 1; i <= toelinePoints; ++i)
        leg.toeline.push_back(lowestAt(pi / 2 * static_cast<float>(i) / toelinePoints));
    if (!leg.toes.empty() && toesHaveSkin) {
        const Vec3& toe = body.standing().position(leg.toes.front());
        leg.toesBend = toe.z() > ankle.z() &&
                       toe.y() < highestToeJoint * std::max(leg.length, body.standing().position(leg.hip()).y());
        if (leg.toesBend)
            leg.ball = toe;
    }
    leg.sole = atHeight(planOf(leg.heel + leg.ball) / 2, lowestAt(0).y());
}

void measurePosture(WalkingBody& body) {
    const auto count = static_cast<float>(body.legs.size());
    float height = 0;
    float outward = 0;
    float chord = 0;
    float spread = 0;
    for (const WalkingLeg& leg : body.legs) {
        const Vec3 down = leg.sole - body.standing().position(leg.hip());
        height -= down.y() / count;
        outward += planOf(down).norm() / count;
        chord += down.norm() / count;
        spread = std::max(spread, leg.sole.norm());
    }
    body.posture = outward > height ? Posture::Sprawling : body.pairs() == 1 ? Posture::Biped : Posture::Upright;
    body.size = body.posture == Posture::Sprawling ? sprawlingHeight * chord : height;
    body.turnRadius = std::max(spread, tightestTurn * body.size);
}

float bellyLiftOf(const WalkingBody& body, const SkinPoints& skin) {
    float lowest = bellyClearance * body.size;
    for (const auto& [joint, point] : skin) {
        const auto carries = [&, joint = joint](JointIndex top) { return body.skeleton().isAncestor(top, joint); };
        if (point.y() < lowest && std::ranges::any_of(body.carriers, carries) &&
            std::ranges::none_of(body.legs, carries, &WalkingLeg::hip))
            lowest = point.y();
    }
    return bellyClearance * body.size - std::max(lowest, 0.0F);
}

} // namespace

Vec3 WalkingBody::middleOfHips(const WorldPose& pose) const {
    return meanVectorOver(legs, [&](const WalkingLeg& leg) { return pose.position(leg.hip()); });
}

void WalkingBody::move(LocalPoseRef pose, const WorldPose& world, const Transform& motion) const {
    for (const JointIndex joint : carriers) {
        const JointIndex parent = skeleton().parent(joint);
        pose[joint] = (parent == noJoint ? motion : world[parent].inverse() * motion) * world[joint];
        pose[joint].rotation.normalize();
    }
}

SkinPoints skinPointsOf(const Character& character, const WorldPose& pose) {
    SkinPoints skin;
    if (!character.mesh) {
        for (JointIndex joint = 0; joint < character.skeleton.size(); ++joint) {
            skin.emplace_back(joint, pose.position(joint));
            if (const std::optional<Vec3>& end = character.skeleton[joint].endSite)
                skin.emplace_back(joint, pose[joint] * *end);
        }
        return skin;
    }
    const std::vector<Transform> skinning = skinningTransforms(character.skeleton, pose);
    for (const MeshPart& part : character.mesh->parts)
        for (std::size_t i = 0; i < part.weights.size(); ++i)
            skin.emplace_back(part.weights[i].joints[0], skinPoint(part.positions[i], part.weights[i], skinning));
    return skin;
}

std::optional<WalkingBody> walkingBodyOf(const Character& character) {
    std::optional<Rig> limbs = rigOf(character);
    if (!limbs)
        return std::nullopt;
    WalkingBody body{.character = &character, .rig = std::move(*limbs)};
    body.carriers = carriersOf(character.skeleton, body.rig.pelvis);
    const SkinPoints skin = skinPointsOf(character, body.standing());
    for (LimbChain& limb : body.rig.limbs) {
        if (!limb.isLeg)
            continue;
        if (!body.rig.hasPaws && limb.joints.size() < 3)
            return std::nullopt;
        WalkingLeg& leg = body.legs.emplace_back(WalkingLeg{limb});
        leg.reach = reachOf(leg, body.standing());
        findSole(leg, body, skin);
    }
    measurePosture(body);
    if (body.posture == Posture::Sprawling)
        body.bellyLift = bellyLiftOf(body, skin);
    return body.size > 0 ? std::optional(std::move(body)) : std::nullopt;
}

} // namespace understudy
