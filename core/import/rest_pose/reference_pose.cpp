#include "core/import/rest_pose/reference_pose.h"

#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/fingers.h"

namespace understudy {
namespace {

/// Radians about `axis` from `from` to `to`.
float rollBetween(const Vec3& from, const Vec3& to, const Vec3& axis) {
    const Vec3 a = across(from, axis);
    const Vec3 b = across(to, axis);
    return std::atan2(a.cross(b).dot(axis), a.dot(b));
}

/// Some exporters give every End Site one direction, whichever way its bone runs.
std::optional<Vec3> unlessMadeUp(const std::optional<Vec3>& tip, const Vec3& boneBefore) {
    return tip && angleBetween(*tip, boneBefore) < radians(70) ? tip : std::nullopt;
}

class Straightener {
public:
    Straightener(const PoseEvidence& evidence, const NeutralPose& neutral)
        : evidence_(evidence), roles_(evidence.roles), neutral_(neutral), pose_(neutral.pose) {}

    Posing run() {
        for (const LimbRoles& limb : limbRoles) {
            if (roles_.has(limb.upper))
                straightenLimb(limb);
            else if (roles_.has(limb.lower) && roles_.has(limb.end))
                straightenLoneForearm(limb);
            if (roles_.has(limb.end) && limb.isArm) {
                flattenHand(limb);
                straightenFingers(limb.side);
            } else if (roles_.has(limb.end)) {
                flattenFoot(limb);
            }
        }
        return pose_;
    }

private:
    const WorldPose& world() const { return pose_.world(); }
    PoseOrigin origin(const LimbRoles& limb) const { return limb.isArm ? neutral_.arms : neutral_.trunk; }
    static Vec3 outward(const LimbRoles& limb) { return limb.isArm ? Vec3(sideSign(limb.side), 0, 0) : Vec3(0, -1, 0); }

    void aim(JointIndex joint, const std::optional<Vec3>& from, const Vec3& to) {
        if (from)
            pose_.turn(joint, rotationBetween(*from, to));
    }

    /// Where a bone points when no role follows it.
    std::optional<Vec3> lastBone(JointIndex joint) const {
        const std::vector<Vec3> skin = skinOfJoint(evidence_, joint);
        if (skin.empty() || evidence_.skeleton[joint].endSite)
            return tipDirection(evidence_.skeleton, world(), joint);
        return world().rotation(joint) * meanVectorOver(skin);
    }

    /// The shoulder of a block figure is at the edge of its arm. That arm is straight when its skin is, whatever its
    /// bones do.
    std::optional<Vec3> upperBone(const LimbRoles& limb) const {
        const std::optional<Vec3> upper = boneDirection(world(), roles_, limb.upper, limb.lower);
        const std::optional<Vec3> lower = boneDirection(world(), roles_, limb.lower, limb.end);
        if (!upper || !lower || !evidence_.mesh || angleBetween(*upper, *lower) < radians(20))
            return upper;
        const std::vector<Vec3> skin = skinOfJoint(evidence_, roles_[limb.upper], roles_[limb.lower]);
        const Vec3 toMiddle = world().position(roles_[limb.lower]) - world()[roles_[limb.upper]] * meanVectorOver(skin);
        return !skin.empty() && angleBetween(toMiddle, *lower) < radians(5) ? lower : upper;
    }

    /// The file's own pose is kept where the motion nearly agrees with it, as it does not change with the take.
    std::optional<Vec3> hingeLocal(const LimbRoles& limb) const {
        const std::optional<Vec3> upper = upperBone(limb);
        const std::optional<Vec3> lower = boneDirection(world(), roles_, limb.lower, limb.end);
        if (upper && lower && origin(limb) != PoseOrigin::Motion && limb.isArm &&
            angleBetween(*upper, *lower) > radians(25))
            return world().rotation(roles_[limb.upper]).conjugate() * upper->cross(*lower).normalized();
        if (evidence_.mesh || origin(limb) == PoseOrigin::NamedFrame)
            return std::nullopt;
        return hingeAxisLocal(evidence_, limb);
    }

