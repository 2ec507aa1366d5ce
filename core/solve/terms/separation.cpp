#include "core/collision/segment_pairs.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

using Line = std::array<WideVec3, 2>;

/// From the nearest point of `b` to the nearest point of `a`. Nearly parallel lines give the offset of their middles,
/// so that the answer is continuous.
WideVec3 offsetBetween(const Line& a, const Line& b) {
    const WideVec3 u = a[1] - a[0];
    const WideVec3 v = b[1] - b[0];
    const WideVec3 middles = (a[0] + a[1] - b[0] - b[1]) * 0.5F;
    // Minimises |middles + s u - t v|^2 + ridge (s^2 + t^2), and then holds s and t to their lines in turn.
    const WideFloat ridge = 0.01F * (u.squaredNorm() + v.squaredNorm()) + 1e-12F;
    const WideFloat uu = u.squaredNorm() + ridge;
    const WideFloat vv = v.squaredNorm() + ridge;
    const WideFloat uv = u.dot(v);
    WideFloat s = clamp((uv * v.dot(middles) - vv * u.dot(middles)) / (uu * vv - uv * uv), -0.5F, 0.5F);
    const WideFloat t = clamp((v.dot(middles) + s * uv) / vv, -0.5F, 0.5F);
    s = clamp((t * uv - u.dot(middles)) / uu, -0.5F, 0.5F);
    return middles + u * s - v * t;
}

class SeparationTerm : public Term {
public:
    SeparationTerm(const Actor& actor, const Actor& other, const SolvedFrames& solved)
        : actor_(actor), other_(other), solved_(solved), strength_(actor.effect(Stage::PushOut)),
          pairs_(alone() ? segmentPairs(actor.body) : segmentPairs(actor.body, other.body)) {
        std::erase_if(pairs_, [&](const SegmentPair& pair) {
            const int limb = actor.body[pair.probe].limb;
            return (limb != noLimb && !actor.freeLimbs[limb]) || pair.hulls == 0;
        });
        const bool trusted = alone() && actor.trustsPerformer();
        const std::vector<SegmentPair> own = trusted ? segmentPairs(actor.performer) : std::vector<SegmentPair>();
        for (const SegmentPair& pair : pairs_) {
            SegmentPair twin{actor.performer.counterpart(actor.body, pair.probe),
                             other.performer.counterpart(other.body, pair.obstacle), 0};
            for (const SegmentPair& known : own)
                if (known.probe == twin.probe && known.obstacle == twin.obstacle)
                    twin = known;
            performersPairs_.push_back(twin);
        }
        allowed_.assign(trusted || strength_ < 1 ? pairs_.size() : 0, std::vector<float>(solved.count()));
        buried_.resize(alone() ? solved.count() : 0);
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const PosedActor& others = pose.actors[other_.index];
        if (alone())
            pose.samples.write(buried_, handsDepth(posed.proxy, pose.samples));
        for (std::size_t p = 0; p < allowed_.size(); ++p) {
            WideFloat allowed =
                min(depthOf(posed.performer, others.performer, performersPairs_[p]) * actor_.sizeRatio(),
                    pairs_[p].give + tuning::ownDepth * actor_.body.scale());
            if (strength_ < 1)
                allowed = max(allowed, depthOf(posed.proxy, others.proxy, pairs_[p]) * (1 - strength_));
            pose.samples.write(allowed_[p], allowed);
        }
    }

    void plan() override {
        if (!alone())
            return;
        buried_ = solved_.smoothed(buried_, tuning::touchEase);
        for (float& value : buried_)
            value = smoothStep(tuning::clearableDepth, tuning::buriedDepth, value);
    }

    void follow(const FramePose& /*pose*/, float seconds) override {
        buried_[0] = smoothStep(tuning::clearableDepth, tuning::buriedDepth,
                                liveBuried_.follow(buried_[0], seconds, tuning::touchEase));
    }

