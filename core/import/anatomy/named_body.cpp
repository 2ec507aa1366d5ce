#include "core/import/anatomy/named_body.h"

#include <utility>

namespace understudy::anatomy {
namespace {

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

} // namespace

NamedBody::NamedBody(const JointTree& tree) : tree_(tree), members_(tree.count()) {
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

std::string NamedBody::commonestFamily() const {
    std::map<std::string, int> counts{{"", 0}};
    for (JointIndex joint = 0; joint < tree_.count(); ++joint)
        if (const JointTree::Facts& own = tree_[joint]; own.name.part != NamedPart::None && !own.name.helper)
            counts[own.family] += static_cast<int>(own.deforms && !own.isCopy);
    return std::ranges::max_element(counts, {}, &decltype(counts)::value_type::second)->first;
}

std::optional<Member> NamedBody::memberAt(JointIndex joint) const {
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

void NamedBody::arrange(const LineKey& key, PartLine& line) {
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
    // A control that moves no skin is dropped if a joint of the same part does move some. Half a pelvis is dropped in
    // favour of its thigh.
    std::erase_if(line, [&, all = line](JointIndex joint) {
        const auto replaces = [&](JointIndex other) { return tree_[other].deforms && rank(other) == rank(joint); };
        return (hasThigh && rank(joint) == girdleRank) || (!tree_[joint].deforms && std::ranges::any_of(all, replaces));
    });
    const auto number = [&](JointIndex joint) {
        const JointName& name = tree_[joint].name;
        return std::pair(name.metacarpal ? -1 : static_cast<int>(name.helper), name.number);
    };
    const JointIndex start = std::ranges::min(line, {}, [&](JointIndex j) { return std::pair(rank(j), number(j)); });
    std::map<std::string, float> reaches; // For each stem, from the start to the nearest joint of that stem.
    for (const JointIndex joint : line) {
        float& reach = reaches.try_emplace(tree_[joint].stem, tree_.size()).first->second;
        reach = key.kind == LineKind::Finger ? 0 : std::min(reach, tree_.distance(start, joint));
    }
    std::ranges::stable_sort(line, {}, [&](JointIndex joint) {
        return std::tuple(rank(joint), reaches[tree_[joint].stem], number(joint), tree_.distance(start, joint));
    });
    if (key.kind == LineKind::Trunk && tree_[start].carries)
        sortAwayFromLegs(line, rank);
    for (int i = 0; i < std::ssize(line); ++i)
        members_[line[i]] = Member{key, rank(line[i]), i};
}

void NamedBody::addUnnamedSpine() {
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

void NamedBody::addIfPivot(JointIndex twist) {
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

void NamedBody::renumber(const PartLine& joints) {
    for (int i = 0; i < std::ssize(joints); ++i)
        members_[joints[i]].value().order = i;
}

const Member& NamedBody::member(JointIndex joint) const {
    return members_[joint].value();
}

const PartLine& NamedBody::line(const LineKey& key) const {
    static const PartLine none;
    const auto found = lines_.find(key);
    return found == lines_.end() ? none : found->second;
}

const PartLine& NamedBody::lineBefore(const LineKey& key) const {
    return line(key.kind == LineKind::Finger ? LineKey{LineKind::Arm, key.side} : LineKey());
}

JointIndex NamedBody::memberAbove(JointIndex joint) const {
    do
        joint = tree_.parent(joint);
    while (joint != noJoint && !members_[joint]);
    return joint;
}

bool NamedBody::repeatsLimbs() const {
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

bool NamedBody::hasOtherLegs() const {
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

bool NamedBody::hangsFromHead() const {
    const PartLine& trunk = line({});
    return trunk.size() > 2 && memberAbove(trunk[0]) == trunk[1] && memberAbove(trunk[1]) == trunk[2];
}

void NamedBody::sortAwayFromLegs(PartLine& trunk, const std::function<int(JointIndex)>& rank) const {
    Eigen::AlignedBox3f legs;
    for (const Side side : allOf<Side>())
        for (const JointIndex joint : line({LineKind::Leg, side}))
            legs.extend(tree_[joint].position);
    if (!legs.isEmpty())
        std::ranges::stable_sort(trunk, {}, [&](JointIndex joint) {
            return std::pair(rank(joint),
                             std::lround(100 * (tree_[joint].position - legs.center()).norm() / tree_.size()));
        });
}

} // namespace understudy::anatomy