    void straightenLimb(const LimbRoles& limb) {
        const JointIndex upper = roles_[limb.upper];
        const Vec3 along = outward(limb);
        const std::optional<Vec3> hinge = hingeLocal(limb);
        const Role next = roles_.has(limb.lower) ? limb.lower : limb.end;
        const std::optional<Vec3> bone = next == limb.lower ? upperBone(limb)
                                         : roles_.has(next) ? boneDirection(world(), roles_, limb.upper, next)
                                                            : lastBone(upper);
        // The joint of a one-piece limb is seldom at the middle of its skin, so a small angle means nothing.
        if (roles_.has(next) || (bone && angleBetween(*bone, along) > radians(25)))
            aim(upper, bone, along);
        // An elbow bends forward and a knee backward.
        const Vec3 wanted = along.cross(limb.isArm ? Vec3(0, 0, 1) : Vec3(0, 0, -1));
        const bool estimated = origin(limb) == PoseOrigin::Motion;
        Vec3 axis = hinge ? Vec3(world().rotation(upper) * *hinge) : wanted;
        if (estimated && neutral_.axisAligned)
            axis = snappedToAxis(axis, world().rotation(upper), radians(hinge ? 12 : 30));
        if (const float roll = rollBetween(axis, wanted, along);
            estimated || evidence_.mesh || std::abs(roll) > radians(15))
            pose_.turn(upper, rotationAbout(along, roll));
        if (const JointIndex lower = roles_[limb.lower]; lower != noJoint)
            aim(lower, roles_.has(limb.end) ? boneDirection(world(), roles_, limb.lower, limb.end) : lastBone(lower),
                along);
    }

    /// With no elbow to show its roll, it keeps the twist that it has against the hand.
    void straightenLoneForearm(const LimbRoles& arm) {
        const JointIndex forearm = roles_[arm.lower];
        aim(forearm, boneDirection(world(), roles_, arm.lower, arm.end), outward(arm));
        if (const std::optional<Vec3> forward = knuckleLine(world(), roles_, arm.side))
            pose_.turn(forearm, rotationAbout(outward(arm), rollBetween(*forward, Vec3::UnitZ(), outward(arm))));
    }

    /// Along the palm of a hand that has no finger joints.
    std::optional<Vec3> bareHandDirection(JointIndex hand, Side side) const {
        std::vector<Vec3> skin = skinOfJoint(evidence_, hand);
        if (skin.empty())
            return tipDirection(evidence_.skeleton, world(), hand, roles_[fingerRole(side, Finger::Thumb, 0)]);
        float length = 0;
        for (const Vec3& point : skin)
            length = std::max(length, point.norm());
        // The fingers are long and straight enough, whereas the thumb stands aside.
        std::erase_if(skin, [&](const Vec3& point) { return point.norm() < 0.7F * length; });
        return world().rotation(hand) * meanVectorOver(skin);
    }

    /// The widest way across the fingers of a skin that is clearly flat, on the side nearer to +Z.
    std::optional<Vec3> skinWidthDirection(JointIndex hand) const {
        std::vector<Vec3> skin = skinOfJoint(evidence_, hand);
        float length = 0;
        for (Vec3& point : skin) {
            point = world().rotation(hand) * point;
            length = std::max(length, std::abs(point.x()));
        }
        std::erase_if(skin, [&](const Vec3& point) { return std::abs(point.x()) < 0.65F * length; });
        const Vec3 centre = meanVectorOver(skin);
        Vec2 doubled = Vec2::Zero(); // The spread's direction, at twice its angle from Z.
        float spread = 0;
        for (const Vec3& point : skin) {
            const Vec3 v = point - centre;
            doubled += Vec2(v.z() * v.z() - v.y() * v.y(), 2 * v.y() * v.z());
            spread += v.z() * v.z() + v.y() * v.y();
        }
        if (doubled.norm() <= 0.5F * spread)
            return std::nullopt;
        const float angle = std::atan2(doubled.y(), doubled.x()) / 2;
        return Vec3(0, std::sin(angle), std::cos(angle));
    }

