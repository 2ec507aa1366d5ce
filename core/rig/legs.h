#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/rig/role.h"

namespace understudy {

/// Points and lengths are those of the pose in which the leg was found.
struct Leg {
    Side side = Side::Left;
    JointIndex girdle = noJoint; ///< The shoulder blade or half pelvis that it hangs from, if there is one.
    /// From the hip to the paw; two or more. In a file's own tree, the paw need not hang from its leg.
    std::vector<JointIndex> joints;
    std::vector<JointIndex> toes; ///< The paw's children that reach the floor.
    Vec3 sole = Vec3::Zero();     ///< The middle of what touches the floor.
    float soleLength = 0;         ///< Of that, from the heel to the toes.
    float length = 0;             ///< From the hip to the sole, along the bones.

    JointIndex hip() const { return joints.front(); }
    JointIndex paw() const { return joints.back(); }
};

/// A creature that stands on any number of pairs of legs.
struct LeggedBody {
    JointIndex root = noJoint;     ///< The lowest joint that carries every leg, the head, the tail and the skin.
    std::vector<Leg> legs;         ///< Pair by pair from the front, the left before the right.
    std::vector<JointIndex> spine; ///< From the joint that carries the last pair to the one that carries the first.
    std::vector<JointIndex> neck;  ///< It ends with the head. May be empty, like the tail.
    std::vector<JointIndex> tail;
    Vec3 forward = Vec3::UnitZ(); ///< Level, and of length 1.
    float floor = 0;              ///< The height at which it stands.
};

/// Finds legs as chains that end on the floor in mirrored pairs. Names only help to tell the head from the tail.
/// `standing` has Y up, and may face any way. `mesh` may be null. Empty for a rig that stands on no pair.
std::optional<LeggedBody> findLegs(const Skeleton& skeleton, const WorldPose& standing, const SkinnedMesh* mesh);

} // namespace understudy
