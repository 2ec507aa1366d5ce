#pragma once

#include "core/anim/skinned_mesh.h"
#include "core/rig/joint_name.h"
#include "core/rig/pose_samples.h"

namespace understudy {

/// Two branches of one joint that mirror each other.
struct BranchPair {
    JointIndex first = noJoint;
    JointIndex second = noJoint;
};

/// What can be measured of a skeleton before any role is known. Lengths are in its own units.
class RigShape {
public:
    /// `motion` may be empty and `mesh` null. The skeleton outlives this object.
    RigShape(const Skeleton& skeleton, const Clip& motion, const SkinnedMesh* mesh);

    const Skeleton& skeleton() const { return skeleton_; }
    /// A few frames of the motion, or the rest pose when there is none.
    const std::vector<WorldPose>& poses() const { return poses_; }
    /// Along a limb, its side is that of the limb's first joint, whatever the later ones are called.
    const JointName& name(JointIndex joint) const { return joints_[joint].name; }
    /// False for a joint that moves none of a skinned mesh, such as an IK control, for an attachment point,
    /// and for a second armature's copy of its parent.
    bool usable(JointIndex joint) const { return joints_[joint].usable; }
    /// True when the motion turns the joint on its parent.
    bool turns(JointIndex joint) const { return joints_[joint].turns; }
    /// True for a leaf that only marks where a bone ends: it moves no skin, or never turns while its parent does.
    bool isTip(JointIndex joint) const;
    /// The longest way down from a joint to a tip.
    float reach(JointIndex joint) const { return joints_[joint].reach; }
    /// The child on that way; noJoint for a leaf.
    JointIndex mainChild(JointIndex joint) const { return joints_[joint].mainChild; }
    /// The joint that mirrors this one by shape, or noJoint.
    JointIndex twin(JointIndex joint) const { return joints_[joint].twin; }
    const std::vector<BranchPair>& pairs() const { return pairs_; }

    /// The mean over the poses.
    float distance(JointIndex a, JointIndex b) const;
    /// The length of the bones from `ancestor` down to `joint`.
    float pathLength(JointIndex ancestor, JointIndex joint) const;
    /// The usable joints below `joint`, parents first.
    std::vector<JointIndex> below(JointIndex joint) const;

private:
    struct Measures {
        JointName name;
        bool usable = true;
        bool turns = false;
        bool bare = false; ///< The mesh has weights, and none on this joint.
        float length = 0;  ///< From the parent.
        float depth = 0;   ///< The sum of lengths from the root.
        float reach = 0;
        int count = 1; ///< Of this joint and all below it.
        JointIndex mainChild = noJoint;
        JointIndex twin = noJoint;
    };

    void markUsable(const std::vector<bool>& deforming);
    void excludeCopies();
    void excludeAttachments();
    void measureBones();
    float difference(JointIndex a, JointIndex b) const;
    std::vector<BranchPair> matchBranches(const std::vector<JointIndex>& some, const std::vector<JointIndex>& others,
                                          float tolerance) const;
    void findTwins();

    const Skeleton& skeleton_;
    std::vector<WorldPose> poses_;
    std::vector<Measures> joints_;
    std::vector<BranchPair> pairs_;
};

} // namespace understudy
