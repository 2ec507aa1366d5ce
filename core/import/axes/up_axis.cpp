#include "core/import/axes/up_axis.h"

#include "core/base/user_settings.h"
#include "core/import/axes/file_space.h"
#include "core/import/rest_pose/creature.h"
#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/stand_ins.h"

#include <fmt/format.h>

// A performer who lies along an axis has the same pose as one who stands along it, so a pose is no evidence. What does
// show gravity is a gait, a body that sways over still feet, and soles on a floor at zero. Lengths are in leg lengths.
namespace understudy {
namespace {

/// Who says which axis is up, before the motion is looked at.
enum class Authority : std::uint8_t { Custom, ZeroPose, Format };

struct Claim {
    UpAxis up = UpAxis::Y;
    Authority by = Authority::Custom;
};

/// One sample of a person's motion.
struct BodySample {
    Vec3 hips;
    Vec3 shoulders;
    EnumArray<Side, Vec3> ankles;
    std::vector<Vec3> joints;
    std::vector<Vec3> feet;  ///< The direction of each that has one.
    std::vector<Vec3> hands; ///< From the shoulders.
    float speed = 0;         ///< Of the hips.
    bool onOneFoot = false;  ///< The hips travel over a foot that stays behind.
};

struct BodyMotion {
    BodySample rest;
    std::vector<BodySample> samples;
};

/// What the motion looks like if one axis is up. Each number is a share of the take.
struct AxisEvidence {
    float plausible = 0;    ///< The head is uppermost, or the body rests on a floor at zero or under its zero pose.
    float grounded = 0;     ///< It rests on a floor at zero, in any posture.
    float aloft = 0;        ///< It is on that floor or above it.
    float sunk = 0;         ///< It is far under it.
    float stands = 0;       ///< It is upright, on a flat foot, with the hands not overhead.
    float standsOnZero = 0; ///< It stands or sits, with a flat foot on a floor at zero.
    bool walks = false;
    bool sways = false;
};

Vec3 directionOfAxis(UpAxis axis) {
    return FileSpace{1, axis}.toCore().conjugate() * Vec3::UnitY();
}

UpAxis nearestAxis(const Vec3& direction) {
    return std::ranges::max(allOf<UpAxis>(), {}, [&](UpAxis axis) { return directionOfAxis(axis).dot(direction); });
}

BodySample sampleBody(const Asset& asset, const RoleMap& roles, const PoseSample& sample, float leg) {
    const WorldPose& pose = sample.world;
    const auto speedOf = [&](JointIndex joint) {
        return speedOfJoint(asset.skeleton, asset.clip, sample, joint) / leg;
    };
    BodySample body{middleOfSides(pose, roles, Role::LeftUpperLeg) / leg,
                    middleOfSides(pose, roles, Role::LeftUpperArm) / leg};
    for (const Role role : allOf<Role>())
        if (roles.has(role))
            body.joints.emplace_back(pose.position(roles[role]) / leg);
    body.speed = speedOf(roles[Role::Hips]);
    for (const Side side : allOf<Side>()) {
        const JointIndex ankle = roles[onSide(Role::LeftFoot, side)];
        body.ankles[side] = ankle == noJoint ? body.hips : Vec3(pose.position(ankle) / leg);
        body.onOneFoot =
            body.onOneFoot || (ankle != noJoint && body.speed > stillFootSpeed && speedOf(ankle) < body.speed / 2);
        if (const std::optional<Vec3> foot = footDirection(asset.skeleton, pose, roles, side))
            body.feet.push_back(*foot);
        if (const JointIndex hand = roles[onSide(Role::LeftHand, side)]; hand != noJoint)
            body.hands.emplace_back(pose.position(hand) / leg - body.shoulders);
    }
    return body;
}

BodyMotion sampleMotion(const Asset& asset, const RoleMap& roles) {
    std::vector<PoseSample> poses = samplePoses(asset.skeleton, asset.clip);
    if (poses.size() > 2)
        poses.erase(poses.begin()); // Often a T-pose, in axes of its own.
    // A cartoon's legs are too short to measure its thickness by.
    const float leg = std::max(
        {medianBodySize(asset.skeleton, roles, poses), 1.4F * trunkLine(poses.front().world, roles).norm(), 1e-9F});
    BodyMotion motion{sampleBody(asset, roles, {0, toWorld(asset.skeleton, restPose(asset.skeleton))}, leg)};
    for (const PoseSample& pose : poses)
        motion.samples.push_back(sampleBody(asset, roles, pose, leg));
    return motion;
}

/// How far a point of the body ranges, along `up` and across it.
struct Wander {
    float along = 0;
    float across = 0;
};

template <class Point>
Wander wanderOf(const std::vector<const BodySample*>& bodies, const Vec3& up, Point point) {
    Eigen::AlignedBox3f box(point(*bodies.front()));
    for (const BodySample* body : bodies)
        box.extend(point(*body));
    return {std::abs(box.sizes().dot(up)), across(box.sizes(), up).norm()};
}

/// Sets `walks` and `sways` from the samples in which the body stands.
void judgeMovement(const std::vector<const BodySample*>& standing, const Vec3& up, AxisEvidence& found) {
    if (standing.size() < 3)
        return;
    const Wander hips = wanderOf(standing, up, [](const BodySample& body) { return body.hips; });
    const float stillerFoot =
        std::min(wanderOf(standing, up, [](const BodySample& body) { return body.ankles[Side::Left]; }).across,
                 wanderOf(standing, up, [](const BodySample& body) { return body.ankles[Side::Right]; }).across);
    const auto steps = std::ranges::count_if(standing, &BodySample::onOneFoot);
    found.walks = steps >= 3 && 8 * steps > std::ssize(standing) && stillerFoot > 0.5F && hips.along < hips.across / 2;
    // A standing body's hips sway, while those of a lying body are held still by the floor.
    const auto onBothFeet = std::ranges::count_if(standing, [&](const BodySample* body) {
        return std::abs((body->ankles[Side::Left] - body->ankles[Side::Right]).dot(up)) < 0.08F;
    });
    found.sways =
        found.stands > 0.8F && 2 * onBothFeet > std::ssize(standing) && hips.across > std::max(0.06F, 2 * stillerFoot);
}

AxisEvidence evidenceFor(UpAxis axis, const BodyMotion& motion) {
    const std::vector<BodySample>& bodies = motion.samples;
    const Vec3 up = directionOfAxis(axis);
    const auto tilt = [&](const Vec3& line) { return degrees(angleBetween(line, up)); };
    const auto height = [&](const Vec3& point) { return point.dot(up); };
    const auto lowest = [&](const BodySample& body) { return height(std::ranges::min(body.joints, {}, height)); };
    const auto isOn = [](float low, float floor) { return low > floor - 0.15F && low < floor + 0.25F; };
    // Where a zero pose stands with its hips at the origin, the floor may be under its feet.
    const float restFloor = tilt(motion.rest.shoulders - motion.rest.hips) < 30 ? lowest(motion.rest) : 0;

    AxisEvidence found;
    std::vector<const BodySample*> standing;
    const auto count = [&](float& share, bool holds) { share += holds ? 1 / static_cast<float>(bodies.size()) : 0; };
    for (const BodySample& body : bodies) {
        const float low = lowest(body);
        const float trunk = tilt(body.shoulders - body.hips);
        const float whole = tilt(body.shoulders - (body.ankles[Side::Left] + body.ankles[Side::Right]) / 2);
        // The toes of a foot that bears no weight point away from the head.
        const bool flatFoot =
            body.feet.empty() || std::ranges::any_of(body.feet, [&](const Vec3& foot) { return tilt(foot) < 135; });
        const bool handsOverhead = !body.hands.empty() && std::ranges::all_of(body.hands, [&](const Vec3& hand) {
            return height(hand) > 0.35F;
        });
        const bool grounded = isOn(low, 0) && height(body.hips) > 0.06F && whole < 150 && (trunk < 50 || low > -0.05F);
        const bool stands = whole < 30 && trunk < 50 && flatFoot && !handsOverhead;
        const float ankle = std::min(height(body.ankles[Side::Left]), height(body.ankles[Side::Right]));
        const bool lies = body.speed < 2 * stillFootSpeed && (grounded || (restFloor < -0.5F && isOn(low, restFloor)));
        count(found.plausible, trunk < 50 || whole < 40 || lies);
        count(found.grounded, grounded);
        count(found.aloft, low > -0.3F && height(body.hips) > 0.06F);
        count(found.sunk, low < -0.3F);
        count(found.stands, stands);
        count(found.standsOnZero, (whole < 30 || trunk < 30) && flatFoot && grounded && isOn(ankle, 0));
        if (stands)
            standing.push_back(&body);
    }
    judgeMovement(standing, up, found);
    return found;
}

/// True when the motion leaves no doubt that `rival` is up, whatever is claimed.
bool overrules(UpAxis rival, const Claim& claim, const EnumArray<UpAxis, AxisEvidence>& evidence) {
    const AxisEvidence& its = evidence[rival];
    const AxisEvidence& claimed = evidence[claim.up];
    if (its.walks && !claimed.walks && its.stands > claimed.stands)
        return true;
    const bool opposite = directionOfAxis(rival).dot(directionOfAxis(claim.up)) < -0.5F;
    if (opposite && claim.by != Authority::Custom) // One may hang by the feet, but not under the floor.
        return claimed.sunk > 0.7F && std::max(its.stands, its.standsOnZero) > 0.5F;
    if (its.sways && claim.by != Authority::Format && (its.standsOnZero > 0.5F || claimed.plausible < 0.5F))
        return true;
    // Otherwise the rival has to explain much more of the take than the claim does.
    float explained = its.standsOnZero > 0.15F ? its.grounded : 0;
    if (claim.by == Authority::Custom || (claim.by == Authority::ZeroPose && rival == UpAxis::Y))
        explained = std::max(explained, its.stands);
    if (claim.by == Authority::Custom && rival == UpAxis::Z)
        explained = std::max(explained, its.grounded);
    return explained > std::max(claimed.plausible, claim.by == Authority::Format ? claimed.aloft : 0) + 0.4F;
}

/// A zero pose speaks for Y or Z, if it is a body's. That of a body model, which comes with its roles, is always Y.
Claim claimOfZeroPose(const Asset& asset, const RoleMap& roles) {
    const WorldPose rest = toWorld(asset.skeleton, restPose(asset.skeleton));
    const Vec3 line = bodyLine(rest, roles);
    const UpAxis axis = nearestAxis(line);
    if (asset.clip.empty())
        return {line.isZero(0) ? UpAxis::Y : axis, Authority::ZeroPose};
    // Where every bone lies along one axis, the shoulders are together or the legs go up.
    const auto width = [&](const WorldPose& pose) {
        return (pose.position(roles[Role::LeftUpperArm]) - pose.position(roles[Role::RightUpperArm])).norm();
    };
    const bool isBody = width(rest) > 0.7F * width(toWorld(asset.skeleton, asset.clip.frame(0))) &&
                        line.norm() > 0.8F * (trunkLine(rest, roles).norm() + legLength(rest, roles));
    const bool speaks = isBody && !asset.roles && (axis == UpAxis::Y || axis == UpAxis::Z);
    return speaks ? Claim{axis, Authority::ZeroPose} : Claim();
}

UpAxis upAxisOfPerson(const Asset& asset, const RoleMap& roles, std::optional<UpAxis> stated) {
    const Claim claim = stated ? Claim{*stated, Authority::Format} : claimOfZeroPose(asset, roles);
    if (asset.clip.empty())
        return claim.up;
    const BodyMotion motion = sampleMotion(asset, roles);
    EnumArray<UpAxis, AxisEvidence> evidence;
    for (const UpAxis axis : allOf<UpAxis>())
        evidence[axis] = evidenceFor(axis, motion);
    auto rivals = allOf<UpAxis>();
    std::ranges::stable_sort(rivals, std::greater(), [&](UpAxis axis) {
        return (evidence[axis].walks ? 2.0F : 0.0F) + evidence[axis].stands + evidence[axis].grounded;
    });
    for (const UpAxis rival : rivals)
        if (rival != claim.up && overrules(rival, claim, evidence))
            return rival;
    return claim.up;
}

UpAxis upAxisOfBody(const Asset& asset, const RoleMap& roles, std::optional<UpAxis> stated) {
    if (needsStandIns(asset.skeleton, roles)) {
        const StandIns body({asset.file, asset.skeleton, roles}, usualTrunkPose(asset.skeleton, roles, asset.clip));
        return upAxisOfPerson({asset.file, body.character().skeleton, body.fromOwn(asset.clip)}, body.character().roles,
                              stated);
    }
    if (isHumanoid(roles))
        return upAxisOfPerson(asset, roles, stated);
    return stated ? *stated : hasLimbs(roles) ? UpAxis::Y : upAxisByLegs(asset);
}

} // namespace

UpAxis findUpAxis(const Asset& asset, const RoleMap& roles, Purpose purpose, Diagnostics& diagnostics) {
    const std::optional<UpAxis> stated = asset.inCoreSpace ? UpAxis::Y : asset.statedUp;
    if (stated && (purpose == Purpose::Keep || asset.clip.empty()))
        return *stated;
    const UpAxis up = upAxisOfBody(asset, roles, stated);
    if (!stated)
        diagnostics.note({asset.file}, fmt::format("up axis: {}, from the zero pose{}", upAxisLabel(up),
                                                   asset.clip.empty() ? "" : " and the motion"));
    else if (up != *stated)
        diagnostics.warn({asset.file},
                         fmt::format("the file has {} up, but the body stands along {}, which is used",
                                     upAxisLabel(*stated), upAxisLabel(up)),
                         {{"keep the file's", UserSetting::UpAxis, std::string(upAxisName(*stated))}});
    return up;
}

} // namespace understudy
