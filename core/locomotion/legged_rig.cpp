#include "core/locomotion/legged_rig.h"

#include "core/locomotion/track.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"

namespace understudy {
namespace {

constexpr float clearBend = radians(8);  ///< A joint that is bent this much at rest shows which way it bends.
constexpr float straightestLeg = 0.995F; ///< Of its length: a knee is then still bent by 11 degrees.
constexpr float usableSlack = 0.8F;      ///< Of what a leg that stands bent would gain by straightening.
constexpr float highestToeJoint = 0.09F; ///< Leg lengths. A foot cannot roll over a higher one.
constexpr float heelRock = radians(-20); ///< The pitches at which the lowest flesh is the heel,
constexpr float ballRock = radians(45);  ///< and the ball.
constexpr float sprawlingHeight = 0.75F; ///< Of the way from hip to sole: as high as an upright leg of like stride.
constexpr float tightestTurn = 0.5F;     ///< Hip heights, for a body whose legs are close together.
constexpr float bellyClearance = 0.15F;  ///< Of a sprawling body's size.
constexpr int toelinePoints = 9;

using Flesh = std::vector<std::pair<JointIndex, Vec3>>;

std::optional<LeggedBody> humanoidLegs(const Character& character) {
    const RoleMap& roles = character.roles;
    if (!hasBothSides(roles, Role::LeftLowerLeg) || !hasBothSides(roles, Role::LeftFoot))
        return std::nullopt;
    LeggedBody body{.root = bodyRoot(character.skeleton, roles)};
    for (const Side side : allOf<Side>()) {
        const LimbRoles& limb = limbRoles[legOf(side)];
        Leg leg{.side = side, .joints = {roles[limb.upper], roles[limb.lower], roles[limb.end]}};
        if (roles.has(limb.tip))
            leg.toes = {roles[limb.tip]};
        leg.length = character.referencePosition(limb.upper).y();
        body.legs.push_back(leg);
    }
    return body;
}

std::vector<JointIndex> carriersOf(const Skeleton& skeleton, JointIndex root) {
    const auto isAbove = [&](JointIndex joint) { return joint != root && skeleton.isAncestor(joint, root); };
    std::vector<JointIndex> carriers;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (!isAbove(joint) && (skeleton.parent(joint) == noJoint || isAbove(skeleton.parent(joint))))
            carriers.push_back(joint);
    return carriers;
}

/// Bends alternate down a leg. A straight one starts with a knee, or with an elbow in a foreleg that also has a wrist.
void findHinges(WalkingLeg& leg, const WorldPose& standing, bool isForeleg) {
    float sign = isForeleg && leg.joints.size() > 3 ? -1 : 1;
    float length = 0;
    for (std::size_t i = 1; i < leg.joints.size(); ++i, sign = -sign) {
        const Vec3 upper = standing.position(leg.joints[i]) - standing.position(leg.joints[i - 1]);
        length += upper.norm();
        if (i + 1 == leg.joints.size())
            break;
        const Vec3 lower = standing.position(leg.joints[i + 1]) - standing.position(leg.joints[i]);
        const Vec3 usual = Vec3::UnitX() * sign;
        const Vec3 hinge = angleBetween(upper, lower) > clearBend ? directionOr(upper.cross(lower), usual) : usual;
        leg.hingesLocal.emplace_back(standing.rotation(leg.joints[i - 1]).conjugate() * hinge);
    }
    const float chord = (standing.position(leg.paw()) - standing.position(leg.hip())).norm();
    leg.reach =
        leg.joints.size() == 2 ? length : std::min(straightestLeg * length, std::lerp(chord, length, usableSlack));
}

void findSole(WalkingLeg& leg, const LeggedRig& rig, const Flesh& flesh) {
    const Vec3& ankle = rig.standingWorld.position(leg.paw());
    const bool skinned = rig.character->mesh != nullptr;
    std::vector<Vec3> points;
    bool toesHaveFlesh = false;
    for (const auto& [joint, point] : flesh)
        if (rig.skeleton().isAncestor(leg.paw(), joint)) {
            points.push_back(skinned ? point : atHeight(planOf(point), 0));
            toesHaveFlesh = toesHaveFlesh || joint != leg.paw();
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
    if (!leg.toes.empty() && toesHaveFlesh) {
        const Vec3& toe = rig.standingWorld.position(leg.toes.front());
        leg.toesBend = toe.z() > ankle.z() && toe.y() < highestToeJoint * leg.length;
        if (leg.toesBend)
            leg.ball = toe;
    }
    leg.sole = atHeight(planOf(leg.heel + leg.ball) / 2, lowestAt(0).y());
}

void measurePosture(LeggedRig& rig) {
    const auto count = static_cast<float>(rig.legs.size());
    float height = 0;
    float outward = 0;
    float chord = 0;
    float spread = 0;
    for (const WalkingLeg& leg : rig.legs) {
        const Vec3 down = leg.sole - rig.standingWorld.position(leg.hip());
        height -= down.y() / count;
        outward += planOf(down).norm() / count;
        chord += down.norm() / count;
        spread = std::max(spread, leg.sole.norm());
    }
    rig.posture = outward > height ? Posture::Sprawling : rig.pairs() == 1 ? Posture::Biped : Posture::Upright;
    rig.size = rig.posture == Posture::Sprawling ? sprawlingHeight * chord : height;
    rig.turnRadius = std::max(spread, tightestTurn * rig.size);
}

float bellyLiftOf(const LeggedRig& rig, const Flesh& flesh) {
    float lowest = bellyClearance * rig.size;
    for (const auto& [joint, point] : flesh) {
        const auto carries = [&, joint = joint](JointIndex top) { return rig.skeleton().isAncestor(top, joint); };
        const auto isOf = [&](const WalkingLeg& leg) { return std::ranges::any_of(leg.joints, carries); };
        if (point.y() < lowest && std::ranges::any_of(rig.carriers, carries) && std::ranges::none_of(rig.legs, isOf))
            lowest = point.y();
    }
    return bellyClearance * rig.size - std::max(lowest, 0.0F);
}

} // namespace

Vec3 LeggedRig::middleOfHips(const WorldPose& pose) const {
    Vec3 sum = Vec3::Zero();
    for (const WalkingLeg& leg : legs)
        sum += pose.position(leg.hip());
    return sum / static_cast<float>(legs.size());
}

void LeggedRig::move(LocalPoseRef pose, const WorldPose& world, const Transform& motion) const {
    for (const JointIndex joint : carriers) {
        const JointIndex parent = skeleton().parent(joint);
        pose[joint] = (parent == noJoint ? motion : world[parent].inverse() * motion) * world[joint];
        pose[joint].rotation.normalize();
    }
}

Flesh fleshOf(const Character& character, const WorldPose& pose) {
    Flesh flesh;
    if (!character.mesh) {
        for (JointIndex joint = 0; joint < character.skeleton.size(); ++joint) {
            flesh.emplace_back(joint, pose.position(joint));
            if (const std::optional<Vec3>& end = character.skeleton[joint].endSite)
                flesh.emplace_back(joint, pose[joint] * *end);
        }
        return flesh;
    }
    const std::vector<Transform> skinning = skinningTransforms(character.skeleton, pose);
    for (const MeshPart& part : character.mesh->parts)
        for (std::size_t i = 0; i < part.weights.size(); ++i)
            flesh.emplace_back(part.weights[i].joints[0], skinPoint(part.positions[i], part.weights[i], skinning));
    return flesh;
}

std::optional<LeggedRig> leggedRigOf(const Character& character) {
    const bool humanoid = isHumanoid(character.roles);
    const std::optional<LeggedBody> body = humanoid ? humanoidLegs(character) : leggedBodyOf(character);
    const WorldPose& reference = character.reference.world;
    if (!body)
        return std::nullopt;
    LeggedRig rig{.character = &character,
                  .standing = character.reference.local,
                  .spine = body->spine,
                  .neck = body->neck,
                  .tail = body->tail,
                  .carriers = carriersOf(character.skeleton, body->root),
                  .humanoid = humanoid};
    for (const Leg& leg : body->legs)
        rig.legs.push_back({leg});
    Transform place = Stance{planOf(rig.middleOfHips(reference)), headingAlong(planOf(body->forward))}.transform();
    place.translation.y() = body->floor;
    rig.move(rig.standing, reference, place.inverse());
    rig.standingWorld = toWorld(character.skeleton, rig.standing);

    const Flesh flesh = fleshOf(character, rig.standingWorld);
    for (std::size_t i = 0; i < rig.legs.size(); ++i) {
        findHinges(rig.legs[i], rig.standingWorld, i < 2 && rig.pairs() > 1);
        findSole(rig.legs[i], rig, flesh);
    }
    measurePosture(rig);
    if (rig.posture == Posture::Sprawling)
        rig.bellyLift = bellyLiftOf(rig, flesh);
    return rig.size > 0 ? std::optional(std::move(rig)) : std::nullopt;
}

} // namespace understudy
