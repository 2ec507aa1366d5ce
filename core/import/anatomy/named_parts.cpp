#include "core/import/anatomy/joint_tree.h"

#include <map>
#include <utility>

// Joints whose names say what they are form lines: the trunk, each limb, each finger. A joint hangs rightly when the
// nearest named joint above it comes before it in its line, or is where that line starts, and none is passed over.

namespace understudy {
namespace {

enum class LineKind : std::uint8_t { Trunk, Face, Leg, Arm, Finger };

// Ranks along a line. Parts that rigs put in either order, such as a wrist and a hand, share one.
constexpr int girdleRank = 0; ///< The hips, a clavicle, or half of the pelvis.
constexpr int spineRank = 1;
constexpr int upperRank = 2; ///< Of a limb; on the trunk, the neck.
constexpr int lowerRank = 3; ///< Likewise, the head.
constexpr int endRank = 4;

struct PartPlace {
    LineKind kind = LineKind::Trunk;
    int rank = 0;
};

PartPlace placeOfPart(const JointName& name) {
    using enum NamedPart;
    static const std::map<NamedPart, PartPlace> places{{Hip, {LineKind::Trunk, girdleRank}},
                                                       {Spine, {LineKind::Trunk, spineRank}},
                                                       {Chest, {LineKind::Trunk, spineRank}},
                                                       {Neck, {LineKind::Trunk, upperRank}},
                                                       {Head, {LineKind::Trunk, lowerRank}},
                                                       {Jaw, {LineKind::Face}},
                                                       {Eye, {LineKind::Face}},
                                                       {Clavicle, {LineKind::Arm, girdleRank}},
                                                       {Shoulder, {LineKind::Arm, 1}},
                                                       {UpperArm, {LineKind::Arm, upperRank}},
                                                       {Arm, {LineKind::Arm, upperRank}},
                                                       {Forearm, {LineKind::Arm, lowerRank}},
                                                       {Wrist, {LineKind::Arm, endRank}},
                                                       {Hand, {LineKind::Arm, endRank}},
                                                       {Thigh, {LineKind::Leg, upperRank}},
                                                       {Leg, {LineKind::Leg, upperRank}},
                                                       {Shin, {LineKind::Leg, lowerRank}},
                                                       {Ankle, {LineKind::Leg, endRank}},
                                                       {Foot, {LineKind::Leg, endRank}},
                                                       {Toe, {LineKind::Leg, endRank + 1}}};
    if (name.isFinger())
        return {LineKind::Finger};
    return name.part == Hip && name.side ? PartPlace{LineKind::Leg, girdleRank} : places.at(name.part);
}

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

class NamedBody {
public:
    explicit NamedBody(JointTree& tree) : tree_(tree), members_(tree.count()) {
        family_ = commonestFamily();
        for (JointIndex joint = 0; joint < tree.count(); ++joint)
            if (const std::optional<Member> member = memberAt(joint); member && !tree[joint].name.twist)
                lines_[member->line].push_back(joint);
        for (auto& [key, line] : lines_)
            arrange(key, line);
        addUnnamedSpine();
        for (JointIndex joint = 0; joint < tree.count(); ++joint)
            if (tree[joint].name.twist && tree[joint].carries)
                addIfPivot(joint);
    }

    void mend() {
        if (repeatsLimbs() || hasOtherLegs())
            return;
        const bool fromHead = hangsFromHead();
        for (const auto& [key, line] : lines_)
            for (const JointIndex joint : line) {
                const bool onTrunk =
                    key.kind == LineKind::Trunk || (joint == line.front() && key.kind != LineKind::Finger);
                JointIndex before = jointBefore(joint);
                while (before != noJoint && tree_.isAncestor(joint, before)) // A control may carry its own bone.
                    before = jointBefore(before);
                if (before != noJoint && !(fromHead && onTrunk) && !hangsRightly(joint, before))
                    tree_.hang(joint, before);
            }
        for (JointIndex joint = 0; joint < tree_.count(); ++joint)
            if (tree_[joint].name.twist && tree_[joint].carries && !members_[joint])
                mendTwist(joint);
        for (const Side side : allOf<Side>())
            gatherPalms(side);
    }

private:
    /// Hair, armour and a control rig's helpers bear the names of body parts too, beside other words.
    std::string commonestFamily() const {
        std::map<std::string, int> counts{{"", 0}};
        for (JointIndex joint = 0; joint < tree_.count(); ++joint)
            if (const JointTree::Facts& own = tree_[joint]; own.name.part != NamedPart::None && !own.name.helper)
                counts[own.family] += static_cast<int>(own.deforms && !own.isCopy);
        return std::ranges::max_element(counts, {}, &decltype(counts)::value_type::second)->first;
    }