    WideFloat evaluate(FramePose& pose) const override {
        const PosedProxy& proxy = pose.actors[actor_.index].proxy;
        return vectorised([&] {
            const std::optional<WideBox> others =
                alone() ? std::nullopt : std::optional(pose.actors[other_.index].proxy.box());
            WideFloat cost = 0;
            bool probeIsFar = false;
            for (std::size_t p = 0; p < pairs_.size(); ++p) {
                const SegmentPair& pair = pairs_[p];
                if (const Ball& probe = proxy.bounds(pair.probe);
                    others && (p == 0 || pair.probe != pairs_[p - 1].probe))
                    probeIsFar = allLanes(others->gapTo({probe.centre, probe.centre}) >
                                          probe.radius + tuning::skinWatch * actor_.body.scale());
                if (probeIsFar)
                    continue;
                const WideFloat allowed = allowed_.empty() ? pair.give : max(pose.samples.read(allowed_[p]), pair.give);
                const WideFloat margin = tuning::skinWatch * actor_.body.scale() - allowed;
                const SegmentObstacle obstacle(pose.actors[other_.index].proxy, pair.obstacle);
                const WideMask near = obstacle.mayReach(proxy.bounds(pair.probe), margin);
                if (!anyLane(near))
                    continue;
                if (const Overlaps overlaps = findOverlaps(proxy, pair.probe, obstacle,
                                                           {.hulls = pair.hulls, .margin = margin, .lanes = near});
                    !overlaps.empty())
                    cost += separate(pose, p, overlaps, allowed);
            }
            return cost;
        });
    }

private:
    bool alone() const { return &actor_ == &other_; }

    static WideFloat depthOf(const PosedProxy& proxy, const PosedProxy& solid, const SegmentPair& pair,
                             const WideMask& lanes = true) {
        return depthIn(proxy, pair.probe, pair.hulls, SegmentObstacle(solid, pair.obstacle), lanes);
    }

    /// How deep hands that are near each other, or their forearms, are in the trunk, in lengths of the arm.
    WideFloat handsDepth(const PosedProxy& proxy, const Bundle& samples) const {
        const WideMask together = samples.gather([&](int sample) { return !actor_.claspSides[sample].isZero(); });
        WideFloat deepest = 0;
        if (!anyLane(together))
            return deepest;
        for (const SegmentPair& pair : pairs_)
            if (const Segment& probe = actor_.body[pair.probe];
                pair.obstacle == trunkSegment && onArm(actor_, pair.probe) && probe.kind != SegmentKind::Upper)
                deepest =
                    max(deepest, depthOf(proxy, proxy, pair, together) / actor_.body.rig().limbs[probe.limb].length);
        return deepest;
    }

    static bool onArm(const Actor& actor, int segment) {
        return actor.body[segment].limb != noLimb && !actor.body.rig().limbs[actor.body[segment].limb].isLeg;
    }

    WideLoss lossOf(const SegmentPair& pair, const Bundle& samples) const {
        const bool ownArm = alone() && onArm(actor_, pair.probe);
        RobustLoss loss = ownArm ? tuning::armClearance : alone() ? tuning::legClearance : tuning::bodyClearance;
        if (actor_.body.evidence() != SurfaceEvidence::Mesh)
            loss = {loss.tolerance * tuning::guessedClearance, loss.force / tuning::guessedClearance, loss.finishing};
        const WideFloat clasped = ownArm ? samples.read(actor_.clasped) : 0;
        if (!anyLane(clasped > 0))
            return {loss.tolerance, loss.force, loss.finishing};
        const WideFloat logSoftening =
            actor_.body[pair.probe].kind == SegmentKind::Upper ? std::log(tuning::upperArmSoftening)
            : onArm(actor_, pair.obstacle)                     ? std::log(tuning::armOnArmSoftening)
                                           : std::log(tuning::buriedSoftening) * samples.read(buried_);
        const WideFloat share = exp(logSoftening * clasped);
        return {loss.tolerance, loss.force * share, loss.finishing * sqrt(share)};
    }

