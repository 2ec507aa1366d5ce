#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/rig/role_map.h"

// Measures of a posed skeleton whose roles are known.
namespace understudy {

/// These three take a left role, and the last two need both sides.
bool hasBothSides(const RoleMap& roles, Role left);
Vec3 middleOfSides(const WorldPose& pose, const RoleMap& roles, Role left);
/// Of length 1, or zero where the two coincide.
Vec3 rightToLeft(const WorldPose& pose, const RoleMap& roles, Role left);

/// True when there are hips and the upper joint of each limb, which is the least that makes a humanoid.
bool isHumanoid(const RoleMap& roles);

/// True when there is anything to retarget by roles: a limb, or a hand alone.
bool hasLimbs(const RoleMap& roles);

/// The rest need isHumanoid. From between the hip joints to between the shoulder joints.
Vec3 trunkLine(const WorldPose& pose, const RoleMap& roles);
/// From between the ankles, where there are any, to between the shoulder joints.
Vec3 bodyLine(const WorldPose& pose, const RoleMap& roles);
/// The joint that carries the whole body: the hips, unless the legs are beside them or the trunk is above them.
JointIndex bodyRoot(const Skeleton& skeleton, const RoleMap& roles);
/// The joint that carries both of a pair of limbs, or the hips when they hang from different roots.
JointIndex carrierOf(const Skeleton& skeleton, const RoleMap& roles, Role leftUpper);
/// The turn about Y from facing +Z to the way that the hips face.
Quat headingOf(const WorldPose& pose, const RoleMap& roles);

/// For each joint, whether it moves any skin. With no skin of a body, a control rig's names may still say so, as
/// Rigify's do. Empty when nothing does. `mesh` may be null.
std::vector<bool> deformingJoints(const Skeleton& skeleton, const SkinnedMesh* mesh);

/// Thigh plus shin, as the mean of the sides; 0 without both feet.
float legLength(const WorldPose& pose, const RoleMap& roles);

/// A leg's length, or what it would be to judge by an arm or a hand; for a creature, half of its largest extent.
float bodySize(const Skeleton& skeleton, const RoleMap& roles, const WorldPose& pose);

/// From one role's joint to another's, with length 1; empty when either is missing or they coincide.
std::optional<Vec3> boneDirection(const WorldPose& pose, const RoleMap& roles, Role from, Role to);

/// From the little finger's side of a hand to the index finger's; empty with fewer than two knuckles.
std::optional<Vec3> knuckleLine(const WorldPose& pose, const RoleMap& roles, Side side);

/// From the wrist to the middle knuckle, or to the mean of those that there are.
std::optional<Vec3> handDirection(const WorldPose& pose, const RoleMap& roles, Side side);

/// From a joint to the mean of its children, attachment points aside, or to its End Site; empty when they coincide with
/// it.
std::optional<Vec3> tipDirection(const Skeleton& skeleton, const WorldPose& pose, JointIndex joint,
                                 JointIndex exceptChild = noJoint);

/// From the ankle to the middle of the forefoot.
std::optional<Vec3> footDirection(const Skeleton& skeleton, const WorldPose& pose, const RoleMap& roles, Side side);

/// Whichever of the six axes of `frame` is nearest to `direction`, if it is within `radians`; else `direction`.
Vec3 snappedToAxis(const Vec3& direction, const Quat& frame, float withinRadians);

inline Vec3 mirroredInX(const Vec3& v) {
    return {-v.x(), v.y(), v.z()};
}

} // namespace understudy
