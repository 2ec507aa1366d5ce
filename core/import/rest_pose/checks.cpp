#include "core/import/rest_pose/checks.h"

#include "core/math/rotation.h"
#include "core/rig/body_measures.h"
#include "core/rig/posing.h"

namespace understudy {
namespace {

struct RuleLimits {
    std::string_view title;
    float tolerance = 0;
    CheckUnit unit = CheckUnit::Degrees;
};

constexpr EnumArray<PoseRule, RuleLimits> ruleLimits{{{{"Upright along +Y", 10},
                                                       {"Facing +Z", 5},
                                                       {"Arms along X", 10},
                                                       {"Arms level", 10},
                                                       {"Arms straight", 12},
                                                       {"Palms down", 20},
                                                       {"Legs straight", 12},
                                                       {"Feet forward", 20},
                                                       {"Feet on the floor", 3, CheckUnit::Centimetres},
                                                       {"Left and right symmetric", 8}}}};

/// One measurement for a rule, and the turn of `joint` that makes it right.
struct Deviation {
    JointIndex joint = noJoint;
    float error = 0;
    Quat mend = Quat::Identity();
};

class PoseJudge {
public:
    PoseJudge(const Character& character, const WorldPose& pose, std::optional<float> floor)
        : character_(character), roles_(character.roles), pose_(pose), floor_(floor) {}

    /// Parents before children, so that mending them in order works.
    std::vector<Deviation> measure(PoseRule rule) {
        found_.clear();
        if (rule == PoseRule::Upright || rule == PoseRule::FacingForward)
            measureTrunk(rule);
        for (const LimbRoles& limb : limbRoles) {
            if (limb.isArm)
                measureArm(rule, limb);
            else
                measureLeg(rule, limb);
            if (rule == PoseRule::Symmetric && limb.side == Side::Right) {
                measureSymmetry(limb.upper, limb.lower);
                measureSymmetry(limb.lower, limb.end);
            }
        }
        return found_;
    }

private:
    void add(JointIndex joint, const Quat& mend) {
        found_.push_back({joint, degrees(angleBetween(mend, Quat::Identity())), mend});
    }

    void addBone(Role from, Role to, const Vec3& wanted) {
        if (const std::optional<Vec3> bone = boneDirection(pose_, roles_, from, to))
            add(roles_[from], rotationBetween(*bone, wanted));
    }

    /// A direction of the T-pose, as a joint carries it into the pose.
    Vec3 carried(Role role, const Vec3& direction) const {
        return character_.carrier(roles_[role], pose_).rotation * direction;
    }

    void measureTrunk(PoseRule rule) {
        if (isHumanoid(roles_))
            add(bodyRoot(character_.skeleton, roles_), rule == PoseRule::Upright
                                                           ? rotationBetween(bodyLine(pose_, roles_), Vec3::UnitY())
                                                           : headingOf(pose_, roles_).conjugate());
    }

    void measureArm(PoseRule rule, const LimbRoles& arm) {
        const std::optional<Vec3> upper = boneDirection(pose_, roles_, arm.upper, arm.lower);
        if (!upper)
            return;
        const Vec3 outward(sideSign(arm.side), 0, 0);
        const Vec3 level = across(*upper, Vec3::UnitY());
        if (rule == PoseRule::ArmsAlongX)
            addBone(arm.upper, arm.lower, outward * level.norm() + Vec3::UnitY() * upper->y());
        if (rule == PoseRule::ArmsLevel)
            addBone(arm.upper, arm.lower, level.norm() > 1e-3F ? level : outward);
        if (rule == PoseRule::ArmsStraight)
            addBone(arm.lower, arm.end, *upper);
        if (rule == PoseRule::PalmsDown && roles_.has(arm.end)) {
            const std::optional<Vec3> along = handDirection(pose_, roles_, arm.side);
            const std::optional<Vec3> forward = knuckleLine(pose_, roles_, arm.side);
            const Vec3 palm =
                along && forward ? Vec3(along->cross(*forward) * sideSign(arm.side)) : carried(arm.end, -Vec3::UnitY());
            add(roles_[arm.end], rotationBetween(palm, -Vec3::UnitY()));
        }
    }

