#include "core/locomotion/body_motion.h"

#include "core/math/rotation.h"

namespace understudy {
namespace {

/// Lengths are in hip heights, and angles are half of a swing. All were set by eye.
struct BodyStyle {
    float crouch;
    float bob; ///< Twice a cycle. A walker vaults over its leg, and a runner sinks into it.
    float sway;
    float lean;  ///< Forward.
    float twist; ///< Of the hips about Y.
    float rock;  ///< And about Z.
    float armSwing = 0;
    float elbowBend = 0;
};

constexpr BodyStyle bipedWalk{0.021F, 0.014F, 0.02F, radians(2), radians(5), radians(2.5F), radians(15), radians(20)};
constexpr BodyStyle bipedRun{0.055F, -0.035F, 0.008F, radians(8), radians(6), radians(3), radians(30), radians(85)};
constexpr BodyStyle animalWalk{0.03F, 0.008F, 0.012F, 0, radians(3), radians(2)};
constexpr BodyStyle animalTrot{0.06F, -0.025F, 0.004F, 0, radians(2), radians(1)};

constexpr float steepestBank = radians(20);
constexpr float mostSpineBend = radians(35);
constexpr float lookShare = 0.6F; ///< Of the coming turn, by which the head leads the body.
constexpr float mostLook = radians(35);
constexpr float headNod = radians(2.5F);
constexpr float tailSwing = radians(18); ///< At its tip.
constexpr float tailLag = 0.3F;          ///< Cycles by which the tip follows the root.

constexpr float leastArmSpread = radians(8);
constexpr float mostArmSpread = radians(50);
constexpr float armRadius = 0.09F; ///< Arm lengths.
constexpr float shoulderDrop = radians(6);

const BodyStyle& bodyStyleOf(const WalkingBody& body, const Gait& gait) {
    if (body.posture == Posture::Biped)
        return gait.runs ? bipedRun : bipedWalk;
    return gait.runs ? animalTrot : animalWalk;
}

float wave(float cycles) {
    return std::cos(2 * pi * cycles);
}

/// Pitch is forward and down, yaw is to the left, and roll lifts the left side.
Quat pitchYawRoll(float pitch, float yaw, float roll) {
    return rotationAbout(Vec3::UnitY(), yaw) * rotationAbout(Vec3::UnitX(), pitch) * rotationAbout(Vec3::UnitZ(), roll);
}

/// The least angle at which the lower part of a hanging arm passes outside the trunk and the thighs.
float armSpreadOf(const WalkingBody& body) {
    const RoleMap& roles = body.character->roles;
    const JointIndex upper = roles[Role::LeftUpperArm];
    const Vec3& shoulder = body.standing().position(upper);
    const Role end = roles.has(Role::LeftHand) ? Role::LeftHand : Role::LeftLowerArm;
    const float length = roles.has(end) ? (body.standing().position(roles[end]) - shoulder).norm() : 0;
    float spread = leastArmSpread;
    for (const auto& [joint, point] : skinPointsOf(*body.character, body.standing())) {
        const float drop = shoulder.y() - point.y();
        if (drop > length / 2 && drop < 1.2F * length && !body.skeleton().isAncestor(upper, joint))
            spread = std::max(spread, std::atan2(point.x() + armRadius * length - shoulder.x(), drop));
    }
    return std::min(spread + shoulderDrop / 2, mostArmSpread);
}

} // namespace

BodyMotion::BodyMotion(const WalkingBody& body, const Gait& gait) : body_(body), gait_(gait) {
    if (!body.rig.hasPaws)
        armSpread_ = armSpreadOf(body);
    for (const JointIndex joint : body.rig.spineJoints)
        if (body.skeleton().isAncestor(joint, body.legs.front().hip()) &&
            !body.skeleton().isAncestor(joint, body.legs.back().hip()))
            waist_.push_back(joint);
}

void BodyMotion::turn(LocalPoseRef local, JointIndex joint, const Quat& rotation) const {
    if (joint == noJoint)
        return;
    const Quat& axes = body_.standing().rotation(joint);
    local[joint].rotation = (local[joint].rotation * axes.conjugate() * rotation * axes).normalized();
}

/// Shares a turn evenly among the joints of a chain.
void BodyMotion::bend(LocalPoseRef local, const std::vector<JointIndex>& chain, float pitch, float yaw,
                      float roll) const {
    const auto count = static_cast<float>(chain.size());
    for (const JointIndex joint : chain)
        turn(local, joint, pitchYawRoll(pitch / count, yaw / count, roll / count));
}

Transform BodyMotion::pose(const BodyState& state, LocalPoseRef local) const {
    const BodyStyle& style = bodyStyleOf(body_, gait_);
    const float stepSize = std::min(state.speed / std::max(gait_.speed, easySpeed(body_)), 1.0F);
    const Quat hips = body_.rig.hasPaws ? poseAnimal(state, stepSize, local)
                                        : poseHumanoid(state.cycle, stepSize, state.turnAhead, local);
    const float overLeft = state.cycle - gait_.duty * (gait_.runs ? 0.5F : 0.45F);
    const Vec3 shift(style.sway * wave(overLeft) * std::sqrt(stepSize),
                     stepSize * style.bob * wave(2 * overLeft) - style.crouch * (1 + 2 * stepSize) / 3, 0);
    // It banks so that gravity and the turn's pull together point at its feet. A sprawling body has no need to.
    const float bank = body_.posture == Posture::Sprawling ? 0 : std::atan(state.speed * state.turnRate / gravity);
    const Vec3 middle = body_.middleOfHips(body_.standing());
    return Transform{rotationAbout(Vec3::UnitZ(), -std::clamp(bank, -steepestBank, steepestBank))} *
           Transform{hips, middle + shift * body_.size + Vec3(0, body_.bellyLift, 0) - hips * middle};
}

/// The chest twists against the hips, and the head stays level and looks ahead.
Quat BodyMotion::poseHumanoid(float cycle, float stepSize, float turnAhead, LocalPoseRef local) const {
    const BodyStyle& style = bodyStyleOf(body_, gait_);
    const float twist = -style.twist * stepSize * wave(cycle);
    const float rock = style.rock * stepSize * wave(cycle - 0.17F);
    const float lean = style.lean * stepSize;
    const float look = std::clamp(lookShare * turnAhead, -mostLook, mostLook);
    bend(local, body_.rig.spineJoints, lean / 2, look / 4 - 1.8F * twist, -1.3F * rock);
    bend(local, body_.rig.neckJoints, -lean, 0.75F * look + 0.8F * twist, 0.3F * rock);
    for (const Side side : allOf<Side>())
        poseArm(side, cycle, stepSize, local);
    return pitchYawRoll(lean, twist, rock);
}

/// An arm is back when the leg of its side lands, and each joint lags the one above it.
void BodyMotion::poseArm(Side side, float cycle, float stepSize, LocalPoseRef local) const {
    const RoleMap& roles = body_.character->roles;
    const BodyStyle& style = bodyStyleOf(body_, gait_);
    const LimbRoles& arm = limbRoles[armOf(side)];
    const float sign = sideSign(side);
    const auto back = [&](float lag) { return sign * stepSize * style.armSwing * wave(cycle - lag); };
    const float dropped = roles.has(arm.base) ? shoulderDrop : 0;
    turn(local, roles[arm.base], rotationAbout(Vec3::UnitZ(), -sign * dropped));
    turn(local, roles[arm.upper],
         pitchYawRoll(style.elbowBend / 5 + back(gait_.runs ? -0.1F : 0.02F), 0,
                      -sign * (pi / 2 - armSpread_ - dropped)));
    turn(local, roles[arm.lower], rotationAbout(Vec3::UnitY(), -sign * (style.elbowBend - 0.6F * back(0.08F))));
}

/// The spine lies along the path and snakes with the steps, the head leads, and the tail trails.
Quat BodyMotion::poseAnimal(const BodyState& state, float stepSize, LocalPoseRef local) const {
    const BodyStyle& style = bodyStyleOf(body_, gait_);
    const float length = body_.legs.front().sole.z() - body_.legs.back().sole.z();
    const float curve = std::clamp(length * state.turnRate / gait_.speed, -mostSpineBend, mostSpineBend);
    const float twist = -style.twist * stepSize * wave(state.cycle);
    const float rock = style.rock * stepSize * wave(state.cycle - gait_.duty / 2);
    const float waistYaw = waist_.empty() ? 0 : curve - 2 * twist;
    bend(local, waist_, 0, waistYaw, -rock);

    // A head that is one piece with a many-legged body hardly turns.
    const float freedom = body_.posture == Posture::Sprawling ? 0.25F : 1;
    const float look = freedom * std::clamp(lookShare * state.turnAhead, -mostLook, mostLook);
    const float nod = freedom * headNod * stepSize * wave(2 * (state.cycle - gait_.landings.front()) - 0.4F);
    bend(local, body_.rig.neckJoints, nod, look + twist, 0);
    const std::vector<JointIndex>& tail = body_.rig.tail;
    for (std::size_t i = 0; i < tail.size(); ++i) {
        const float share = 1 / static_cast<float>(tail.size());
        const float lag = tailLag * static_cast<float>(i + 1) * share;
        const float swing = freedom * (tailSwing * stepSize * wave(state.cycle - lag) - curve);
        turn(local, tail[i], rotationAbout(Vec3::UnitY(), swing * share));
    }
    return pitchYawRoll(style.lean * stepSize, waist_.empty() ? twist / 2 : -waistYaw / 2, freedom * rock);
}

} // namespace understudy
