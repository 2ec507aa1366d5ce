#include "core/solve/terms/term.h"

namespace understudy {
namespace {

class FloorTerm : public Term {
public:
    FloorTerm(const Actor& actor, const SolvedFrames& solved)
        : actor_(actor), floor_(WideGround::level(actor.target.character.floor)),
          strength_(actor.effect(Stage::Floor)) {
        for (int s = 0; s < actor.body.size(); ++s) {
            const Segment& segment = actor.body[s];
            if (segment.limb != noLimb && !actor.freeLimbs[segment.limb])
                continue;
            if (actor.robot == nullptr) // A robot's own term has its exact shapes.
                segments_.push_back(s);
            if (s == trunkSegment ||
                (segment.kind == SegmentKind::Upper && actor.body.rig().limbs[segment.limb].isLeg &&
                 actor.body.endSegment(segment.limb) != s))
                resting_.push_back(s);
        }
        rests_.assign(resting_.size(), std::vector<Rest>(solved.count()));
        allowed_.assign(segments_.size(), std::vector<float>(strength_ < 1 ? solved.count() : 0));
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const WideGround performersFloor = WideGround::level(actor_.source.character.floor);
        const float scale = actor_.performer.scale();
        for (std::size_t i = 0; i < resting_.size(); ++i) {
            const int own = actor_.performer.counterpart(actor_.body, resting_[i]);
            const WideFloat heights =
                heightAbove(posed.performer, own, performersFloor, 2 * tuning::clearHeight * scale);
            pose.samples.forEach([&](int lane, int sample) {
                const float height = heights[lane] / scale;
                rests_[i][sample] = {height * smoothStep(tuning::restingHeight / 2, tuning::clearHeight, height),
                                     smoothStep(tuning::clearHeight, tuning::restingHeight, height) * strength_};
            });
        }
        for (std::size_t i = 0; i < segments_.size() && strength_ < 1; ++i)
            pose.samples.write(allowed_[i], heightAbove(posed.proxy, segments_[i], floor_, 0) * (strength_ - 1));
    }

    WideFloat evaluate(FramePose& pose) const override {
        const PosedProxy& proxy = pose.actors[actor_.index].proxy;
        const float scale = actor_.body.scale();
        return vectorised([&] {
            WideFloat cost = 0;
            for (std::size_t i = 0; i < segments_.size(); ++i) {
                const int segment = segments_[i];
                const WideFloat allowed = (strength_ < 1 ? pose.samples.read(allowed_[i]) : 0) + giveOf(segment);
                for (const Overlap& overlap :
                     findOverlaps(proxy, segment, floor_, {.margin = tuning::floorWatch * scale}))
                    cost +=
                        pose.pushOut(proxy.hull(segment, overlap.hull), overlap, allowed, tuning::solidFloor, scale);
            }
            for (std::size_t i = 0; i < resting_.size(); ++i)
                cost += addRest(pose, proxy, resting_[i], rests_[i]);
            return cost;
        });
    }

private:
    /// A part is no higher than the performer's was.
    struct Rest {
        float height = 0; ///< On a body 175 cm tall.
        float share = 0;
    };

    float giveOf(int segment) const {
        const int limb = actor_.body[segment].limb;
        const bool isEnd = limb != noLimb && actor_.body.endSegment(limb) == segment;
        return isEnd || actor_.body.rig().hasPaws ? 0 : tuning::skinGive * actor_.body.scale();
    }

    WideFloat addRest(FramePose& pose, const PosedProxy& proxy, int segment, std::span<const Rest> rests) const {
        const float scale = actor_.body.scale();
        const WideFloat share = pose.samples.read(rests, &Rest::share);
        WideFloat cost = 0;
        if (!anyLane(share > 0))
            return cost;
        for (const Overlap& lowest : findOverlaps(proxy, segment, floor_, {allHulls, scale, 1, share > 0})) {
            const WideFloat hover = -lowest.depth - pose.samples.read(rests, &Rest::height) * scale;
            cost += pose.push(proxy.hull(segment, lowest.hull), lowest, -lowest.normal, hover,
                              tuning::restingBody(max(hover, 0), scale, share));
        }
        return cost;
    }

    const Actor& actor_;
    WideGround floor_;
    float strength_;
    std::vector<int> segments_;
    std::vector<int> resting_;                ///< The trunk and the thighs, whose lowest place is a knee or the seat.
    std::vector<std::vector<Rest>> rests_;    ///< For each of those, and each sample.
    std::vector<std::vector<float>> allowed_; ///< For each segment, and each sample, unless the strength is full.
};

} // namespace

std::unique_ptr<Term> floorTerm(const Actor& actor, const SolvedFrames& solved) {
    return std::make_unique<FloorTerm>(actor, solved);
}

} // namespace understudy