    /// A thumb hangs below the palm by an amount that varies, so it counts only against a pose that is far out.
    std::optional<Vec3> thumbSide(const LimbRoles& arm) const {
        const JointIndex thumb = roles_[fingerRole(arm.side, Finger::Thumb, 0)];
        if (thumb == noJoint)
            return std::nullopt;
        const Vec3 base = across(world().position(thumb) - world().position(roles_[arm.end]), outward(arm));
        const Vec3 side =
            directionOr(base, Vec3::Zero()) + tipDirection(evidence_.skeleton, world(), thumb).value_or(Vec3::Zero());
        if (across(side, outward(arm)).norm() < 0.3F)
            return std::nullopt;
        const Vec3 level = rotationAbout(Vec3::UnitX(), radians(-20)) * side;
        const float roll = std::abs(rollBetween(level, Vec3::UnitZ(), Vec3::UnitX()));
        return roll > radians(origin(arm) == PoseOrigin::Motion ? 0 : 50) ? std::optional(level) : std::nullopt;
    }

    void flattenHand(const LimbRoles& arm) {
        const JointIndex hand = roles_[arm.end];
        const Vec3 along = outward(arm);
        const auto snapped = [&](const Vec3& direction, float withinDegrees) {
            return snappedToAxis(direction, world().rotation(hand), radians(neutral_.axisAligned ? withinDegrees : 0));
        };
        std::optional<Vec3> direction = handDirection(world(), roles_, arm.side);
        if (!direction)
            direction = unlessMadeUp(bareHandDirection(hand, arm.side), along);
        aim(hand, direction ? *direction : snapped(along, 40), along);

        std::optional<Vec3> forward = knuckleLine(world(), roles_, arm.side);
        if (!forward)
            forward = skinWidthDirection(hand);
        if (!forward)
            forward = snapped(across(thumbSide(arm).value_or(Vec3::UnitZ()), along).normalized(), 25);
        pose_.turn(hand, rotationAbout(along, rollBetween(*forward, Vec3::UnitZ(), along)));
    }

    void straightenFingers(Side side) {
        for (const Finger finger : allOf<Finger>()) {
            const Vec3 along = restFingerLine(side, finger);
            std::optional<Vec3> boneLocal; // A last joint with no tip has the axes of the one before.
            for (int segment = 0; segment < jointsPerFinger; ++segment) {
                const JointIndex joint = roles_[fingerRole(side, finger, segment)];
                if (joint == noJoint)
                    continue;
                const JointIndex next =
                    segment + 1 < jointsPerFinger ? roles_[fingerRole(side, finger, segment + 1)] : noJoint;
                std::optional<Vec3> direction =
                    next != noJoint ? Vec3(world().position(next) - world().position(joint)) : lastBone(joint);
                if (next == noJoint && boneLocal)
                    direction = unlessMadeUp(direction, along).value_or(world().rotation(joint) * *boneLocal);
                if (direction)
                    boneLocal = world().rotation(joint).conjugate() * *direction;
                aim(joint, direction, along);
            }
        }
    }

