#include "core/contact/seats.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

/// The height of the lowest skin of the trunk and of the thighs by the hips.
float undersideOf(const PosedProxy& proxy) {
    const CollisionBody& body = proxy.body();
    const Vec3 hips = proxy.core(trunkSegment)[0];
    float lowest = hips.y();
    for (int s = 0; s < body.size(); ++s) {
        const bool isThigh = body[s].kind == SegmentKind::Upper && body.rig().limbs[body[s].limb].isLeg;
        if (s != trunkSegment && !isThigh)
            continue;
        for (int h = 0; h < std::ssize(body[s].hulls) - body[s].clothHulls; ++h) {
            const PosedHull hull = proxy.hull(s, h);
            const bool under = across(hull.centre - hips, Vec3::UnitY()).norm() < tuning::underHips * body.scale();
            if (under && (s == trunkSegment || h < body[s].foldedHulls))
                lowest = std::min(lowest, hull.centre.y() - hull.reach(-Vec3::UnitY()));
        }
    }
    return lowest;
}

class SeatTerm : public Term {
public:
    SeatTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved)
        : actor_(actor), scenery_(scenery), solved_(solved), heights_(solved.count()), cushions_(solved.count()) {}

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const Vec3 hips = posed.performer.core(trunkSegment)[0];
        const float performers = undersideOf(posed.performer);
        cushions_[pose.sample] = posed.copiedWorld.position(actor_.body.rig().pelvis).y() - undersideOf(posed.proxy) -
                                 tuning::skinGive * actor_.body.scale();
        const float floor = actor_.source.character.floor;
        heights_[pose.sample] = actor_.target.character.floor + (performers - floor) * actor_.copied.scale;
        if (scenery_.scene) {
            const float modelled = scenery_.scene->groundUnder(hips, floor).heightAt(hips);
            heights_[pose.sample] =
                performers - modelled < tuning::furthestSeat * actor_.performer.scale() ? modelled : performers;
        }
    }

    /// A seat has one height, which it keeps while the body comes and goes.
    void plan() override {
        const std::vector<float> seen = heights_;
        int free = 0;
        for (std::size_t i = 0; i < actor_.seats.size(); ++i) {
            const FrameRange samples = solved_.among(actor_.seats[i].frames);
            std::vector<float> within(seen.begin() + samples.begin, seen.begin() + samples.end);
            const int end = i + 1 == actor_.seats.size()
                                ? solved_.count()
                                : (samples.end + solved_.among(actor_.seats[i + 1].frames).begin) / 2;
            if (within.empty())
                continue;
            std::ranges::nth_element(within, within.begin() + samples.size() / 2);
            for (; free < end; ++free)
                heights_[free] =
                    within[samples.size() / 2] +
                    (free < samples.begin || free >= samples.end
                         ? std::max(seen[free] - seen[std::clamp(free, samples.begin, samples.end - 1)], 0.0F)
                         : 0);
        }
    }

    float evaluate(FramePose& pose) const override {
        const float share = actor_.seated[pose.sample] * actor_.effect(Stage::Floor);
        if (share <= 1e-3F)
            return 0;
        const PosedActor& posed = pose.actors[actor_.index];
        const float scale = actor_.body.scale();
        const JointIndex pelvis = actor_.body.rig().pelvis;
        const LinkIndex link = posed.proxy.link(pelvis);
        const Vec3& copied = posed.copiedWorld.position(pelvis);
        const Vec3 point = pose.linkage.motion(link) * copied;
        const float rise = heights_[pose.sample] + cushions_[pose.sample] - point.y();
        const Vec3 miss = across(copied - point, Vec3::UnitY());
        const float cost = pose.pullAlong({link}, point, Vec3::UnitY(), rise, tuning::seatHeight(rise, scale, share));
        return cost + pose.pullLevel({link}, point, miss, tuning::seatPlace(miss.norm(), scale, share));
    }

private:
    const Actor& actor_;
    const Scenery& scenery_;
    const SolvedFrames& solved_;
    std::vector<float> heights_; ///< Of the seat at each sample, in the character's world.
    /// From there up to the pelvis. It is taken in the copied pose, so that the body does not bob when its legs are
    /// moved.
    std::vector<float> cushions_;
};

} // namespace

/// Among others, one who sits as high as they stand is being carried, and a rest that the user adds is on a body.
void findSeats(Actor& actor, bool amongOthers, const Scenery& scenery, const SolvedFrames& solved) {
    const Character& performer = actor.source.character;
    const JointIndex pelvis = actor.performer.rig().pelvis;
    for (const FrameRange frames : detectSeats(performer, actor.performer.rig(), actor.motion)) {
        const Vec3 hips = worldTransform(performer.skeleton, actor.motion.frame(frames.begin), pelvis).translation;
        const bool carried =
            amongOthers && !scenery.scene &&
            hips.y() - performer.floor > tuning::carriedHips * performer.reference.world.position(pelvis).y();
        if (!carried)
            actor.seats.push_back({ContactKind::Rest, Site::trunk(), frames});
    }
    std::vector<ContactCorrection> corrections = actor.corrections(ContactKind::Rest);
    std::erase_if(corrections, [&](const ContactCorrection& correction) {
        return amongOthers && std::ranges::none_of(actor.seats, [&](const Contact& seat) {
                   return seat.frames.begin < correction.frames.end && correction.frames.begin < seat.frames.end;
               });
    });
    actor.seats = applyCorrections(actor.seats, corrections, actor.motion.frameCount());
    for (const Contact& seat : actor.seats) {
        solved.paint(actor.seated, seat.frames, seat.weight);
        actor.result.contactList.push_back(seat);
    }
    if (!actor.seats.empty())
        actor.seated = solved.eased(actor.seated, tuning::seatEase);
}

std::unique_ptr<Term> seatTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved) {
    return std::make_unique<SeatTerm>(actor, scenery, solved);
}

} // namespace understudy
