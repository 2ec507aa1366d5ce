#include "core/collision/segment_pairs.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

using Line = std::array<Vec3, 2>;

/// From the nearest point of `b` to the nearest point of `a`. Nearly parallel lines give the offset of their middles,
/// so that the answer is continuous.
Vec3 offsetBetween(const Line& a, const Line& b) {
    const Vec3 u = a[1] - a[0];
    const Vec3 v = b[1] - b[0];
    const Vec3 middles = (a[0] + a[1] - b[0] - b[1]) / 2;
    // Minimises |middles + s u - t v|^2 + ridge (s^2 + t^2), and then holds s and t to their lines in turn.
    const float ridge = 0.01F * (u.squaredNorm() + v.squaredNorm()) + 1e-12F;
    const float uu = u.squaredNorm() + ridge;
    const float vv = v.squaredNorm() + ridge;
    const float uv = u.dot(v);
    float s = std::clamp((uv * v.dot(middles) - vv * u.dot(middles)) / (uu * vv - uv * uv), -0.5F, 0.5F);
    const float t = std::clamp((v.dot(middles) + s * uv) / vv, -0.5F, 0.5F);
    s = std::clamp((t * uv - u.dot(middles)) / uu, -0.5F, 0.5F);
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
        allowed_.resize(trusted || strength_ < 1 ? solved.count() * pairs_.size() : 0);
        buried_.resize(solved.count());
        spare_.resize(solved.count() * pairs_.size());
        performersCores_.resize(solved.count() * segmentCount(&Actor::performer));
        lastCores_.assign(solved.count() * segmentCount(&Actor::body), {Vec3::Zero(), Vec3::Zero()});
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const PosedActor& others = pose.actors[other_.index];
        Line* core = &performersCores_[pose.sample * segmentCount(&Actor::performer)];
        forEachCore(posed.performer, others.performer, [&](const Line& line) { *core++ = line; });
        const auto depthOf = [](const PosedProxy& proxy, const PosedProxy& solid, const SegmentPair& pair) {
            return pair.hulls == 0
                       ? 0
                       : findOverlaps(proxy, pair.probe, pair.hulls, SegmentObstacle(solid, pair.obstacle), 0)
                             .deepest(0);
        };
        buried_[pose.sample] = 0;
        for (std::size_t p = 0; p < pairs_.size() && alone() && !actor_.claspSides[pose.sample].isZero(); ++p)
            if (const Segment& probe = actor_.body[pairs_[p].probe]; pairs_[p].obstacle == trunkSegment &&
                                                                     onArm(actor_, pairs_[p].probe) &&
                                                                     probe.kind != SegmentKind::Upper)
                buried_[pose.sample] = std::max(buried_[pose.sample], depthOf(posed.proxy, posed.proxy, pairs_[p]) /
                                                                          actor_.body.rig().limbs[probe.limb].length);
        for (std::size_t p = 0; p < pairs_.size() && !allowed_.empty(); ++p) {
            const float performers =
                std::min(depthOf(posed.performer, others.performer, performersPairs_[p]) * actor_.sizeRatio(),
                         pairs_[p].give + tuning::ownDepth * actor_.body.scale());
            allowed_[pose.sample * pairs_.size() + p] = std::max(
                performers, strength_ < 1 ? depthOf(posed.proxy, others.proxy, pairs_[p]) * (1 - strength_) : 0);
        }
    }

    void plan() override {
        buried_ = solved_.smoothed(buried_, tuning::touchEase);
        for (float& value : buried_)
            value = smoothStep(tuning::clearableDepth, tuning::buriedDepth, value);
    }

    void follow(const FramePose& /*pose*/, float seconds) override {
        buried_[0] = smoothStep(tuning::clearableDepth, tuning::buriedDepth,
                                liveBuried_.follow(buried_[0], seconds, tuning::touchEase));
        std::ranges::fill(spare_, 0.0F);
    }

    float evaluate(FramePose& pose) const override {
        // A move is measured at the core. What a roll about that adds is small beside the distance that is watched.
        thread_local std::vector<float> moves;
        moves.clear();
        Line* last = &lastCores_[pose.sample * segmentCount(&Actor::body)];
        forEachCore(pose.actors[actor_.index].proxy, pose.actors[other_.index].proxy, [&](const Line& now) {
            const Line before = std::exchange(*last++, now);
            moves.push_back(
                std::sqrt(std::max((now[0] - before[0]).squaredNorm(), (now[1] - before[1]).squaredNorm())));
        });
        const int firstOther = alone() ? 0 : actor_.body.size();
        float cost = 0;
        for (std::size_t p = 0; p < pairs_.size(); ++p) {
            float& spare = spare_[pose.sample * pairs_.size() + p];
            spare -= moves[pairs_[p].probe] + moves[firstOther + pairs_[p].obstacle];
            if (spare <= 0)
                cost += separate(pose, p, spare);
        }
        return cost;
    }