    float soleHeight(Role foot) const {
        return pose_.position(roles_[foot]).y() - character_.referencePosition(foot).y();
    }

    void measureLeg(PoseRule rule, const LimbRoles& leg) {
        if (rule == PoseRule::LegsStraight) {
            addBone(leg.upper, leg.lower, -Vec3::UnitY());
            addBone(leg.lower, leg.end, -Vec3::UnitY());
        }
        if (rule == PoseRule::FeetForward && roles_.has(leg.end)) {
            const Vec3 toes = boneDirection(pose_, roles_, leg.end, leg.tip).value_or(carried(leg.end, Vec3::UnitZ()));
            add(roles_[leg.end], rotationAbout(Vec3::UnitY(), -std::atan2(toes.x(), toes.z())));
        }
        if (rule == PoseRule::FeetOnFloor && hasBothSides(roles_, Role::LeftFoot))
            found_.push_back({roles_[leg.end],
                              100 * std::abs(soleHeight(leg.end) - floor_.value_or(soleHeight(mirrored(leg.end))))});
    }

    void measureSymmetry(Role from, Role to) {
        const std::optional<Vec3> left = boneDirection(pose_, roles_, mirrored(from), mirrored(to));
        if (left && hasBothSides(roles_, Role::LeftUpperLeg)) {
            Vec3 normal = rightToLeft(pose_, roles_, Role::LeftUpperLeg);
            if (isHumanoid(roles_)) // An artist may have set one hip higher than the other.
                normal = directionOr(across(normal, directionOr(bodyLine(pose_, roles_), Vec3::Zero())), normal);
            addBone(from, to, *left - 2 * left->dot(normal) * normal);
        }
    }

    const Character& character_;
    const RoleMap& roles_;
    const WorldPose& pose_;
    std::optional<float> floor_;
    std::vector<Deviation> found_;
};

} // namespace

std::vector<PoseCheck> checkPose(const Character& character, const WorldPose& pose, std::optional<float> floor) {
    PoseJudge judge(character, pose, floor);
    std::vector<PoseCheck> checks;
    for (const PoseRule rule : allOf<PoseRule>()) {
        PoseCheck check{rule, ruleLimits[rule].title, ruleLimits[rule].unit, 0, ruleLimits[rule].tolerance, {}};
        for (const Deviation& deviation : judge.measure(rule)) {
            check.error = std::max(check.error, deviation.error);
            check.joints.push_back(deviation.joint);
        }
        if (!check.joints.empty())
            checks.push_back(std::move(check));
    }
    return checks;
}

std::vector<ReferenceTweak> fixPose(const Character& character, const WorldPose& pose, std::optional<PoseRule> only) {
    LocalPose local(character.skeleton.size());
    toLocal(character.skeleton, pose, local);
    Posing posing(character.skeleton, std::move(local));
    PoseJudge judge(character, posing.world(), {});
    std::vector<ReferenceTweak> tweaks;
    for (const PoseRule rule : allOf<PoseRule>()) {
        const std::vector<Deviation> before = judge.measure(rule);
        const auto fails = [&](const Deviation& found) { return found.error > ruleLimits[rule].tolerance; };
        if (only ? rule != *only : std::ranges::none_of(before, fails))
            continue;
        for (std::size_t i = 0; i < before.size(); ++i) {
            const Deviation deviation = judge.measure(rule).at(i);
            if (angleBetween(deviation.mend, Quat::Identity()) < radians(0.1F))
                continue;
            posing.turn(deviation.joint, deviation.mend);
            tweaks.push_back({character.skeleton.label(deviation.joint), deviation.mend});
        }
    }
    return tweaks;
}

void applyTweaks(const Skeleton& skeleton, std::span<const ReferenceTweak> tweaks, LocalPoseRef pose) {
    for (const ReferenceTweak& tweak : tweaks) {
        const JointIndex joint = skeleton.findLabel(tweak.joint);
        if (joint == noJoint)
            continue;
        const Quat parent = worldTransform(skeleton, pose, skeleton.parent(joint)).rotation;
        pose[joint].rotation = (parent.conjugate() * tweak.rotationWorld * parent * pose[joint].rotation).normalized();
    }
}

} // namespace understudy
