#include "core/import/anatomy/named_body.h"

// A joint hangs rightly when the nearest named joint above it comes before it in its line, or is where that line
// starts, and none is passed over.

namespace understudy {
namespace anatomy {
namespace {

class Mender {
public:
    explicit Mender(JointTree& tree) : tree_(tree), body_(tree) {}

    void mend() {
        if (body_.repeatsLimbs() || body_.hasOtherLegs())
            return;
        const bool fromHead = body_.hangsFromHead();
        for (const auto& [key, line] : body_.lines())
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
            if (tree_[joint].name.twist && tree_[joint].carries && !body_.isMember(joint))
                mendTwist(joint);
        for (const Side side : allOf<Side>())
            gatherPalms(side);
    }

private:
    /// The last joint of the spine that is lower than the shoulder. Some rigs call the neck and head spine too.
    JointIndex chestFor(JointIndex shoulder) const {
        const PartLine& trunk = body_.line({});
        const bool namesNeck =
            std::ranges::any_of(trunk, [&](JointIndex joint) { return body_.member(joint).rank == upperRank; });
        JointIndex chest = noJoint;
        for (const JointIndex joint : trunk) {
            const Vec3 up = tree_[trunk.back()].position - tree_[trunk.front()].position;
            const bool lower = (tree_[shoulder].position - tree_[joint].position).dot(up) > 0;
            if (body_.member(joint).rank <= spineRank && (namesNeck || lower))
                chest = joint;
        }
        return chest;
    }

    /// The joint that this one belongs under; noJoint when the names show none.
    JointIndex jointBefore(JointIndex joint) const {
        const Member& own = body_.member(joint);
        if (own.order > 0 && own.line.kind != LineKind::Face)
            return body_.line(own.line)[own.order - 1];
        const PartLine& before = body_.lineBefore(own.line);
        const auto ifRank = [&](JointIndex one, int least, int most) {
            return body_.member(one).rank >= least && body_.member(one).rank <= most ? one : noJoint;
        };
        if (before.empty() || own.line.kind == LineKind::Trunk)
            return noJoint;
        if (own.line.kind == LineKind::Face)
            return ifRank(before.back(), lowerRank, lowerRank);
        if (own.line.kind == LineKind::Finger) {
            const auto gap = [&](JointIndex other) {
                return std::pair(-body_.member(other).rank, tree_.distance(other, joint));
            };
            return ifRank(std::ranges::min(before, {}, gap), lowerRank, endRank);
        }
        if (!own.line.side || own.rank > upperRank) // A hand may be all that there is of an arm.
            return noJoint;
        if (own.line.kind == LineKind::Arm)
            return chestFor(joint);
        // A trunk of one joint has to bend at the waist, so the legs cannot hang from it.
        const bool startsAtHips = before.size() > 1 && body_.member(before[1]).rank <= spineRank;
        return ifRank(before.front(), girdleRank, startsAtHips ? spineRank : girdleRank);
    }

    /// True for a joint near the hips, and false for a root on the floor.
    bool isByHips(JointIndex joint) const {
        const PartLine& left = body_.line({LineKind::Leg, Side::Left});
        const PartLine& right = body_.line({LineKind::Leg, Side::Right});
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
        const Member& own = body_.member(joint);
        const PartLine& trunk = body_.line({});
        const JointIndex fork =
            tree_.commonAncestor(joint, trunk.empty() ? body_.line(own.line).front() : trunk.front());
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
        const PartLine& twin = body_.line({own.line.kind, own.line.side == Side::Left ? Side::Right : Side::Left});
        return twin.empty() || std::ranges::any_of(twin, [&](JointIndex other) {
                   return body_.member(other).rank == own.rank && body_.memberAbove(other) == above;
               });
    }

    /// Numbers may count inward along a line, and a wrist may hang from its hand.
    bool isNearerToBody(JointIndex joint, JointIndex other) const {
        const LineKey& key = body_.member(other).line;
        const PartLine& before = body_.lineBefore(key).empty() ? body_.line(key) : body_.lineBefore(key);
        const bool fromItsEnd =
            !body_.lineBefore(key).empty() && key.kind != LineKind::Trunk && key.kind != LineKind::Leg;
        const JointIndex start = fromItsEnd ? before.back() : before.front();
        return tree_.distance(start, joint) <= tree_.distance(start, other);
    }

