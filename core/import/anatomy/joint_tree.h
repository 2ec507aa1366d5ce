#pragma once

#include "core/rig/joint_name.h"
#include "core/rig/regraft.h"

namespace understudy {

/// A skeleton whose joints are being hung from better parents, and what is known of each before anything is mapped.
/// Lengths are in the file's units, and any axis may be up.
class JointTree {
public:
    /// `clip` may be empty and `mesh` null.
    JointTree(const Skeleton& skeleton, const Clip& clip, const SkinnedMesh* mesh);

    struct Facts {
        JointName name;
        std::string stem;       ///< See nameStem().
        std::string family;     ///< See nameFamily().
        Vec3 position;          ///< In the bind pose, or with no skin in the first frame.
        bool carries = false;   ///< Some skin follows it.
        bool blends = false;    ///< Some of that follows other joints too.
        bool deforms = false;   ///< It carries skin, or would if the file had any.
        bool isCopy = false;    ///< It belongs to a second armature, and hangs from its original.
        std::vector<Vec3> skin; ///< A sample of what it carries.
    };

    int count() const { return static_cast<int>(facts_.size()); }
    const Facts& operator[](JointIndex joint) const { return facts_[joint]; }
    const Parents& parents() const { return parents_; }
    JointIndex parent(JointIndex joint) const { return parents_[joint]; }

    /// The longest side of the box round the body.
    float size() const { return size_; }
    float distance(JointIndex a, JointIndex b) const { return (facts_[a].position - facts_[b].position).norm(); }
    /// True for a point among the hips and the trunk, unlike a root on the floor.
    bool isInTrunk(const Vec3& point) const { return (point - middle_).norm() < 0.25F * size_; }

    /// True also when the two are the same joint.
    bool isAncestor(JointIndex ancestor, JointIndex joint) const;
    JointIndex commonAncestor(JointIndex a, JointIndex b) const;
    /// `top` and all that hangs from it.
    std::vector<JointIndex> branch(JointIndex top) const;

    /// Does nothing when `parent` hangs from `joint`.
    void hang(JointIndex joint, JointIndex parent);
    /// Takes a joint out from above its children, and hangs it alone.
    void hangAlone(JointIndex joint, JointIndex parent);
    void hangAsCopy(JointIndex copy, JointIndex original);

private:
    std::vector<Facts> facts_;
    Parents parents_;
    Vec3 middle_ = Vec3::Zero();
    float size_ = 0;
};

/// Hangs each joint of a second armature, such as a coat's, from the same joint of the first.
void hangCopies(JointTree& tree);

/// Hangs each joint whose name says which part of a body it is from the part before it, unless it is there already.
void hangByNames(JointTree& tree);

/// The topmost joint of the body as its skin shows it, which is below any root on the floor. noJoint with no skin.
JointIndex topOfSkin(const JointTree& tree);

/// A stray is a joint that carries skin but does not hang from the body. Before the map is made, a named joint that
/// hangByNames() has left alone is taken to be in its right place.
enum class Strays : std::uint8_t { Unnamed, All };

/// Hangs each joint that carries skin, but is not below `top`, from the part of the body that it lies on.
void hangStrays(JointTree& tree, JointIndex top, Strays which);

} // namespace understudy
