#include "core/collision/segment_pairs.h"
#include "core/solve/terms/segment_tracks.h"

namespace understudy {
namespace {

constexpr RobustLoss meshSkin{0.003F, 1100};
constexpr RobustLoss shellSkin{0.008F, 400}; ///< With no mesh behind it, it is less certain.

// Metres, on a body 175 cm tall.
constexpr float skinWatch = 0.035F;  ///< Flesh this near a part could be taken into it by one step.
constexpr float lookAhead = 0.08F;   ///< Most of the later rounds together move a part less than this.
constexpr float ownDepth = 0.015F;   ///< A hand that was in the performer's own skin may stay up to this deep.
constexpr float plainDepth = 0.012F; ///< From deeper than this, the nearest way out may be the wrong one.
constexpr float tieBreak = 0.008F;   ///< Bones nearer than this are merged in the take too.
constexpr float leaning = 2;         ///< The way out is sought this many depths toward the performer's side.

using Line = SegmentTracks::Core;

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
    SeparationTerm(const Actor& actor, const Actor& other, const SegmentTracks& tracks, const SolvedFrames& solved)
        : actor_(actor), other_(other), tracks_(tracks), strength_(actor.effect(Stage::PushOut)),
          pairs_(alone() ? segmentPairs(actor.body) : segmentPairs(actor.body, other.body)),
          firmness_(actor.body.evidence() == SurfaceEvidence::Mesh ? meshSkin : shellSkin) {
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
        spare_.resize(solved.count() * pairs_.size());
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const PosedActor& others = pose.actors[other_.index];
        const auto depthOf = [](const PosedProxy& proxy, const PosedProxy& solid, const SegmentPair& pair) {
            return pair.hulls == 0
                       ? 0
                       : findOverlaps(proxy, pair.probe, pair.hulls, SegmentObstacle(solid, pair.obstacle), 0)
                             .deepest(0);
        };
        for (std::size_t p = 0; p < pairs_.size() && !allowed_.empty(); ++p) {
            const float performers =
                std::min(depthOf(posed.performer, others.performer, performersPairs_[p]) * actor_.sizeRatio(),
                         pairs_[p].give + ownDepth * actor_.body.scale());
            allowed_[pose.sample * pairs_.size() + p] = std::max(
                performers, strength_ < 1 ? depthOf(posed.proxy, others.proxy, pairs_[p]) * (1 - strength_) : 0);
        }
    }

    void add(FramePose& pose) override {
        const PosedProxy& proxy = pose.actors[actor_.index].proxy;
        const float scale = actor_.body.scale();
        const std::span<const float> moves = pose.actors[actor_.index].moves;
        const std::span<const float> othersMoves = pose.actors[other_.index].moves;
        for (std::size_t p = 0; p < pairs_.size(); ++p) {
            const SegmentPair& pair = pairs_[p];
            float& spare = spare_[pose.sample * pairs_.size() + p];
            spare -= moves[pair.probe] + othersMoves[pair.obstacle];
            if (spare > 0)
                continue;
            const float allowed = std::max(pair.give, allowed_.empty() ? 0 : allowed_[pose.sample * pairs_.size() + p]);
            const SegmentObstacle obstacle(pose.actors[other_.index].proxy, pair.obstacle);
            const Overlaps overlaps =
                findOverlaps(proxy, pair.probe, pair.hulls, obstacle, skinWatch * scale - allowed, lookAhead * scale);
            spare = overlaps.spare;
            const float doubt = overlaps.deepest(0) - allowed - plainDepth * scale;
            const Vec3 side = doubt > 0 ? Vec3(performersSide(pose.sample, p) * (leaning * doubt)) : Vec3::Zero();
            const bool clasped = overlaps.count > 0 && areClasped(pose.sample, pair);
            for (Overlap overlap : overlaps) {
                // Hands that come to each other back to back would stay so, unless they may pass.
                if (clasped && overlap.normal.dot(performersSide(pose.sample, p)) < 0)
                    continue;
                const PosedHull hull = proxy.hull(pair.probe, overlap.hull);
                if (doubt > 0 && overlap.depth > allowed)
                    overlap = overlapToward(hull, overlap.hull, obstacle, side);
                const float depth = overlap.depth - allowed;
                pose.problem.addBound(pose.linkage.moveRow(hull.link, overlap.obstacleLink,
                                                           hull.outermost(-overlap.normal), overlap.normal),
                                      depth, firmness_.weight(std::max(depth, 0.0F), scale));
            }
        }
    }

private:
    bool alone() const { return &actor_ == &other_; }

    /// Whether a pair is a hand and another's hand or forearm, which both hold on.
    bool areClasped(int sample, const SegmentPair& pair) const {
        const auto holds = [&](const Actor& actor, int segment) {
            const int limb = actor.body[segment].limb;
            if (actor.body[segment].kind < SegmentKind::Lower || actor.body.rig().limbs[limb].isLeg)
                return false;
            const std::vector<float>& holding = actor.holding[limbRoles[static_cast<Limb>(limb)].side];
            return !holding.empty() && holding[sample] > 0.5F;
        };
        return !alone() && actor_.body[pair.probe].kind == SegmentKind::End && holds(actor_, pair.probe) &&
               holds(other_, pair.obstacle);
    }

    /// The side of the obstacle on which the performer had the probe. The performer's bones do not pass through each
    /// other, so unlike the nearest way out it does not flip from one sample to the next.
    Vec3 performersSide(int sample, std::size_t pair) const {
        const CollisionBody& performer = actor_.performer;
        const std::span<const Line> cores = tracks_.performersCores(actor_, sample);
        const SegmentPair& own = performersPairs_[pair];
        if (!alone())
            return directionOr(offsetBetween(cores[own.probe], tracks_.performersCores(other_, sample)[own.obstacle]),
                               Vec3::Zero());
        Vec3 offset = offsetBetween(cores[own.probe], cores[own.obstacle]);
        const int limb = performer[own.probe].limb;
        if (const int other = performer[own.obstacle].limb; other != noLimb) {
            // Where they do merge, a leg keeps to its own side, and the earlier arm lies over the later.
            const Vec3 usual =
                performer.rig().limbs[limb].isLeg
                    ? Vec3(cores[performer.firstSegment(limb)][0] - cores[performer.firstSegment(other)][0])
                    : Vec3((cores[trunkSegment][1] - cores[trunkSegment][0]) * (limb < other ? 1 : -1));
            offset += directionOr(usual, Vec3::Zero()) * (tieBreak * performer.scale());
        }
        return actor_.copied.heading * directionOr(offset, Vec3::Zero());
    }

    const Actor& actor_;
    const Actor& other_;
    const SegmentTracks& tracks_;
    float strength_;
    std::vector<SegmentPair> pairs_;
    std::vector<SegmentPair> performersPairs_; ///< For each of those; with no hulls unless its depth is trusted.
    RobustLoss firmness_;
    std::vector<float> allowed_; ///< Metres of overlap, for each sample and pair; or empty.
    std::vector<float> spare_;   ///< Likewise: how much nearer the two may come before they need looking at again.
};

} // namespace

std::unique_ptr<Term> separationTerm(const Actor& actor, const Actor& other, const SegmentTracks& tracks,
                                     const SolvedFrames& solved) {
    return std::make_unique<SeparationTerm>(actor, other, tracks, solved);
}

} // namespace understudy
