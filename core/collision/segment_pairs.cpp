#include "core/collision/segment_pairs.h"

namespace understudy {
namespace {

constexpr float neverMeet = -1;

/// Metres, at a stature of 175 cm, by which a limb's segment may sink into each kind: of the body, or of another limb.
/// Skin and sleeves give way where an upper arm or a thigh lies against the trunk or its twin; a hand stays on the
/// skin.
using Gives = EnumArray<SegmentKind, EnumArray<SegmentKind, float>>;
constexpr Gives armGives{{{
    {},
    {},
    // Trunk, head, upper, lower, end.
    {{0.035F, 0.01F, 0.01F, 0.008F, neverMeet}},
    {{0.004F, 0.003F, 0.005F, 0.005F, 0.005F}},
    {{0.004F, 0.004F, 0.004F, 0.005F, 0.008F}},
}}};
constexpr Gives legGives{{{
    {},
    {},
    {{0.035F, 0.01F, 0.04F, 0.016F, neverMeet}},
    {{neverMeet, 0.005F, 0.016F, 0.005F, 0.005F}},
    {{neverMeet, 0.005F, 0.005F, 0.005F, 0.005F}},
}}};

/// Likewise, by which each kind may sink into another character. The smaller kind of a pair is its probe.
constexpr EnumArray<SegmentKind, float> strangersGives{{0.022F, 0.004F, 0.012F, 0.006F, 0.005F}};

/// A hull this much deeper in a part than it may be, as modelled, is under a skirt or a fold, and is left there.
constexpr float covered = 0.02F;

float giveBetween(const CollisionBody& body, const Segment& probe, const Segment& obstacle) {
    if (probe.limb == noLimb || probe.limb == obstacle.limb || !obstacle.shell)
        return neverMeet;
    const auto isLeg = [&](const Segment& segment) {
        return segment.limb != noLimb && body.rig().limbs[segment.limb].isLeg;
    };
    if (isLeg(probe) && obstacle.limb != noLimb && !isLeg(obstacle)) // The arm's own pair has it.
        return neverMeet;
    return (isLeg(probe) ? legGives : armGives)[probe.kind][obstacle.kind];
}

/// The lesser of the overlaps in the bind pose and in the T-pose, as either may be of our making. They are in the
/// first two lanes.
void excuseModelledOverlaps(SegmentPair& pair, const PosedProxy& atRest) {
    const CollisionBody& body = atRest.body();
    float deepest = pair.give;
    for (std::size_t h = 0; h < body[pair.probe].hulls.size(); ++h) {
        const HullMask one = (HullMask{1} << h) & pair.hulls;
        const WideFloat depths = depthIn(atRest, pair.probe, one, SegmentObstacle(atRest, pair.obstacle));
        const float depth = std::min(depths[0], depths[1]);
        // The trunk's shell takes in the top of the thighs, and so all of a very short one.
        const bool ownSkin = pair.obstacle == trunkSegment && body.rig().limbs[body[pair.probe].limb].isLeg;
        if (depth > (ownSkin ? 0 : pair.give + covered * body.stature()))
            pair.hulls &= ~one;
        else
            deepest = std::max(deepest, depth);
    }
    pair.give = deepest;
}

} // namespace

std::vector<SegmentPair> segmentPairs(const CollisionBody& body) {
    const Character& character = body.character();
    Clip poses(character.reference.local, 2, 1);
    if (character.mesh)
        std::ranges::copy(restPose(character.skeleton), poses.frame(1).begin());
    WidePose world;
    toWorld(character.skeleton, poses, Bundle::of(0, 2), world);
    PosedProxy atRest(body);
    atRest.place(world);
    std::vector<SegmentPair> pairs;
    for (int probe = 0; probe < body.size(); ++probe)
        for (int obstacle = 0; obstacle < body.size(); ++obstacle)
            if (const float give = giveBetween(body, body[probe], body[obstacle]); give != neverMeet) {
                pairs.push_back({probe, obstacle, firmHulls(body[probe]) & (allHulls << body[probe].foldedHulls),
                                 give * body.stature()});
                excuseModelledOverlaps(pairs.back(), atRest);
            }
    return pairs;
}

std::vector<SegmentPair> segmentPairs(const CollisionBody& body, const CollisionBody& other) {
    const float stature = std::min(body.stature(), other.stature());
    std::vector<SegmentPair> pairs;
    for (int probe = 0; probe < body.size(); ++probe)
        for (int obstacle = 0; obstacle < other.size(); ++obstacle)
            if (const SegmentKind kind = body[probe].kind; other[obstacle].shell && kind >= other[obstacle].kind)
                pairs.push_back({probe, obstacle, firmHulls(body[probe]), strangersGives[kind] * stature});
    return pairs;
}

} // namespace understudy
