#pragma once

#include "core/rig/asset.h"
#include "core/rig/pose_samples.h"

namespace understudy {

/// Everything that says how a humanoid stands, in core's space.
struct PoseEvidence {
    const Skeleton& skeleton;
    const RoleMap& roles;
    const Clip& clip;
    const SkinnedMesh* mesh = nullptr;
    std::vector<PoseSample> samples;
    /// Indices into `samples`, where that foot stands flat on the ground.
    EnumArray<Side, std::vector<int>> planted;
    bool isScene = false; ///< It is from a format that has a world of its own, with the floor at zero.
};

PoseEvidence gatherEvidence(const Asset& asset, const RoleMap& roles);

/// The median height of a joint of each foot while that foot is planted; empty when neither ever is.
std::optional<float> standingHeight(const PoseEvidence& evidence, Role left);

/// The way up in a planted foot's own space; empty with fewer than `fewestSamples`.
std::optional<Vec3> plantedUpLocal(const PoseEvidence& evidence, Side side, std::size_t fewestSamples);

/// The axis that an elbow or knee bends about, in the upper joint's space, when the motion shows one clearly.
std::optional<Vec3> hingeAxisLocal(const PoseEvidence& evidence, const LimbRoles& limb);

/// The skin that mostly follows `joint` and the joints below it, in that joint's space. Props are left out, and
/// so is the skin from `end` on.
std::vector<Vec3> skinOfJoint(const PoseEvidence& evidence, JointIndex joint, JointIndex end = noJoint);

} // namespace understudy