    WideFloat separate(FramePose& pose, std::size_t p, const Overlaps& overlaps, const WideFloat& allowed) const {
        const SegmentPair& pair = pairs_[p];
        const SegmentObstacle obstacle(pose.actors[other_.index].proxy, pair.obstacle);
        const float scale = actor_.body.scale();
        const WideFloat doubt = overlaps.deepest(0) - allowed - tuning::plainDepth * scale;
        const WideMask clasped = areClasped(pose.samples, pair);
        WideVec3 side =
            anyLane(doubt > 0 || (clasped && !alone())) ? performersSide(pose.samples, p) : WideVec3::zero();
        if (alone() && anyLane(clasped))
            side = where(clasped, pose.samples.read(actor_.claspSides) * (pair.probe < pair.obstacle ? 1.0F : -1.0F),
                         side);
        // An arm makes way for the rest of its body, and never pushes it.
        const bool yields = alone() && onArm(actor_, pair.probe) && !onArm(actor_, pair.obstacle);
        const WideLoss loss = lossOf(pair, pose.samples);
        WideFloat cost = 0;
        for (Overlap overlap : overlaps) {
            // Hands that come to each other back to back would stay so, unless they may pass.
            overlap.lanes = overlap.lanes && !(clasped && overlap.normal.dot(side) < 0);
            const PosedHull hull = pose.actors[actor_.index].proxy.hull(pair.probe, overlap.hull);
            if (const WideMask deep = overlap.lanes && doubt > 0 && overlap.depth > allowed; anyLane(deep))
                measureToward(overlap, hull, obstacle, side * (tuning::leaning * doubt), deep);
            if (yields)
                overlap.obstacleLink = actor_.baseOf(actor_.body[pair.probe].limb);
            cost += pose.pushOut(hull, overlap, allowed, loss, scale);
        }
        return cost;
    }

    /// Where a pair is a hand and a hand or forearm, which hold on to each other.
    WideMask areClasped(const Bundle& samples, const SegmentPair& pair) const {
        const auto holds = [&](const Actor& actor, int segment) -> WideMask {
            if (actor.body[segment].kind < SegmentKind::Lower || !onArm(actor, segment))
                return false;
            const Side side = Site::endOf(actor.body[segment].limb).side();
            return alone() ? samples.read(actor.clasped) > 0.1F : samples.read(actor.hands[side].holding) > 0.5F;
        };
        if (std::max(actor_.body[pair.probe].kind, other_.body[pair.obstacle].kind) != SegmentKind::End)
            return false;
        return holds(actor_, pair.probe) && holds(other_, pair.obstacle);
    }

    /// The side of the obstacle on which the performer had the probe. The performer's bones do not pass through each
    /// other, so unlike the nearest way out it does not flip from one sample to the next.
    WideVec3 performersSide(const Bundle& samples, std::size_t pair) const {
        const CollisionBody& performer = actor_.performer;
        const auto core = [&](int segment) { return actor_.performersCore(segment, samples); };
        const SegmentPair& own = performersPairs_[pair];
        WideVec3 offset = offsetBetween(core(own.probe), other_.performersCore(own.obstacle, samples));
        if (!alone())
            return directionOr(offset, WideVec3::zero());
        const int limb = performer[own.probe].limb;
        if (const int other = performer[own.obstacle].limb; other != noLimb) {
            // Where they do merge, a leg keeps to its own side, and the earlier arm lies over the later.
            const bool isLeg = performer.rig().limbs[limb].isLeg;
            const Line from = core(isLeg ? performer.firstSegment(other) : trunkSegment);
            const WideVec3 usual = isLeg ? core(performer.firstSegment(limb))[0] - from[0]
                                         : (from[1] - from[0]) * (limb < other ? 1.0F : -1.0F);
            offset += directionOr(usual, WideVec3::zero()) * (tuning::tieBreak * performer.scale());
        }
        return WideQuat(actor_.copied.heading) * directionOr(offset, WideVec3::zero());
    }

    const Actor& actor_;
    const Actor& other_;
    const SolvedFrames& solved_;
    float strength_;
    std::vector<SegmentPair> pairs_;
    std::vector<SegmentPair> performersPairs_; ///< For each of those; with no hulls unless its depth is trusted.
    std::vector<std::vector<float>> allowed_;  ///< Metres of overlap, for each pair and sample; or empty.
    std::vector<float> buried_; ///< For each sample, 0 to 1: the copy has hands that are together too deep to clear.
    Follower<float> liveBuried_;
};

} // namespace

std::unique_ptr<Term> separationTerm(const Actor& actor, const Actor& other, const SolvedFrames& solved) {
    return std::make_unique<SeparationTerm>(actor, other, solved);
}

} // namespace understudy
