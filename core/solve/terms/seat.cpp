#include "core/contact/seats.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

constexpr RobustLoss seatHeight{0.004F, 1500};
constexpr RobustLoss seatPlace{0.01F, 300};
constexpr double seatEase = 0.3;      ///< Seconds.
constexpr float carriedHips = 0.85F;  ///< Of their height when standing.
constexpr float underHips = 0.2F;     ///< Metres at 175 cm from the hips, within which skin is sat on,
constexpr float furthestSeat = 0.15F; ///< and below that, within which a scene has the seat.
constexpr float seatGive = 0.008F;    ///< Metres at 175 cm by which flesh flattens on a seat.

/// The height of the lowest skin of the trunk and of the thighs by the hips.
float undersideOf(const PosedProxy& proxy) {
    const CollisionBody& body = proxy.body();
    const Vec3 hips = proxy.core(trunkSegment)[0];
    float lowest = hips.y();
    for (int s = 0; s < body.size(); ++s) {
        const bool isThigh = body[s].kind == SegmentKind::Upper && body.rig().limbs[body[s].limb].isLeg;
        if (s != trunkSegment && !isThigh)
            continue;
        for (int h = 0; h < std::ssize(body[s].hulls); ++h) {
            const PosedHull hull = proxy.hull(s, h);
            const bool under = across(hull.centre - hips, Vec3::UnitY()).norm() < underHips * body.scale();
            if (under && (s == trunkSegment || h < body[s].foldedHulls))
                lowest = std::min(lowest, hull.centre.y() - hull.reach(-Vec3::UnitY()));
        }
    }
    return lowest;
}

class SeatTerm : public Term {
public:
    SeatTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved)
        : actor_(actor), scenery_(scenery), solved_(solved), heights_(solved.count()), cushions_(solved.count()) {
        actor.result.contactList.insert(actor.result.contactList.end(), actor.seats.begin(), actor.seats.end());
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const Vec3 hips = posed.performer.core(trunkSegment)[0];
        const float performers = undersideOf(posed.performer);
        cushions_[pose.sample] = posed.copiedWorld.position(actor_.body.rig().pelvis).y() - undersideOf(posed.proxy) -
                                 seatGive * actor_.body.scale();
        const float floor = actor_.source.character.floor;
        heights_[pose.sample] = actor_.target.character.floor + (performers - floor) * actor_.copied.scale;
        if (scenery_.scene) {
            const float modelled = scenery_.scene->groundUnder(hips, floor).heightAt(hips);
            heights_[pose.sample] =
                performers - modelled < furthestSeat * actor_.performer.scale() ? modelled : performers;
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

    void add(FramePose& pose) override {
        const float share = actor_.seated[pose.sample] * actor_.effect(Stage::Floor);
        if (share <= 1e-3F)
            return;
        const PosedActor& posed = pose.actors[actor_.index];
        const float scale = actor_.body.scale();
        const JointIndex pelvis = actor_.body.rig().pelvis;
        const LinkIndex link = posed.proxy.link(pelvis);
        const Vec3& copied = posed.copiedWorld.position(pelvis);
        const Vec3 point = pose.linkage.motion(link) * copied;
        const float rise = heights_[pose.sample] + cushions_[pose.sample] - point.y();
        const Vec3 miss = across(copied - point, Vec3::UnitY());
        pose.problem.addEquation(pose.linkage.moveRow(link, noLink, point, Vec3::UnitY()), rise,
                                 seatHeight.weight(std::abs(rise), scale, share));
        for (const int axis : {0, 2})
            pose.problem.addEquation(pose.linkage.moveRow(link, noLink, point, Vec3::Unit(axis)), miss[axis],
                                     seatPlace.weight(miss.norm(), scale, share));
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
        const bool carried = amongOthers && !scenery.scene &&
                             hips.y() - performer.floor > carriedHips * performer.reference.world.position(pelvis).y();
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
    actor.seated.resize(solved.count());
    for (const Contact& seat : actor.seats) {
        const FrameRange within = solved.among(seat.frames);
        std::fill(actor.seated.begin() + within.begin, actor.seated.begin() + within.end, seat.weight);
    }
    if (!actor.seats.empty())
        actor.seated = solved.smoothed(solved.widened(actor.seated, seatEase), seatEase / 2);
}

std::unique_ptr<Term> seatTerm(Actor& actor, const Scenery& scenery, const SolvedFrames& solved) {
    return std::make_unique<SeatTerm>(actor, scenery, solved);
}

} // namespace understudy