    void flattenFoot(const LimbRoles& leg) {
        const JointIndex foot = roles_[leg.end];
        const WorldPose& standing = neutral_.pose.world();
        const bool estimated = origin(leg) == PoseOrigin::Motion;
        // Feet stay flat under legs that are set apart, but a zero pose with splayed legs tips them too.
        const Vec3 legLine = boneDirection(standing, roles_, leg.upper, leg.end).value_or(Vec3::Zero());
        if (evidence_.mesh || std::abs(legLine.x()) < 0.25F)
            pose_.setRotation(foot, standing.rotation(foot));
        const std::optional<Vec3> upLocal = plantedUpLocal(evidence_, leg.side, estimated ? 1 : 3);
        if (upLocal && !evidence_.mesh && origin(leg) != PoseOrigin::NamedFrame) {
            const Vec3 up = world().rotation(foot) * *upLocal;
            const float tilt = degrees(angleBetween(up, Vec3::UnitY()));
            if (estimated || (tilt > 6 && tilt < 40))
                aim(foot, up, Vec3::UnitY());
        }
        Vec3 forward = footDirection(evidence_.skeleton, world(), roles_, leg.side).value_or(Vec3::Zero());
        if (across(forward, Vec3::UnitY()).norm() < 0.3F)
            forward = snappedToAxis(Vec3::UnitZ(), world().rotation(foot), radians(neutral_.axisAligned ? 35 : 0));
        if (const float yaw = rollBetween(forward, Vec3::UnitZ(), Vec3::UnitY());
            std::abs(yaw) < radians(70) || estimated)
            pose_.turn(foot, rotationAbout(Vec3::UnitY(), yaw));
    }

