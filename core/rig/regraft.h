#pragma once

#include "core/rig/character.h"

namespace understudy {

/// One joint of a new tree, and how it follows the old tree in the world.
struct Graft {
    Joint joint; ///< Its parent is a place in the list of grafts, earlier or later. Its rest pose is not read.
    JointIndex source = noJoint; ///< The old joint that it rides on, or none to stand still in the world.
    Transform offsetLocal;       ///< In that joint's space.
    /// For the source's mirror image in the plane x = 0 of `mirrorLocal`: the old joint that carries that plane.
    JointIndex mirrorCarrier = noJoint;
    Transform mirrorLocal;
};

/// A graft for each joint, which changes nothing.
std::vector<Graft> graftsOf(const Skeleton& skeleton);

/// Takes poses from one tree of joints to another, so that each joint stays where it is in the world. Joints may gain
/// other parents, be left out or be added. The new tree keeps the grafts' order as far as it can with parents first.
class Regraft {
public:
    Regraft(const Skeleton& old, std::vector<Graft> grafts);

    const Skeleton& skeleton() const { return skeleton_; }
    JointIndex placeOfGraft(JointIndex graft) const { return graft == noJoint ? noJoint : placesOfGrafts_[graft]; }
    /// The first graft that rides on an old joint is that joint. noJoint for one that was left out.
    JointIndex placeOf(JointIndex old) const { return old == noJoint ? noJoint : places_[old]; }
    /// The way back. No joint was left out.
    Regraft inverse() const;

    LocalPose carry(LocalPoseView old) const;
    Clip carry(const Clip& old) const;
    /// The skin of a joint that was left out goes to the nearest one above it.
    std::shared_ptr<const SkinnedMesh> carry(const std::shared_ptr<const SkinnedMesh>& old) const;
    Character carry(const Character& old) const;
    Take carry(const Take& old) const { return {carry(old.character), carry(old.clip), old.repaired}; }

private:
    struct Step {
        Graft graft;
        bool keepsLocal = false;   ///< Its local transform is its source's.
        JointIndex base = noJoint; ///< The lowest old joint that carries both it and its parent.
    };

    void carry(LocalPoseView old, LocalPoseRef local) const;
    Transform relativeTo(JointIndex base, const Graft& graft, LocalPoseView old) const;
    FileTree carry(const FileTree& old) const;

    Skeleton old_;
    Skeleton skeleton_;
    std::vector<Step> steps_; ///< For each new joint.
    std::vector<JointIndex> placesOfGrafts_;
    std::vector<JointIndex> places_; ///< For each old joint.
};

/// For each joint, its parent. One may come after its child.
using Parents = std::vector<JointIndex>;
Parents parentsOf(const Skeleton& skeleton);

/// Hangs the joints from other parents, and remembers those of the file.
Take rehung(Take take, const Parents& parents);

/// From a skeleton to the tree that its file has, which is not empty.
Regraft toFileTree(const Skeleton& skeleton, const FileTree& tree);

/// The last step before a take is written or listed: each joint gets its pose under the parent that its file gives it.
Take inFileTree(Take take);

} // namespace understudy