    std::optional<Member> memberAt(JointIndex joint) const {
        const JointTree::Facts& own = tree_[joint];
        const JointName& name = own.name;
        const bool isFingertip = name.isFinger() && own.carries && !name.ik && !name.attachment;
        if (name.part == NamedPart::None || own.isCopy || own.family != family_ || (name.helper && !isFingertip))
            return std::nullopt;
        const PartPlace place = placeOfPart(name);
        if (place.kind == LineKind::Trunk && name.side)
            return std::nullopt;
        const bool ownLine = place.kind == LineKind::Finger || place.kind == LineKind::Face;
        return Member{{place.kind, name.side, ownLine ? name.part : NamedPart::None}, place.rank};
    }

    /// Ranks the line's joints, and sorts them outward.
    void arrange(const LineKey& key, PartLine& line) {
        const auto has = [&](NamedPart part) {
            return std::ranges::any_of(line, [&](JointIndex joint) { return tree_[joint].name.part == part; });
        };
        const bool hasThigh = has(NamedPart::Thigh);
        const bool vagueIsLower = key.kind == LineKind::Leg ? hasThigh && !has(NamedPart::Shin)
                                                            : has(NamedPart::UpperArm) && !has(NamedPart::Forearm);
        const auto rank = [&](JointIndex joint) {
            const JointName& name = tree_[joint].name;
            const bool vague = name.part == NamedPart::Leg || name.part == NamedPart::Arm;
            return vague && vagueIsLower ? lowerRank : placeOfPart(name).rank;
        };
        // A handle that moves no skin yields to a joint of the same part that does, and half a pelvis to its thigh.
        std::erase_if(line, [&, all = line](JointIndex joint) {
            const auto replaces = [&](JointIndex other) { return tree_[other].deforms && rank(other) == rank(joint); };
            return (hasThigh && rank(joint) == girdleRank) ||
                   (!tree_[joint].deforms && std::ranges::any_of(all, replaces));
        });
        const auto number = [&](JointIndex joint) {
            const JointName& name = tree_[joint].name;
            return std::pair(name.metacarpal ? -1 : static_cast<int>(name.helper), name.number);
        };
        const JointIndex start =
            std::ranges::min(line, {}, [&](JointIndex j) { return std::pair(rank(j), number(j)); });
        std::map<std::string, float> reaches; // For each stem, from the start to the nearest joint of that stem.
        for (const JointIndex joint : line) {
            float& reach = reaches.try_emplace(tree_[joint].stem, tree_.size()).first->second;
            reach = key.kind == LineKind::Finger ? 0 : std::min(reach, tree_.distance(start, joint));
        }
        std::ranges::stable_sort(line, {}, [&](JointIndex joint) {
            return std::tuple(rank(joint), reaches[tree_[joint].stem], number(joint), tree_.distance(start, joint));
        });
        for (int i = 0; i < std::ssize(line); ++i)
            members_[line[i]] = Member{key, rank(line[i]), i};
    }

    /// A trunk whose spine has no telling names is the way from the legs up to the neck.
    void addUnnamedSpine() {
        const PartLine& leg = line({LineKind::Leg, Side::Left});
        if (leg.empty() || line({}).empty() || member(line({}).front()).rank <= spineRank)
            return;
        PartLine& trunk = lines_[{}];
        for (JointIndex joint = tree_.parent(trunk.front()); joint != noJoint && !tree_.isAncestor(joint, leg.front());
             joint = tree_.parent(joint))
            if (tree_[joint].carries && !members_[joint]) {
                trunk.insert(trunk.begin(), joint);
                members_[joint] = Member{{}, spineRank};
            }
        renumber(trunk);
    }