    const PoseEvidence& evidence_;
    const RoleMap& roles_;
    const NeutralPose& neutral_;
    Posing pose_;
};

std::optional<float> lowestSkin(const PoseEvidence& evidence, const WorldPose& pose) {
    std::optional<float> lowest;
    for (const Side side : allOf<Side>()) {
        const LimbRoles& leg = limbRoles[legOf(side)];
        for (const Role role : {leg.end, leg.lower, leg.upper}) {
            const JointIndex joint = evidence.roles[role];
            const std::vector<Vec3> skin = joint == noJoint ? std::vector<Vec3>() : skinOfJoint(evidence, joint);
            for (const Vec3& point : skin)
                lowest = std::min(lowest.value_or(1e30F), (pose[joint] * point).y());
            if (!skin.empty())
                break;
        }
    }
    return lowest;
}

/// Where an adult's sole would be under the joints of the legs.
float likelySole(const PoseEvidence& evidence, const WorldPose& pose) {
    const Skeleton& skeleton = evidence.skeleton;
    const RoleMap& roles = evidence.roles;
    const float leg = legLength(pose, roles);
    float sole = leg > 0 ? middleOfSides(pose, roles, Role::LeftFoot).y() - 0.08F * leg : 1e30F;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (skeleton.isAncestor(roles[leg > 0 ? Role::LeftFoot : Role::LeftUpperLeg], joint)) {
            sole = std::min(sole, pose.position(joint).y() - 0.015F * leg);
            // End Sites of toes are often made up, so only that of a bare leg or foot counts.
            if (!roles.has(Role::LeftToes))
                sole = std::min(sole, (pose[joint] * skeleton[joint].endSite.value_or(Vec3::Zero())).y());
        }
    return sole;
}

float lowestJoint(const PoseEvidence& evidence, const WorldPose& pose) {
    float low = 1e30F;
    for (const RoleBinding& role : evidence.roles.bindings)
        if (role.joint != noJoint)
            low = std::min(low, pose.position(role.joint).y());
    return low;
}

/// The height under which the body's lowest joint is for this share of the take.
float levelOfBody(const PoseEvidence& evidence, float share) {
    return quantile(evidence.samples, share, [&](const PoseSample& one) { return lowestJoint(evidence, one.world); });
}

/// For a take in which nobody stands: just under the lowest that the body usually gets.
float floorUnderBody(const PoseEvidence& evidence, float leg) {
    const float floor = levelOfBody(evidence, 0.2F) - 0.03F * leg;
    return leg == 0 || (floor > -0.1F * leg && floor < 0.5F * leg) ? 0 : floor;
}

/// A body that is clear of y = 0 may hang, swim or leap. It is on a higher floor only if its legs keep to that floor
/// for a good part of the take, and it does not hold on to something overhead meanwhile.
bool restsOn(const PoseEvidence& evidence, float floor, float leg, bool onFeet) {
    const RoleMap& roles = evidence.roles;
    Eigen::AlignedBox3f path;
    for (const PoseSample& sample : evidence.samples)
        path.extend(across(sample.world.position(roles[Role::Hips]), Vec3::UnitY()));
    // In a scene, one who stays in one place above the floor was put there.
    if (evidence.isScene && path.sizes().norm() < leg)
        return false;
    const bool inPlace = onFeet && path.sizes().norm() < 0.2F * leg; // Then no foot need be still.
    const auto rests = [&](const PoseSample& sample) {
        const auto height = [&](Role role) { return sample.world.position(roles[role]).y(); };
        const auto speed = [&](Role role) {
            return speedOfJoint(evidence.skeleton, evidence.clip, sample, roles[role]);
        };
        const float slow = std::max(stillFootSpeed * leg, speed(Role::Hips) / 2);
        bool bears = false;
        for (const LimbRoles& limb : limbRoles) {
            if (limb.isArm && roles.has(limb.end) && height(limb.end) > height(limb.upper) + 0.35F * leg &&
                speed(limb.end) < slow)
                return false;
            for (const Role role : {limb.upper, limb.lower, limb.end})
                bears = bears || (!limb.isArm && roles.has(role) && height(role) < floor + 0.2F * leg &&
                                  (inPlace || speed(role) < slow));
        }
        return bears;
    };
    return std::ranges::count_if(evidence.samples, rests) * (onFeet ? 5 : 2) > std::ssize(evidence.samples);
}

} // namespace

Posing straightenLimbs(const PoseEvidence& evidence, const NeutralPose& neutral) {
    return Straightener(evidence, neutral).run();
}

Grounding findGround(const PoseEvidence& evidence, const Posing& pose) {
    const float leg = legLength(pose.world(), evidence.roles);
    const std::optional<float> skin = lowestSkin(evidence, pose.world());
    Grounding ground{skin ? *skin : likelySole(evidence, pose.world())};
    if (evidence.samples.empty())
        return ground;
    std::optional<float> standing = leg > 0 ? standingHeight(evidence, Role::LeftFoot) : std::nullopt;
    // A T-pose in the first frame may be at any height, and an upright shin is no support if the body is far below it.
    const auto standsLater = [](const std::vector<int>& samples) { return !samples.empty() && samples.back() > 0; };
    const bool standsAtFirstOnly = evidence.samples.size() > 2 && std::ranges::none_of(evidence.planted, standsLater);
    if (standing && (standsAtFirstOnly || *standing > levelOfBody(evidence, 0.5F) + 0.3F * leg))
        standing.reset();
    ground.floor =
        standing ? *standing - (middleOfSides(pose.world(), evidence.roles, Role::LeftFoot).y() - ground.soleHeight)
                 : floorUnderBody(evidence, leg);
    // One who comes down to zero at any time shows that the floor is there.
    const auto touchesZero = [&](const PoseSample& sample) {
        return sample.frame > 0 &&
               std::abs(lowestJoint(evidence, sample.world)) < std::min(0.1F * leg, ground.floor / 2);
    };
    if ((ground.floor > 0.08F * leg && std::ranges::any_of(evidence.samples, touchesZero)) ||
        (ground.floor > (evidence.isScene ? 0.06F : 0.15F) * leg &&
         !restsOn(evidence, ground.floor, leg, standing.has_value()))) {
        ground.floor = 0;
        return ground;
    }
    if (!standing)
        return ground;
    // Most takes are made on y = 0. Where that is about right, it measures the sole better than proportions do.
    if (skin && std::abs(ground.floor) < 0.15F * leg)
        ground.floor = 0;
    else if (!skin && ground.floor > -0.025F * leg && ground.floor < 0.04F * leg)
        ground = {ground.soleHeight - ground.floor, 0};
    return ground;
}

void standAtOrigin(const PoseEvidence& evidence, float soleHeight, Posing& pose) {
    const Vec3 hips = pose.world().position(evidence.roles[Role::Hips]);
    pose.shift(bodyRoot(evidence.skeleton, evidence.roles), -Vec3(hips.x(), soleHeight, hips.z()));
}

} // namespace understudy
