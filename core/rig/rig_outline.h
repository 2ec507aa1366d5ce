#pragma once

#include "core/anim/skinned_mesh.h"

namespace understudy {

/// A joint of a standing rig, with the branch below it.
struct Branch {
    JointIndex parent = noJoint;      ///< For a loose paw, the end of its leg.
    std::vector<JointIndex> children; ///< Those that are part of the body: no controls or markers.
    JointIndex twin = noJoint;        ///< Its mirror image; itself on the centre line.
    JointIndex longest = noJoint;     ///< The child on the longest way down.
    Vec3 position = Vec3::Zero();
    Vec3 centre = Vec3::Zero(); ///< Of the branch's joints.
    std::vector<Vec3> skin;     ///< The skin that mostly follows the joint; with no mesh, the joint and its end site.
    float bottom = 0;           ///< The height of the branch's lowest skin.
    float reach = 0;            ///< Along the bones, to the farthest skin.
    int count = 1;              ///< Of the branch's joints.
};

/// The shape of a rig in one pose with Y up, and the plane in which it mirrors itself.
class RigOutline {
public:
    /// `mesh` may be null.
    RigOutline(const Skeleton& skeleton, const WorldPose& pose, const SkinnedMesh* mesh);

    const Branch& operator[](JointIndex joint) const { return branches_[joint]; }
    /// The joints that are part of the body, parents first.
    const std::vector<JointIndex>& body() const { return body_; }
    /// False when the skin is only that of bones.
    bool isSkinned() const { return skinned_; }
    /// Level, and at right angles to the mirror plane. It may point to either side.
    const Vec3& sideways() const { return sideways_; }
    /// A point's signed distance from the mirror plane.
    float offCentre(const Vec3& point) const { return (point - middle_).dot(sideways_); }
    bool isPaired(JointIndex joint) const { return joint != noJoint && branches_[joint].twin != joint; }
    /// The joint and all of the body below it.
    std::vector<JointIndex> below(JointIndex joint) const;
    /// The way through the tree, both ends included; empty between two trees.
    std::vector<JointIndex> path(JointIndex from, JointIndex to) const;

private:
    struct Pairing {
        std::vector<std::array<JointIndex, 2>> pairs;
        float score = 0;
    };

    bool takeSkin(const Skeleton& skeleton, const WorldPose& pose, const SkinnedMesh& mesh);
    void takeBones(const Skeleton& skeleton, const WorldPose& pose);
    void connect();
    void measure();
    void attachLoosePaws();
    const std::vector<JointIndex>& childrenOf(JointIndex joint) const;
    float boneLength(JointIndex joint) const;
    bool areAlike(JointIndex a, JointIndex b) const;
    void pairChildren(JointIndex a, JointIndex b, Pairing& pairing) const;
    void findMirror();

    std::vector<Branch> branches_;
    std::vector<JointIndex> roots_;
    std::vector<JointIndex> body_;
    Vec3 sideways_ = Vec3::UnitX();
    Vec3 middle_ = Vec3::Zero();
    bool skinned_ = false;
};

} // namespace understudy