    /// Auto-Rig Pro starts an upper arm or a thigh with its twist joint, and the joint of that name half-way down.
    void addIfPivot(JointIndex twist) {
        const std::optional<Member> own = memberAt(twist);
        if (!own || own->rank != upperRank || !own->line.side || !lines_.contains(own->line))
            return;
        PartLine& limb = lines_[own->line];
        const auto ofRank = [&](int rank) {
            return std::ranges::find(limb, rank, [&](JointIndex j) { return member(j).rank; });
        };
        const auto upper = ofRank(upperRank);
        const auto lower = ofRank(lowerRank);
        if (upper == limb.end() || lower == limb.end() || tree_[twist].name.part != tree_[*upper].name.part ||
            tree_.isAncestor(*upper, twist) || tree_.distance(twist, *lower) < 1.3F * tree_.distance(*upper, *lower))
            return;
        members_[twist] = own;
        limb.insert(upper, twist);
        renumber(limb);
    }

    void renumber(const PartLine& joints) {
        for (int i = 0; i < std::ssize(joints); ++i)
            members_[joints[i]].value().order = i;
    }

    const Member& member(JointIndex joint) const { return members_[joint].value(); }

    const PartLine& line(const LineKey& key) const {
        static const PartLine none;
        const auto found = lines_.find(key);
        return found == lines_.end() ? none : found->second;
    }

    /// The line that a line starts from.
    const PartLine& lineBefore(const LineKey& key) const {
        return line(key.kind == LineKind::Finger ? LineKey{LineKind::Arm, key.side} : LineKey());
    }

    JointIndex memberAbove(JointIndex joint) const {
        do
            joint = tree_.parent(joint);
        while (joint != noJoint && !members_[joint]);
        return joint;
    }

    /// The names then fit several limbs each, as in a file of two people, on a spider, or where they have no sides.
    bool repeatsLimbs() const {
        constexpr float apart = 0.25F; // Of the body's size: further than along one bone.
        int repeated = 0;
        for (const auto& entry : lines_) {
            const PartLine& joints = entry.second;
            const auto hasNamesake = [&](JointIndex a) {
                return std::ranges::any_of(joints, [&](JointIndex b) {
                    return tree_[a].stem == tree_[b].stem && !tree_.isAncestor(a, b) && !tree_.isAncestor(b, a) &&
                           (member(a).rank == endRank || tree_.distance(a, b) > apart * tree_.size());
                });
            };
            if (entry.first.kind != LineKind::Trunk && std::ranges::any_of(joints, hasNamesake))
                repeated += entry.first.side ? 1 : 2;
        }
        return repeated > 1;
    }

    /// True for an animal, whose front legs are of another family than its back legs. Its shape tells more than its
    /// names.
    bool hasOtherLegs() const {
        std::map<std::string, int> counts;
        for (JointIndex joint = 0; joint < tree_.count(); ++joint)
            if (const JointTree::Facts& own = tree_[joint]; own.deforms && own.name.side && own.name.trust() == 1 &&
                                                            own.name.part >= NamedPart::Leg &&
                                                            own.name.part <= NamedPart::Foot)
                ++counts[own.family];
        const int own = std::exchange(counts[family_], 0);
        return std::ranges::any_of(counts,
                                   [&](const auto& entry) { return entry.second > 0 && 4 * entry.second >= 3 * own; });
    }

    /// True when the tree runs down the trunk, as in captures from a headset.
    bool hangsFromHead() const {
        const PartLine& trunk = line({});
        return trunk.size() > 2 && memberAbove(trunk[0]) == trunk[1] && memberAbove(trunk[1]) == trunk[2];
    }

    /// The last joint of the spine that is lower than the shoulder. Some rigs call the neck and head spine too.
    JointIndex chestFor(JointIndex shoulder) const {
        const PartLine& trunk = line({});
        const bool namesNeck =
            std::ranges::any_of(trunk, [&](JointIndex joint) { return member(joint).rank == upperRank; });
        JointIndex chest = noJoint;
        for (const JointIndex joint : trunk) {
            const Vec3 up = tree_[trunk.back()].position - tree_[trunk.front()].position;
            const bool lower = (tree_[shoulder].position - tree_[joint].position).dot(up) > 0;
            if (member(joint).rank <= spineRank && (namesNeck || lower))
                chest = joint;
        }
        return chest;
    }

