#include "core/robot/understand_robot.h"

#include "core/base/text.h"
#include "core/import/mapping/auto_map.h"
#include "core/import/rest_pose/checks.h"
#include "core/math/rotation.h"
#include "core/rig/chains.h"
#include "core/rig/posing.h"
#include "core/robot/find_limbs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

constexpr float standingBend = radians(75); ///< Of the knees of a robot on four legs.

/// The two bones at an elbow or a knee, in the zero pose.
struct BentLimb {
    Vec3 upper;
    Vec3 lower;
    Vec3 axis;      ///< The hinge's.
    float straight; ///< The hinge's angle at which the two are in line.
    float room;     ///< How much further the hinge bends from there one way than the other.
};

BentLimb bentLimbOf(const RobotShape& shape, JointIndex upper, JointIndex lower, JointIndex end) {
    const Vec3& middle = shape.position(lower);
    BentLimb limb{middle - shape.position(upper), (end != noJoint ? shape.position(end) : shape.tip(lower)) - middle,
                  Vec3::UnitX(), 0, 0};
    if (const Hinge* hinge = shape.robot().hingeOf(lower)) {
        limb.axis = shape.axis(lower);
        const Vec3 from = across(limb.lower, limb.axis);
        limb.straight = std::atan2(from.cross(limb.upper).dot(limb.axis), from.dot(limb.upper));
        limb.room = 2 * std::remainder(hinge->middle() - limb.straight, 2 * pi);
        limb.room = hinge->most - hinge->least > 1.6F * pi ? 0 : limb.room;
    }
    return limb;
}

/// +1 or -1: the way in which an elbow's hinge bends it. Where its limits do not say, that is forward, or else inward.
float elbowSense(const BentLimb& arm, Side side) {
    if (std::abs(arm.room) > radians(40))
        return std::copysign(1.0F, arm.room);
    if (std::abs(arm.straight) > radians(30))
        return std::copysign(1.0F, -arm.straight);
    return std::copysign(1.0F, arm.axis.cross(arm.upper).dot(Vec3(-0.3F * sideSign(side), -0.1F, 1)));
}

/// A T-pose is what other poses are measured from, so it need not be one that the hinges can reach.
void straighten(const RobotShape& shape, const RoleMap& roles, const LimbRoles& limb, Posing& pose) {
    const JointIndex upper = roles[limb.upper];
    const JointIndex lower = roles[limb.lower];
    if (upper == noJoint || lower == noJoint)
        return;
    const BentLimb bent = bentLimbOf(shape, upper, lower, roles[limb.end]);
    const Vec3 along = limb.isArm ? Vec3(sideSign(limb.side), 0, 0) : Vec3(0, -1, 0);
    const Vec3 hinge = limb.isArm ? Vec3(0, -sideSign(limb.side) * elbowSense(bent, limb.side), 0)
                                  : Vec3(std::copysign(1.0F, bent.axis.x()), 0, 0);
    pose.turn(lower, rotationAbout(bent.axis, bent.straight));
    pose.turn(upper, rotationAligning(bent.upper, bent.axis, along, hinge));
    if (!limb.isArm && roles.has(limb.end))
        pose.setRotation(roles[limb.end], shape.world().rotation(roles[limb.end]));
}

/// Bends the knee as its limits or its zero pose say, or else backward, and puts the foot under the hip.
void standOn(const RobotShape& shape, const Chain& leg, Posing& pose) {
    const JointIndex upper = leg.joints.front();
    const JointIndex lower = leg.joints.back();
    const BentLimb bent = bentLimbOf(shape, upper, lower, noJoint);
    const float sense = std::abs(bent.room) > radians(40)       ? bent.room
                        : std::abs(bent.straight) > radians(20) ? -bent.straight
                                                                : -bent.axis.x();
    const Quat bend = rotationAbout(bent.axis, bent.straight + std::copysign(standingBend, sense));
    pose.turn(lower, bend);
    if (shape.robot().hingeOf(upper) == nullptr || std::abs(shape.axis(upper).y()) > 0.7F)
        return;
    const Vec3 axis = shape.axis(upper);
    const Vec3 span = across(bent.upper + bend * bent.lower, axis);
    pose.turn(upper, rotationAbout(axis, std::atan2(span.cross(-Vec3::UnitY()).dot(axis), -span.y())));
}