private:
    bool alone() const { return &actor_ == &other_; }

    std::size_t segmentCount(const CollisionBody Actor::*body) const {
        return (actor_.*body).size() + (alone() ? 0 : (other_.*body).size());
    }

    /// Visits the actor's segments, and then the other's if that is not the same.
    template <class Visit>
    void forEachCore(const PosedProxy& own, const PosedProxy& others, Visit visit) const {
        for (int segment = 0; segment < own.body().size(); ++segment)
            visit(own.core(segment));
        for (int segment = 0; segment < others.body().size() && !alone(); ++segment)
            visit(others.core(segment));
    }

    static bool onArm(const Actor& actor, int segment) {
        return actor.body[segment].limb != noLimb && !actor.body.rig().limbs[actor.body[segment].limb].isLeg;
    }

    RobustLoss lossOf(const SegmentPair& pair, int sample) const {
        const bool ownArm = alone() && onArm(actor_, pair.probe);
        RobustLoss loss = ownArm ? tuning::armClearance : alone() ? tuning::legClearance : tuning::bodyClearance;
        if (actor_.body.evidence() != SurfaceEvidence::Mesh)
            loss = {loss.tolerance * tuning::guessedClearance, loss.force / tuning::guessedClearance, loss.finishing};
        if (!ownArm || actor_.clasped[sample] <= 0)
            return loss;
        const float softening = actor_.body[pair.probe].kind == SegmentKind::Upper ? tuning::upperArmSoftening
                                : onArm(actor_, pair.obstacle)                     ? tuning::armOnArmSoftening
                                                               : std::pow(tuning::buriedSoftening, buried_[sample]);
        const float share = std::pow(softening, actor_.clasped[sample]);
        return {loss.tolerance, loss.force * share, loss.finishing * std::sqrt(share)};
    }

    float separate(FramePose& pose, std::size_t p, float& spare) const {
        const SegmentPair& pair = pairs_[p];
        const PosedProxy& proxy = pose.actors[actor_.index].proxy;
        const float scale = actor_.body.scale();
        const float allowed = std::max(pair.give, allowed_.empty() ? 0 : allowed_[pose.sample * pairs_.size() + p]);
        const SegmentObstacle obstacle(pose.actors[other_.index].proxy, pair.obstacle);
        const Overlaps overlaps = findOverlaps(proxy, pair.probe, pair.hulls, obstacle,
                                               tuning::skinWatch * scale - allowed, tuning::lookAhead * scale);
        spare = overlaps.spare;
        if (overlaps.count == 0)
            return 0;
        const float doubt = overlaps.deepest(0) - allowed - tuning::plainDepth * scale;
        const bool clasped = areClasped(pose.sample, pair);
        Vec3 side = Vec3::Zero();
        if (clasped && alone())
            side = actor_.claspSides[pose.sample] * (pair.probe < pair.obstacle ? 1 : -1);
        else if (clasped || doubt > 0)
            side = performersSide(pose.sample, p);
        // An arm makes way for the rest of its body, and never pushes it.
        const bool yields = alone() && onArm(actor_, pair.probe) && !onArm(actor_, pair.obstacle);
        const RobustLoss loss = lossOf(pair, pose.sample);
        float cost = 0;
        for (Overlap overlap : overlaps) {
            // Hands that come to each other back to back would stay so, unless they may pass.
            if (clasped && overlap.normal.dot(side) < 0)
                continue;
            const PosedHull hull = proxy.hull(pair.probe, overlap.hull);
            if (doubt > 0 && overlap.depth > allowed)
                overlap = overlapToward(hull, overlap.hull, obstacle, side * (tuning::leaning * doubt));
            cost += pose.push({hull.link, yields ? actor_.baseOf(actor_.body[pair.probe].limb) : overlap.obstacleLink},
                              hull.outermost(-overlap.normal), overlap.normal, overlap.depth - allowed, loss, scale);
        }
        return cost;
    }

    /// Whether a pair is a hand and a hand or forearm, which hold on to each other.
    bool areClasped(int sample, const SegmentPair& pair) const {
        const auto holds = [&](const Actor& actor, int segment) {
            if (actor.body[segment].kind < SegmentKind::Lower || !onArm(actor, segment))
                return false;
            const Side side = Site::endOf(actor.body[segment].limb).side();
            return alone() ? actor.clasped[sample] > 0.1F : actor.hands[side].holding[sample] > 0.5F;
        };
        return std::max(actor_.body[pair.probe].kind, other_.body[pair.obstacle].kind) == SegmentKind::End &&
               holds(actor_, pair.probe) && holds(other_, pair.obstacle);
    }

    /// The side of the obstacle on which the performer had the probe. The performer's bones do not pass through each
    /// other, so unlike the nearest way out it does not flip from one sample to the next.
    Vec3 performersSide(int sample, std::size_t pair) const {
        const CollisionBody& performer = actor_.performer;
        const Line* const cores = &performersCores_[sample * segmentCount(&Actor::performer)];
        const SegmentPair& own = performersPairs_[pair];
        if (!alone())
            return directionOr(offsetBetween(cores[own.probe], cores[performer.size() + own.obstacle]), Vec3::Zero());
        Vec3 offset = offsetBetween(cores[own.probe], cores[own.obstacle]);
        const int limb = performer[own.probe].limb;
        if (const int other = performer[own.obstacle].limb; other != noLimb) {
            // Where they do merge, a leg keeps to its own side, and the earlier arm lies over the later.
            const Vec3 usual =
                performer.rig().limbs[limb].isLeg
                    ? Vec3(cores[performer.firstSegment(limb)][0] - cores[performer.firstSegment(other)][0])
                    : Vec3((cores[trunkSegment][1] - cores[trunkSegment][0]) * (limb < other ? 1 : -1));
            offset += directionOr(usual, Vec3::Zero()) * (tuning::tieBreak * performer.scale());
        }
        return actor_.copied.heading * directionOr(offset, Vec3::Zero());
    }

    const Actor& actor_;
    const Actor& other_;
    const SolvedFrames& solved_;
    float strength_;
    std::vector<SegmentPair> pairs_;
    std::vector<SegmentPair> performersPairs_; ///< For each of those; with no hulls unless its depth is trusted.
    std::vector<float> allowed_;               ///< Metres of overlap, for each sample and pair; or empty.
    std::vector<Line> performersCores_;        ///< For each sample and segment.
    std::vector<float> buried_; ///< For each sample, 0 to 1: the copy has hands that are together too deep to clear.
    Follower<float> liveBuried_;
    // A cache that saves looking at pairs which are far apart.
    mutable std::vector<Line> lastCores_; ///< The characters', when each sample was last evaluated.
    mutable std::vector<float> spare_;    ///< For each sample and pair: how much nearer the two may come unwatched.
};

} // namespace

std::unique_ptr<Term> separationTerm(const Actor& actor, const Actor& other, const SolvedFrames& solved) {
    return std::make_unique<SeparationTerm>(actor, other, solved);
}

} // namespace understudy