    /// The joint that this one belongs under; noJoint when the names show none.
    JointIndex jointBefore(JointIndex joint) const {
        const Member& own = member(joint);
        if (own.order > 0 && own.line.kind != LineKind::Face)
            return line(own.line)[own.order - 1];
        const PartLine& before = lineBefore(own.line);
        const auto ifRank = [&](JointIndex one, int least, int most) {
            return member(one).rank >= least && member(one).rank <= most ? one : noJoint;
        };
        if (before.empty() || own.line.kind == LineKind::Trunk)
            return noJoint;
        if (own.line.kind == LineKind::Face)
            return ifRank(before.back(), lowerRank, lowerRank);
        if (own.line.kind == LineKind::Finger) {
            const auto gap = [&](JointIndex other) {
                return std::pair(-member(other).rank, tree_.distance(other, joint));
            };
            return ifRank(std::ranges::min(before, {}, gap), lowerRank, endRank);
        }
        if (!own.line.side || own.rank > upperRank) // A hand may be all that there is of an arm.
            return noJoint;
        if (own.line.kind == LineKind::Arm)
            return chestFor(joint);
        // A trunk of one joint has to bend at the waist, so the legs cannot hang from it.
        const bool startsAtHips = before.size() > 1 && member(before[1]).rank <= spineRank;
        return ifRank(before.front(), girdleRank, startsAtHips ? spineRank : girdleRank);
    }

    /// Unlike a root on the floor.
    bool isByHips(JointIndex joint) const {
        const PartLine& left = line({LineKind::Leg, Side::Left});
        const PartLine& right = line({LineKind::Leg, Side::Right});
        const Vec3& place = tree_[joint].position;
        if (left.size() < 2 || right.size() < 2)
            return tree_.isInTrunk(place);
        const auto gap = [&](JointIndex a, JointIndex b) {
            return ((tree_[a].position + tree_[b].position) / 2 - place).norm();
        };
        return gap(left.front(), right.front()) < gap(left.back(), right.back());
    }

    /// Many rigs fork into legs and spine at a joint with no telling name, just above the one that they call the hips.
    bool hangsFromFork(JointIndex joint) const {
        const Member& own = member(joint);
        const PartLine& trunk = line({});
        const JointIndex fork = tree_.commonAncestor(joint, trunk.empty() ? line(own.line).front() : trunk.front());
        const bool isLimb = own.line.kind == LineKind::Leg || own.line.kind == LineKind::Arm;
        const bool mayStart = own.line.kind == LineKind::Trunk || (isLimb && own.rank <= upperRank);
        if (fork == noJoint || fork == joint || !mayStart || !isByHips(fork))
            return false;
        for (JointIndex above = tree_.parent(joint); above != fork; above = tree_.parent(above))
            if (const JointTree::Facts& on = tree_[above];
                !on.deforms && !on.name.side && on.name.part != NamedPart::None)
                return false; // That is a control rig's copy of the spine.
        return true;
    }

    /// True when both limbs of a pair start from `above`, or there is no other.
    bool startsLikeItsTwin(const Member& own, JointIndex above) const {
        const PartLine& twin = line({own.line.kind, own.line.side == Side::Left ? Side::Right : Side::Left});
        return twin.empty() || std::ranges::any_of(twin, [&](JointIndex other) {
                   return member(other).rank == own.rank && memberAbove(other) == above;
               });
    }

    /// Numbers may count inward along a line, and a wrist may hang from its hand.
    bool isNearerToBody(JointIndex joint, JointIndex other) const {
        const LineKey& key = member(other).line;
        const PartLine& before = lineBefore(key).empty() ? line(key) : lineBefore(key);
        const bool fromItsEnd = !lineBefore(key).empty() && key.kind != LineKind::Trunk && key.kind != LineKind::Leg;
        const JointIndex start = fromItsEnd ? before.back() : before.front();
        return tree_.distance(start, joint) <= tree_.distance(start, other);
    }