/// Puts the robot's feet on the floor, and its hips above the origin.
void standOnFloor(const Character& character, Posing& pose) {
    const Robot& robot = *character.robot;
    const RobotShape whole(robot, character.mesh.get(), pose.local());
    float bottom = whole.bounds(0).min().y();
    // Feet stand on their collision shapes, whatever their looks are.
    const float lowest = RobotShape(robot, nullptr, pose.local()).bounds(0).min().y();
    bottom = lowest - bottom < 0.05F * (pose.world().position(0).y() - bottom) ? lowest : bottom;
    // One with no legs is mounted where its file has it, or as high as lets its arms hang.
    for (const Side side : allOf<Side>())
        if (const JointIndex arm = character.roles[limbRoles[armOf(side)].upper];
            arm != noJoint && !character.roles.has(limbRoles[legOf(side)].upper))
            bottom = std::min({bottom, 0.0F, whole.position(arm).y() - 1.1F * whole.bounds(arm).sizes().x()});
    const Vec3 hips = hasBothSides(character.roles, Role::LeftUpperLeg)
                          ? middleOfSides(pose.world(), character.roles, Role::LeftUpperLeg)
                          : pose.world().position(0);
    pose.shift(0, -Vec3(hips.x(), bottom, hips.z()));
}

/// A table's chain runs from the hip to the knee. Anything below that goes with the shin.
void applyChainTable(const MappingTable& table, Character& character, Diagnostics& diagnostics) {
    applyChainRows(table.chains, character, character.chains, diagnostics);
    for (Chain& chain : character.chains)
        if (sideOfLeg(chain.name) && chain.joints.size() > 2)
            chain.joints = {chain.joints.front(), character.robot->bodyOf(chain.joints.back())};
}

void noteLimbs(const Character& character, Diagnostics& diagnostics) {
    const Robot& robot = *character.robot;
    std::vector<std::string> limbs;
    for (const LimbRoles& limb : limbRoles)
        if (character.roles.has(limb.upper) && character.roles.has(limb.lower))
            limbs.push_back(fmt::format("{} bends at {}", limb.name,
                                        excerpt(character.skeleton[character.roles[limb.lower]].name)));
    if (isCreature(character))
        limbs.push_back(fmt::format("it stands on {} legs", legChains(character.chains).size()));
    diagnostics.note({character.file},
                     fmt::format("robot: {} hinges and {} collision shapes; {}", robot.hinges.size(),
                                 robot.shapes.size(),
                                 limbs.empty() ? "no limbs were found" : fmt::to_string(fmt::join(limbs, ", "))));
}

} // namespace

Take understandRobot(Asset asset, const Overrides& overrides, Diagnostics& diagnostics) {
    assert(asset.robot);
    const Robot& robot = *asset.robot;
    const Location where{asset.file};
    if (overrides.metresPerUnit || overrides.up || overrides.referenceFrame)
        diagnostics.warn(where, "a robot's file states its own units, axes and zero pose, so those given are ignored");
    Character character{.file = asset.file, .skeleton = asset.skeleton, .mesh = asset.mesh, .robot = asset.robot};
    LocalPose zero = restPose(robot.skeleton);
    zero[0].rotation = turnToFront(RobotShape(robot, asset.mesh.get(), zero)) * zero[0].rotation;
    const RobotShape shape(robot, asset.mesh.get(), zero);
    RobotLimbs limbs = findLimbs(shape);
    const MappingTable table = overrides.map.value_or(MappingTable());
    character.roles = limbs.roles;
    character.chains = std::move(limbs.chains);
    character.reference.world = shape.world();
    applyTable(table, character.skeleton, character.roles, where, diagnostics);
    applyChainTable(table, character, diagnostics);

    Posing pose(character.skeleton, zero);
    for (const LimbRoles& limb : limbRoles)
        straighten(shape, character.roles, limb, pose);
    for (const Chain* leg : legChains(character.chains))
        standOn(shape, *leg, pose);
    standOnFloor(character, pose);
    findFingers(RobotShape(robot, asset.mesh.get(), pose.local()), character.roles);
    Diagnostics repeated;
    applyTable(table, character.skeleton, character.roles, where, repeated); // For its rows about fingers.

    ReferencePose& reference = character.reference;
    reference.local = pose.local();
    applyTweaks(character.skeleton, overrides.referenceTweaks, reference.local);
    reference.world = toWorld(character.skeleton, reference.local);
    reference.adjusted = !overrides.referenceTweaks.empty();
    reference.fromRest = true;
    character.floor = static_cast<float>(overrides.floor.value_or(0));
    noteLimbs(character, diagnostics);
    return {std::move(character), std::move(asset.clip)};
}

} // namespace understudy
