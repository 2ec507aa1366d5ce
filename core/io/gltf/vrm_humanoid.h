#pragma once

#include "core/rig/character.h"

// Any humanoid as VRM's bones, each of which has the world's axes in the T-pose.
namespace understudy::gltf {

/// The bones that a player knows, and every joint's transform in the world in the pose that it turns them from.
struct VrmHumanoid {
    RoleMap roles;
    WorldPose tPose;
    float floor = 0;     ///< The height in the motion that is zero in that pose.
    bool stated = false; ///< By a VRM's file.

    /// In the world, from the T-pose.
    Quat turnOf(JointIndex joint, const WorldPose& pose) const {
        return pose.rotation(joint) * tPose.rotation(joint).conjugate();
    }
};

/// A VRM has the bones and the pose that its file states. Throws Error, which says that `use` needs a whole humanoid
/// and ends in `cure`, for any other body.
VrmHumanoid humanoidOf(const Character& character, std::string_view use, std::string_view cure);

struct VrmBone {
    Role role = Role::Hips;
    int parent = -1;
    JointIndex joint = noJoint; ///< That which turns it: for a stand-in, its parent's.
    Vec3 restWorld;
};

enum class VrmEyes : std::uint8_t { LeftToGaze, AsBones };

/// Parents first. A bone that VRM demands and the rig lacks gets a stand-in.
std::vector<VrmBone> bonesOf(const VrmHumanoid& humanoid, VrmEyes eyes);

/// One bone of a pose, relative to its parent bone. Only the hips travel.
Transform normalisedLocal(const VrmHumanoid& humanoid, std::span<const VrmBone> bones, std::size_t index,
                          const WorldPose& pose);

} // namespace understudy::gltf
