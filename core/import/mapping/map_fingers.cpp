#include "core/import/mapping/map_parts.h"
#include "core/rig/fingers.h"

namespace understudy {
namespace {

using FingerChain = std::vector<JointIndex>;

constexpr EnumArray<Finger, NamedPart> fingerParts{
    {NamedPart::Thumb, NamedPart::Index, NamedPart::Middle, NamedPart::Ring, NamedPart::Little}};

/// A metacarpal starts near the wrist and is longer than the way to it.
FingerChain fromKnuckle(const RigShape& rig, JointIndex hand, FingerChain chain) {
    while (chain.size() > 1 && rig.distance(hand, chain[0]) < rig.distance(chain[0], chain[1]))
        chain.erase(chain.begin());
    return chain;
}

void assignFinger(const RigShape& rig, Side side, Finger finger, FingerChain chain, float confidence, RoleMap& roles) {
    // A control rig stacks several joints at each knuckle, and the first turns them all.
    const float apart = chain.empty() ? 0 : 0.01F * rig.reach(chain.front());
    chain.erase(
        std::unique(chain.begin(), chain.end(), [&](JointIndex a, JointIndex b) { return rig.distance(a, b) < apart; }),
        chain.end());
    if (finger != Finger::Thumb)
        chain = fromKnuckle(rig, roles[onSide(Role::LeftHand, side)], std::move(chain));
    for (int segment = 0; segment < std::min(jointsPerFinger, static_cast<int>(chain.size())); ++segment)
        setIfFree(roles, fingerRole(side, finger, segment), chain[segment], confidence);
}

/// True when a finger other than the thumb is named.
bool mapFingersByName(const RigShape& rig, JointIndex hand, Side side, RoleMap& roles) {
    bool anyNamed = false;
    for (const Finger finger : allOf<Finger>()) {
        FingerChain chain;
        for (const JointIndex joint : rig.below(hand)) {
            const JointName& name = rig.name(joint);
            if (name.part == fingerParts[finger] && !name.helper && (finger == Finger::Thumb || !name.metacarpal) &&
                (chain.empty() || rig.skeleton().isAncestor(chain.back(), joint)))
                chain.push_back(joint);
        }
        anyNamed = anyNamed || (finger != Finger::Thumb && !chain.empty());
        if (!roles.has(fingerRole(side, finger, 0)))
            assignFinger(rig, side, finger, chain, 0.9F, roles);
    }
    return anyNamed;
}

/// For each tip below the hand, the joints that lead to it alone. Lone joints beside real chains are sockets.
std::vector<FingerChain> fingerChains(const RigShape& rig, JointIndex hand) {
    const Skeleton& skeleton = rig.skeleton();
    std::vector<FingerChain> chains;
    for (const JointIndex tip : rig.below(hand)) {
        const bool isSocket = rig.name(tip).helper && skeleton.parent(tip) == hand;
        if (rig.mainChild(tip) != noJoint || isSocket || rig.reach(tip) + rig.distance(hand, tip) == 0)
            continue;
        FingerChain& chain = chains.emplace_back(1, tip);
        for (JointIndex up = skeleton.parent(tip); up != hand && skeleton.children(up).size() == 1;
             up = skeleton.parent(up))
            chain.insert(chain.begin(), up);
    }
    if (std::ranges::count_if(chains, [](const FingerChain& chain) { return chain.size() > 1; }) >= 2)
        std::erase_if(chains, [](const FingerChain& chain) { return chain.size() == 1; });
    // Some exporters reach each finger through a joint at the end of the hand's bone, where they all meet.
    const std::vector<FingerChain> whole = chains;
    for (FingerChain& chain : chains) {
        const auto startsThere = [&](const FingerChain& other) {
            return rig.distance(other[0], chain[0]) < 0.01F * rig.reach(hand);
        };
        if (chain.size() > jointsPerFinger && std::ranges::count_if(whole, startsThere) > 1)
            chain.erase(chain.begin());
    }
    return chains;
}

void mapFingersByShape(const RigShape& rig, JointIndex hand, Side side, RoleMap& roles) {
    std::vector<FingerChain> chains = fingerChains(rig, hand);
    if (chains.size() < 2 || chains.size() > enumCount<Finger>)
        return;
    const auto knuckle = [&](const FingerChain& chain) { return fromKnuckle(rig, hand, chain).front(); };
    // The thumb is the nearest to the wrist, at its knuckle and at its tip.
    const auto fromWrist = [&](const FingerChain& chain) {
        if (std::ranges::count(chain, roles[fingerRole(side, Finger::Thumb, 0)]) > 0)
            return 0.0F;
        return 2 * rig.distance(hand, knuckle(chain)) + rig.pathLength(hand, chain.back()) + rig.reach(chain.back());
    };
    std::ranges::sort(chains, {}, fromWrist);
    const FingerChain thumb = chains.front();
    chains.erase(chains.begin());
    assignFinger(rig, side, Finger::Thumb, thumb, 0.55F, roles);

    // The knuckles lie in a row, whose end nearest the thumb is the index finger's.
    const auto across = [&](const FingerChain& from) {
        return
            [&rig, &knuckle, start = knuckle(from)](const FingerChain& to) { return rig.distance(start, knuckle(to)); };
    };
    const FingerChain oneEnd = std::ranges::max(chains, {}, across(chains.front()));
    std::ranges::sort(chains, {}, across(oneEnd));
    if (rig.distance(thumb.back(), knuckle(chains.back())) < rig.distance(thumb.back(), knuckle(chains.front())))
        std::ranges::reverse(chains);
    const int first = static_cast<int>(chains.size() == 1 ? Finger::Middle : Finger::Index);
    for (std::size_t i = 0; i < chains.size(); ++i)
        assignFinger(rig, side, static_cast<Finger>(first + i), chains[i], 0.55F, roles);
}

} // namespace

void mapFingers(const RigShape& rig, Side side, RoleMap& roles) {
    const JointIndex hand = roles[onSide(Role::LeftHand, side)];
    if (hand == noJoint || mapFingersByName(rig, hand, side, roles))
        return;
    mapFingersByShape(rig, hand, side, roles);
}

} // namespace understudy