    bool mayFollow(JointIndex above, JointIndex joint, JointIndex before) const {
        const Member& own = body_.member(joint);
        const Member& other = body_.member(above);
        // A side in a name may be wrong. A joint that is nearer to the other side's belongs there.
        if (other.line.side && other.line.side != own.line.side &&
            tree_.distance(above, joint) >= tree_.distance(before, joint))
            return false;
        if (other.line.kind == own.line.kind && other.line.part == own.line.part) {
            if (other.line != own.line)
                return other.rank < own.rank;
            // A tail may bear the spine's name, and count on from it.
            const bool countsOn =
                tree_[above].stem == tree_[joint].stem && tree_[above].name.number + 1 == tree_[joint].name.number;
            return countsOn || other.order < own.order || (other.rank - own.rank <= 1 && isNearerToBody(above, joint));
        }
        switch (own.line.kind) {
        case LineKind::Trunk:
            return false;
        case LineKind::Face:
            return above == before || (other.line.kind == LineKind::Trunk && other.rank == lowerRank);
        case LineKind::Finger:
            return other.line.kind == LineKind::Arm
                       ? other.rank >= body_.member(body_.line(other.line).back()).rank
                       : other.line.kind == LineKind::Finger &&
                             (tree_[above].name.metacarpal || tree_[above].name.number <= 0);
        default:
            return other.line.kind == LineKind::Trunk && own.rank <= upperRank &&
                   (above == before || startsLikeItsTwin(own, above));
        }
    }

    /// True when a joint that comes before this one lies between it and its parent, and yet is not above it.
    bool passesOver(JointIndex joint) const {
        const Member& own = body_.member(joint);
        const JointIndex parent = tree_.parent(joint);
        const JointIndex above = body_.memberAbove(joint);
        const float bone = tree_.distance(parent, joint);
        const auto liesBetween = [&](JointIndex other) {
            const Member& it = body_.member(other);
            const float from = tree_.distance(parent, other);
            const float to = tree_.distance(other, joint);
            if (tree_.isAncestor(other, joint) || std::min(from, to) < 0.15F * bone || std::max(from, to) >= bone)
                return false;
            // Beside a spine there may be a belly, and beside a thigh its twist joint.
            if (it.line.kind == LineKind::Trunk && it.rank == spineRank)
                return from + to < (own.line.kind == LineKind::Trunk ? 1.15F : 1.5F) * bone;
            return it.line.kind == LineKind::Finger ||
                   (it.rank < own.rank &&
                    (above == noJoint || body_.member(above).line != it.line || body_.member(above).rank < it.rank));
        };
        const auto isSpineBetween = [&](JointIndex other) {
            return body_.member(other).rank == spineRank && liesBetween(other);
        };
        return std::ranges::any_of(std::span(body_.line(own.line)).first(own.order), liesBetween) ||
               (own.line.kind == LineKind::Arm && own.order == 0 &&
                std::ranges::any_of(body_.line({}), isSpineBetween));
    }

    bool hangsRightly(JointIndex joint, JointIndex before) const {
        const JointIndex above = body_.memberAbove(joint);
        return (above == noJoint ? hangsFromFork(joint) : mayFollow(above, joint, before)) && !passesOver(joint);
    }

    void mendTwist(JointIndex joint) {
        const std::optional<Member> own = body_.memberAt(joint);
        const JointIndex above = body_.memberAbove(joint);
        if (!own || !own->line.side ||
            (above != noJoint && body_.member(above).line.kind == own->line.kind &&
             tree_.distance(above, joint) < 0.3F * tree_.size()))
            return;
        for (const JointIndex bone : body_.line(own->line))
            if (tree_[bone].name.part == tree_[joint].name.part)
                return tree_.hang(joint, bone);
    }

    /// Some rigs have no wrist, but a palm bone for each finger, and those start at one point. One of them then carries
    /// the rest of the hand.
    void gatherPalms(Side side) {
        const PartLine& arm = body_.line({LineKind::Arm, side});
        if (arm.empty() || body_.member(arm.back()).rank != lowerRank)
            return;
        PartLine tops;
        for (const auto& [key, joints] : body_.lines()) {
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
    NamedBody body_;
};

} // namespace
} // namespace anatomy

void hangByNames(JointTree& tree) {
    anatomy::Mender(tree).mend();
}

} // namespace understudy
