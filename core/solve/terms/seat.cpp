#include "core/contact/seats.h"
#include "core/math/statistics.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

/// The height of the lowest skin of the trunk and of the thighs by the hips.
WideFloat undersideOf(const PosedProxy& proxy) {
    const CollisionBody& body = proxy.body();
    const WideVec3 hips = proxy.core(trunkSegment)[0];
    return vectorised([&] {
        WideFloat lowest = hips.y;
        for (int s = 0; s < body.size(); ++s)
            for (int h = 0; h < body.bulkHulls(s) && s != headSegment; ++h) {
                const PosedHull hull = proxy.hull(s, h);
                const WideMask under = (hull.centre - hips).level().norm() < tuning::underHips * body.scale();
                if (anyLane(under && hull.centre.y - hull.hull.radius < lowest))
                    lowest = where(under, min(lowest, hull.centre.y - hull.reach({0, -1, 0})), lowest);
            }
        return lowest;
    });
}

class SeatTerm : public Term {
public:
    SeatTerm(const Actor& actor, const Scenery& scenery, const SolvedFrames& solved)
        : actor_(actor), scenery_(scenery), solved_(solved), heights_(solved.count()), cushions_(solved.count()) {}

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const WideVec3 hips = posed.performer.core(trunkSegment)[0];
        const WideFloat performers = undersideOf(posed.performer);
        pose.samples.write(cushions_, posed.copiedWorld.position(actor_.body.rig().pelvis).y -
                                          undersideOf(posed.proxy) - tuning::skinGive * actor_.body.scale());
        pose.samples.forEach(
            [&](int lane, int sample) { heights_[sample] = seatHeight(hips.lane(lane), performers[lane]); });
    }

    /// A seat has one height, which it keeps while the body comes and goes.
    void plan() override {
        const std::vector<float> seen = heights_;
        int free = 0;
        for (std::size_t i = 0; i < actor_.seats.size(); ++i) {
            const FrameRange samples = solved_.among(actor_.seats[i].frames);
            const int end = i + 1 == actor_.seats.size()
                                ? solved_.count()
                                : (samples.end + solved_.among(actor_.seats[i + 1].frames).begin) / 2;
            if (samples.size() <= 0)
                continue;
            const float usual = quantile(std::span(seen).subspan(samples.begin, samples.size()), 0.5F);
            for (; free < end; ++free)
                heights_[free] =
                    usual + (free < samples.begin || free >= samples.end
                                 ? std::max(seen[free] - seen[std::clamp(free, samples.begin, samples.end - 1)], 0.0F)
                                 : 0);
        }
    }

    WideFloat evaluate(FramePose& pose) const override {
        return vectorised([&]() -> WideFloat {
            const WideFloat share = pose.samples.read(actor_.seated) * actor_.effect(Stage::Floor);
            const WideMask sits = share > 1e-3F;
            if (!anyLane(sits))
                return 0;
            const PosedActor& posed = pose.actors[actor_.index];
            const float scale = actor_.body.scale();
            const JointIndex pelvis = actor_.body.rig().pelvis;
            const LinkIndex link = posed.proxy.link(pelvis);
            const WideVec3& copied = posed.copiedWorld.position(pelvis);
            const WideVec3 point = pose.linkage.motion(link) * copied;
            const WideFloat rise = pose.samples.read(heights_) + pose.samples.read(cushions_) - point.y;
            const WideVec3 miss = (copied - point).level();
            const WideFloat cost =
                pose.pullAlong({link}, point, {0, 1, 0}, rise, tuning::seatHeight(rise, scale, share).in(sits));
            return cost + pose.pullLevel({link}, point, miss, tuning::seatPlace(miss.norm(), scale, share).in(sits));
        });
    }

private:
    /// In the character's world, from the performer's hips and the height of their underside.
    float seatHeight(const Vec3& hips, float underside) const {
        const float floor = actor_.source.character.floor;
        if (!scenery_.scene)
            return actor_.target.character.floor + (underside - floor) * actor_.copied.scale;
        const float modelled = scenery_.scene->groundUnder(hips, floor).heightAt(hips);
        return underside - modelled < tuning::furthestSeat * actor_.performer.scale() ? modelled : underside;
    }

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