    bool mayFollow(JointIndex above, JointIndex joint, JointIndex before) const {
        const Member& own = member(joint);
        const Member& other = member(above);
        // A side in a name may be wrong. A joint that is nearer to the other side's belongs there.
        if (other.line.side && other.line.side != own.line.side &&
            tree_.distance(above, joint) >= tree_.distance(before, joint))
            return false;
        if (other.line.kind == own.line.kind && other.line.part == own.line.part) {
            if (other.line != own.line)
                return other.rank < own.rank;
            return other.order < own.order || (other.rank - own.rank <= 1 && isNearerToBody(above, joint));
        }
        switch (own.line.kind) {
        case LineKind::Trunk:
            return false;
        case LineKind::Face:
            return above == before || (other.line.kind == LineKind::Trunk && other.rank == lowerRank);
        case LineKind::Finger:
            return other.line.kind == LineKind::Arm
                       ? other.rank >= member(line(other.line).back()).rank
                       : other.line.kind == LineKind::Finger &&
                             (tree_[above].name.metacarpal || tree_[above].name.number <= 0);
        default:
            return other.line.kind == LineKind::Trunk && own.rank <= upperRank &&
                   (above == before || startsLikeItsTwin(own, above));
        }
    }

    /// True when a joint that comes before this one lies between it and its parent, and yet is not above it.
    bool passesOver(JointIndex joint) const {
        const Member& own = member(joint);
        const JointIndex parent = tree_.parent(joint);
        const JointIndex above = memberAbove(joint);
        const float bone = tree_.distance(parent, joint);
        const auto liesBetween = [&](JointIndex other) {
            const Member& it = member(other);
            const float from = tree_.distance(parent, other);
            const float to = tree_.distance(other, joint);
            if (tree_.isAncestor(other, joint) || std::min(from, to) < 0.15F * bone || std::max(from, to) >= bone)
                return false;
            // Beside a spine there may be a belly, and beside a thigh its twist joint.
            if (it.line.kind == LineKind::Trunk && it.rank == spineRank)
                return from + to < (own.line.kind == LineKind::Trunk ? 1.15F : 1.5F) * bone;
            return it.line.kind == LineKind::Finger ||
                   (it.rank < own.rank &&
                    (above == noJoint || member(above).line != it.line || member(above).rank < it.rank));
        };
        const auto isSpineBetween = [&](JointIndex other) {
            return member(other).rank == spineRank && liesBetween(other);
        };
        return std::ranges::any_of(std::span(line(own.line)).first(own.order), liesBetween) ||
               (own.line.kind == LineKind::Arm && own.order == 0 && std::ranges::any_of(line({}), isSpineBetween));
    }

    bool hangsRightly(JointIndex joint, JointIndex before) const {
        const JointIndex above = memberAbove(joint);
        return (above == noJoint ? hangsFromFork(joint) : mayFollow(above, joint, before)) && !passesOver(joint);
    }

    void mendTwist(JointIndex joint) {
        const std::optional<Member> own = memberAt(joint);
        const JointIndex above = memberAbove(joint);
        if (!own || !own->line.side ||
            (above != noJoint && member(above).line.kind == own->line.kind &&
             tree_.distance(above, joint) < 0.3F * tree_.size()))
            return;
        for (const JointIndex bone : line(own->line))
            if (tree_[bone].name.part == tree_[joint].name.part)
                return tree_.hang(joint, bone);
    }

    /// Some rigs have no wrist, but a palm bone for each finger, and those start at one point. One of them then carries
    /// the rest of the hand.
    void gatherPalms(Side side) {
        const PartLine& arm = line({LineKind::Arm, side});
        if (arm.empty() || member(arm.back()).rank != lowerRank)
            return;
        PartLine tops;
        for (const auto& [key, joints] : lines_) {
            JointIndex top = joints.front();
            while (top != noJoint && tree_.parent(top) != arm.back())
                top = tree_.parent(top);
            if (key.kind == LineKind::Finger && top != noJoint)
                tops.push_back(top);
        }
        const auto palm = std::find_if(tops.rbegin(), tops.rend(), [&](JointIndex top) {
            return std::ranges::any_of(tops, [&](JointIndex other) {
                return other != top && tree_.distance(top, other) < 1e-3F * tree_.size();
            });
        });
        for (std::size_t i = 0; i < tops.size() && palm != tops.rend(); ++i)
            tree_.hang(tops[i], *palm);
    }

    JointTree& tree_;
    std::string family_;
    std::vector<std::optional<Member>> members_;
    std::map<LineKey, PartLine> lines_;
};

} // namespace

void hangByNames(JointTree& tree) {
    NamedBody(tree).mend();
}

} // namespace understudy
