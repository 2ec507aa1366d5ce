#pragma once

#include "core/import/anatomy/joint_tree.h"

#include <map>

namespace understudy::anatomy {

enum class LineKind : std::uint8_t { Trunk, Face, Leg, Arm, Finger };

// Ranks along a line. Parts that rigs put in either order, such as a wrist and a hand, share one.
constexpr int girdleRank = 0; ///< The hips, a clavicle, or half of the pelvis.
constexpr int spineRank = 1;
constexpr int upperRank = 2; ///< Of a limb; on the trunk, the neck.
constexpr int lowerRank = 3; ///< Likewise, the head.
constexpr int endRank = 4;

struct LineKey {
    LineKind kind = LineKind::Trunk;
    std::optional<Side> side;
    NamedPart part = NamedPart::None; ///< Of a finger, an eye or the jaw.

    auto operator<=>(const LineKey&) const = default;
};

struct Member {
    LineKey line;
    int rank = 0;
    int order = 0; ///< Its place in its line.
};

using PartLine = std::vector<JointIndex>;

/// The joints whose names say what they are, as lines from the hips outward: the trunk, each limb and each finger.
class NamedBody {
public:
    /// It refers to the tree, and answers for it as it is at the time.
    explicit NamedBody(const JointTree& tree);

    const std::map<LineKey, PartLine>& lines() const { return lines_; }
    bool isMember(JointIndex joint) const { return members_[joint].has_value(); }
    const Member& member(JointIndex joint) const;
    const PartLine& line(const LineKey& key) const;
    /// The line that a line starts from.
    const PartLine& lineBefore(const LineKey& key) const;
    /// The nearest, or noJoint.
    JointIndex memberAbove(JointIndex joint) const;
    /// What a joint's name would make it, also where it is in no line.
    std::optional<Member> memberAt(JointIndex joint) const;
    /// The names then fit several limbs each, as in a file of two people, on a spider, or where they have no sides.
    bool repeatsLimbs() const;
    /// True for an animal, whose front legs are of another family than its back legs. Its shape tells more than its
    /// names.
    bool hasOtherLegs() const;
    /// True when the tree runs down the trunk, as in captures from a headset.
    bool hangsFromHead() const;

private:
    /// Hair, armour and a control rig's helpers bear the names of body parts too, beside other words.
    std::string commonestFamily() const;
    /// Ranks the line's joints, and sorts them outward.
    void arrange(const LineKey& key, PartLine& line);
    /// A trunk whose spine has no telling names is the way from the legs up to the neck.
    void addUnnamedSpine();
    /// Auto-Rig Pro starts an upper arm or a thigh with its twist joint, and the joint of that name half-way down.
    void addIfPivot(JointIndex twist);
    void renumber(const PartLine& joints);
    /// In a bind pose, a spine runs away from the legs, whichever way its joints are numbered.
    void sortAwayFromLegs(PartLine& trunk, const std::function<int(JointIndex)>& rank) const;

    const JointTree& tree_;
    std::string family_;
    std::vector<std::optional<Member>> members_;
    std::map<LineKey, PartLine> lines_;
};

} // namespace understudy::anatomy
