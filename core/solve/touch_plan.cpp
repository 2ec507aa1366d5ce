#include "core/anim/frame_runs.h"
#include "core/solve/egocentric.h"
#include "core/solve/goals.h"
#include "core/solve/placed_touches.h"

namespace understudy {
namespace {

/// The contacts of one hand on the body, or of both on each other. Each track has a value for each solved frame.
struct TouchTracks {
    TouchTracks(Site of, const tuning::Nearness& gaps, int samples)
        : site(of), nearness(gaps), sought(samples), gap(samples, tuning::askedRange), weight(samples),
          obstacle(samples, of.onLimb() ? ContactObstacle::Trunk : ContactObstacle::Hand), passing(samples),
          hanging(samples) {}

    Site site;
    tuning::Nearness nearness;
    std::vector<bool> sought;  ///< The user asked for a touch about now.
    std::vector<float> gap;    ///< The performer's, to the nearest obstacle.
    std::vector<float> weight; ///< Of all its goals.
    std::vector<ContactObstacle> obstacle;
    // These are 0 to 1.
    std::vector<float> passing;  ///< It is near the skin but touches nothing, as when it swings by the hip.
    std::vector<float> hanging;  ///< Its arm hangs straight, so that it needs only clearance.
    std::vector<float> touching; ///< The touches' weights, eased in and out.
    std::vector<float> decided;  ///< The user has corrected it, so that mere nearness counts for nothing.
    bool touchesNow = false;     ///< In a live solve, as is the next.
    Follower<float> liveTouching;

    bool within(int sample, float most) const { return gap[sample] < most && passing[sample] < 0.5F; }

    WideFloat range(const Bundle& samples) const {
        return samples.gather([&](int sample) { return sought[sample] ? tuning::askedRange : SkinGoal::range; });
    }

    float share(int sample) const {
        const float near = smoothStep(nearness.far, nearness.near, gap[sample]);
        const float free = 1 - decided[sample];
        return std::max(near * (1 - passing[sample]) * free, touching[sample]) * (1 - hanging[sample] * free);
    }
};

class TouchPlanner : public Planner {
public:
    TouchPlanner(Actor& actor, const SolvedFrames& solved, Goals& goals)
        : actor_(actor), solved_(solved), goals_(goals), bodies_(actor.source, actor.target),
          nearness_(actor.performer.evidence() == SurfaceEvidence::Proportions ? tuning::guessedSkin
                                                                               : tuning::measuredSkin),
          corrections_(actor.corrections(ContactKind::Touch)), placed_(actor, solved), seen_(solved.count()),
          palmToPalm_(solved.count()), tracks_{{{Limb::LeftArm, nearness_, solved.count()},
                                                {Limb::RightArm, nearness_, solved.count()},
                                                {Site::bothHands(), tuning::betweenHands, solved.count()}}} {
        for (std::vector<Swing>& swings : swings_)
            swings.resize(solved.count());
        const int ease = solved.within(4 * tuning::touchEase);
        for (TouchTracks& tracks : tracks_)
            for (const ContactCorrection& correction : corrections_)
                if (const FrameRange added = solved.among(correction.frames);
                    correction.site == tracks.site && correction.weight > 0)
                    std::fill(tracks.sought.begin() + std::max(added.begin - ease, 0),
                              tracks.sought.begin() + std::min(added.end + ease, solved.count()), true);
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const PosedBody source(bodies_.source, posed.performerWorld);
        const PosedBody target(bodies_.target, posed.copiedWorld);
        const FramePair frame{bodies_, source, target, actor_.copied.heading};
        const Bundle& samples = pose.samples;
        placed_.observe(samples, target);
        thread_local LaneGoals goals;
        for (std::vector<SkinGoal>& own : goals)
            own.clear();
        for (const Side side : allOf<Side>()) {
            addHandGoals(goals, frame, side, hand(side).range(samples));
            vectorised([&] { observeSwing(source, side, samples); });
            addJointGoals(goals, frame, armOf(side), true);
            const Role foot = limbRoles[legOf(side)].end;
            const WideFloat lift = source.position(foot).y - source.position(mirrored(foot)).y;
            addJointGoals(goals, frame, legOf(side), lift > tuning::liftedFoot * bodies_.source.scale());
        }
        samples.write(palmToPalm_, palmToPalm(source, tuning::alignedPalms));
        samples.write(both().passing, vectorised([&] { return folded(source); }));
        const WideVec3 sides =
            addHandToHandGoal(goals, {frame, Side::Left}, {frame, Side::Right}, both().range(samples));
        samples.forEach([&](int lane, int sample) {
            actor_.claspSides[sample] = sides.lane(lane);
            seen_[sample] = goals[lane];
            sumUp(sample);
        });
    }

    void plan() override {
        std::vector<Contact> detected;
        for (const Side side : allOf<Side>())
            hand(side).passing = passing(swings_[side]);
        for (const TouchTracks& tracks : tracks_)
            detect(tracks, detected);
        retargetCorrections(detected);
        const std::vector<Contact> contacts = applyCorrections(detected, corrections_, actor_.motion.frameCount());
        for (TouchTracks& tracks : tracks_)
            keep(tracks, contacts);
        EnumArray<Limb, std::vector<float>> rests;
        for (const Limb limb : allOf<Limb>())
            rests[limb] = resting(limb);
        parallelFor(solved_.count(), 1024, [&](std::size_t begin, std::size_t end) {
            for (int sample = static_cast<int>(begin); sample < static_cast<int>(end); ++sample)
                addGoals(sample, [&](Limb limb) { return rests[limb][sample]; });
        });
    }

    void follow(const FramePose& /*pose*/, float seconds) override {
        for (const Side side : allOf<Side>())
            hand(side).passing[0] = passingNow(side, seconds);
        for (TouchTracks& tracks : tracks_) {
            const bool touched = tracks.touchesNow && seconds != noPast;
            tracks.touchesNow = tracks.within(0, touched ? tracks.nearness.parted : tracks.nearness.touching);
            tracks.touching = {tracks.liveTouching.follow(tracks.touchesNow ? 1 : 0, seconds, tuning::live::touchEase)};
            tracks.decided = {0};
        }
        EnumArray<Limb, float> rests;
        for (const Limb limb : allOf<Limb>())
            rests[limb] = 1 - liveApart_[limb].follow(apartness(limb, 0), seconds, tuning::restSeconds);
        for (HandPlan& plan : actor_.hands)
            plan.onHead[0] = 0;
        addGoals(0, [&](Limb limb) { return rests[limb]; });
    }

private:
    /// What the performer's arm is doing at one frame.
    struct Swing {
        Vec3 palmByThigh = Vec3::Zero();
        float lowered = 0; ///< 1 when the arm points down along the trunk.
    };

    TouchTracks& hand(Side side) { return tracks_[static_cast<std::size_t>(side)]; }
    TouchTracks& both() { return tracks_[2]; }
    TouchTracks& tracksOf(const SkinGoal& goal) {
        return goal.obstacle == ContactObstacle::Hand ? both() : hand(limbRoles[goal.limb].side);
    }

    /// Notes the weight of each hand's goals at a sample, and the nearest of them.
    void sumUp(int sample) {
        for (TouchTracks& tracks : tracks_) {
            tracks.weight[sample] = 0;
            tracks.gap[sample] = tuning::askedRange;
        }
        hand(Side::Left).passing[sample] = hand(Side::Right).passing[sample] = 0;
        for (const SkinGoal& goal : seen_[sample]) {
            if (!goal.ofHand)
                continue;
            TouchTracks& tracks = tracksOf(goal);
            tracks.weight[sample] += goal.weight * (1 - tracks.passing[sample]);
            if (goal.gap < tracks.gap[sample]) {
                tracks.gap[sample] = goal.gap;
                tracks.obstacle[sample] = goal.obstacle;
            }
        }
    }

    void observeSwing(const PosedBody& body, Side side, const Bundle& samples) {
        const WideLimb arm = body.points(armOf(side));
        const WideVec3 down = (body.position(limbRoles[legOf(side)].upper) - arm.root).normalized();
        const WideFloat upright =
            min((arm.middle - arm.root).normalized().dot(down), (arm.end - arm.middle).normalized().dot(down));
        const WideVec3 palm =
            body.skin[limbParts[legOf(side)].upper].toReference(body.hand(side, HandPoint::Palm).centre) /
            body.model.scale();
        const WideFloat lowered = smoothStep(std::cos(radians(75)), std::cos(radians(45)), upright);
        samples.forEach([&](int lane, int sample) { swings_[side][sample] = {palm.lane(lane), lowered[lane]}; });
        samples.write(hand(side).hanging, smoothStep(std::cos(radians(30)), std::cos(radians(18)), upright));
    }

    /// 1 when the forearms lie along each other and each hand has gone past the other: they are near, but not together.
    static WideFloat folded(const PosedBody& body) {
        const WideLimb left = body.points(Limb::LeftArm);
        const WideLimb right = body.points(Limb::RightArm);
        const WideVec3 apart =
            body.hand(Side::Left, HandPoint::Palm).centre - body.hand(Side::Right, HandPoint::Palm).centre;
        const WideFloat past = apart.dot((right.root - left.root).normalized()) / body.model.scale();
        return (1 - palmToPalm(body, tuning::overlappingPalms)) * smoothStep(0.4F, 1, past / tuning::foldedPast) *
               smoothStep(0.2F, -0.2F,
                          (left.end - left.middle).normalized().dot((right.end - right.middle).normalized()));
    }

    /// 1 for a palm that rests on a thigh, by how far it travels in tuning::restSeconds.
    static float stillness(float travel) { return smoothStep(tuning::swingingTravel, tuning::restingTravel, travel); }

    std::vector<float> passing(const std::vector<Swing>& swings) const {
        const int half = std::max(solved_.within(tuning::restSeconds / 2), 1);
        std::vector<float> track(swings.size());
        for (int sample = 0; sample < solved_.count(); ++sample) {
            const FrameRange shot = solved_.shotOf(sample);
            const auto palm = [&](int k) { return swings[std::min(k, shot.end - 1)].palmByThigh; };
            const int middle = std::max(std::min(sample, shot.end - 1 - half), shot.begin + half);
            const float travel =
                (palm(middle) - palm(middle - half)).norm() + (palm(middle + half) - palm(middle)).norm();
            track[sample] = stillness(travel);
        }
        track = solved_.smoothed(solved_.widened(track, 0.75 * tuning::restSeconds), tuning::restSeconds / 2);
        for (int sample = 0; sample < solved_.count(); ++sample)
            track[sample] = (1 - track[sample]) * swings[sample].lowered;
        return track;
    }

    /// To wait until a palm has come to rest would be too late. So only its travel along the skin counts: a hand that
    /// goes straight to the skin is about to touch it.
    float passingNow(Side side, float seconds) {
        const Swing& swing = swings_[side].front();
        Eigen::Vector4f now;
        now << swing.palmByThigh, std::min(hand(side).gap[0], SkinGoal::range);
        const Eigen::Vector4f travel = (now - livePalms_[side].follow(now, seconds, tuning::live::palmLag)) *
                                       static_cast<float>(tuning::restSeconds / tuning::live::palmLag);
        const float along = std::max(travel.head<3>().norm() - tuning::live::approach * std::abs(travel.w()), 0.0F);
        return (1 - liveStillness_[side].follow(stillness(along), seconds, tuning::live::stillLag)) * swing.lowered;
    }

    void detect(const TouchTracks& tracks, std::vector<Contact>& contacts) const {
        for (const FrameRange run :
             runsWhere(solved_.count(), [&](int k) { return tracks.within(k, tracks.nearness.parted); })) {
            bool touches = false;
            for (int sample = run.begin; sample < run.end; ++sample)
                touches = touches || tracks.within(sample, tracks.nearness.touching);
            if (touches)
                contacts.push_back({ContactKind::Touch, tracks.site, solved_.framesOf(run)});
        }
    }

    /// To weaken the touch of a hand that touches only the other hand is to weaken that contact.
    void retargetCorrections(std::span<const Contact> detected) {
        for (ContactCorrection& correction : corrections_) {
            const auto meets = [&](Site site) {
                return std::ranges::any_of(detected, [&](const Contact& contact) {
                    return contact.site == site && contact.frames.begin < correction.frames.end &&
                           correction.frames.begin < contact.frames.end;
                });
            };
            const bool added = std::ranges::any_of(corrections_, [&](const ContactCorrection& other) {
                return other.site == correction.site && other.weight > 0;
            });
            if (!added && !meets(correction.site) && meets(Site::bothHands()))
                correction.site = Site::bothHands();
        }
    }

    /// Adds a site's contacts to the result, and eases them in and out.
    void keep(TouchTracks& tracks, std::span<const Contact> contacts) {
        std::vector<float> touching(solved_.count());
        std::vector<float> decided(solved_.count());
        for (Contact contact : contacts) {
            if (contact.site != tracks.site)
                continue;
            const FrameRange samples = solved_.among(contact.frames);
            contact.obstacle = tracks.obstacle[(samples.begin + samples.end - 1) / 2];
            solved_.paint(touching, contact.frames, contact.weight);
            actor_.result.contactList.push_back(contact);
            for (int f = contact.frames.begin; f < contact.frames.end; ++f)
                for (const Side side : allOf<Side>())
                    actor_.result.contacts[f].hand[side] |= !tracks.site.onLimb() || tracks.site.side() == side;
        }
        for (const ContactCorrection& correction : corrections_)
            if (correction.site == tracks.site)
                solved_.paint(decided, correction.frames, 1);
        tracks.touching = solved_.eased(touching, tuning::touchEase);
        tracks.decided = solved_.eased(solved_.widened(decided, tuning::touchEase), tuning::touchEase);
    }

    /// 0 for an elbow, a knee or a foot that touches the body, rising to 1.
    float apartness(Limb limb, int sample) const {
        float apart = 1;
        for (const SkinGoal& goal : seen_[sample])
            if (!goal.ofHand && goal.limb == limb)
                apart = std::min(apart, smoothStep(nearness_.touching, 2 * nearness_.parted, goal.gap));
        return apart;
    }

    /// Elbows, knees and feet pass the body all the time, and mean something by it only when they stay.
    std::vector<float> resting(Limb limb) const {
        std::vector<float> apart(solved_.count());
        for (int sample = 0; sample < solved_.count(); ++sample)
            apart[sample] = apartness(limb, sample);
        apart = solved_.smoothed(solved_.widened(apart, tuning::restSeconds / 2), tuning::restSeconds / 3);
        for (float& value : apart)
            value = 1 - value;
        return apart;
    }

    float unheld(Side side, int sample) const {
        return (1 - actor_.hands[side].holding[sample]) * (1 - placed_.share(side, sample));
    }

    /// Hands that lie side by side on the belly are there for the belly, unless they also touch.
    float claspWeight(int sample) {
        const float onBody = std::min(hand(Side::Left).weight[sample], hand(Side::Right).weight[sample]);
        return std::max(both().weight[sample] / (both().weight[sample] + onBody + 1e-20F),
                        both().touching[sample] *
                            smoothStep(2 * nearness_.parted, nearness_.touching, both().gap[sample]));
    }

    float claspShare(int sample) {
        return both().share(sample) * smoothStep(0.1F, 0.5F, claspWeight(sample)) * actor_.effect(Stage::HandToHand) *
               std::min(unheld(Side::Left, sample), unheld(Side::Right, sample));
    }

    template <class RestOf>
    void addGoals(int sample, RestOf restOf) {
        actor_.clasped[sample] = claspShare(sample);
        for (const SkinGoal& goal : std::exchange(seen_[sample], {}))
            addGoal(goal, sample, restOf(goal.limb));
        placed_.addGoals(sample, goals_[sample]);
    }

    void addGoal(const SkinGoal& seen, int sample, float rests) {
        const Side side = limbRoles[seen.limb].side;
        Goal goal{Goal::Kind::Rest, seen.limb,  false,     false,      actor_.index,
                  actor_.index,     seen.joint, seen.onto, seen.point, seen.point + seen.shift,
                  seen.turn};
        if (!seen.ofHand) {
            goal.share =
                rests * smoothStep(2 * nearness_.parted, nearness_.touching, seen.gap) * actor_.effect(Stage::Touches);
        } else if (seen.obstacle == ContactObstacle::Hand) {
            goal.kind = Goal::Kind::Clasp;
            goal.mutual = true;
            goal.share = actor_.clasped[sample];
            goal.weight = claspWeight(sample);
        } else {
            // Hands that are together are near each other's wrists, which then mean nothing.
            const TouchTracks& own = hand(side);
            goal.kind = Goal::Kind::Touch;
            goal.mutual = seen.obstacle == ContactObstacle::Arm;
            goal.leans = seen.obstacle == ContactObstacle::Leg && seen.gap < 2 * nearness_.parted &&
                         own.hanging[sample] + own.passing[sample] < 0.1F;
            goal.weight = seen.weight / own.weight[sample];
            goal.share = own.share(sample) * unheld(side, sample) * actor_.effect(Stage::Touches) *
                         smoothStep(0.1F, 0.5F, own.weight[sample] / (own.weight[sample] + both().weight[sample])) *
                         (seen.obstacle == ContactObstacle::Head ? 1 : 1 - actor_.clasped[sample]);
            if (seen.obstacle == ContactObstacle::Head)
                actor_.hands[side].onHead[sample] = goal.share * goal.weight;
        }
        if (seen.ofHand) {
            // A touch that the user asks for is a touch, however far the performer's hand was.
            const TouchTracks& tracks = tracksOf(seen);
            goal.place += seen.closing * (tracks.sought[sample] ? tracks.decided[sample] : 0);
            goal.rotationShare =
                goal.share *
                (goal.kind == Goal::Kind::Clasp ? std::lerp(tuning::gripAngleShare, 1.0F, palmToPalm_[sample])
                                                : smoothStep(0.1F, 0.015F, seen.gap)) *
                actor_.effect(Stage::Orientation);
        }
        if (goal.share > 1e-4F && (goal.mutual || actor_.freeLimbs[static_cast<int>(goal.limb)]))
            goals_[sample].push_back(goal);
    }

    Actor& actor_;
    const SolvedFrames& solved_;
    Goals& goals_;
    BodyPair bodies_;
    tuning::Nearness nearness_;
    std::vector<ContactCorrection> corrections_;
    PlacedTouches placed_;
    std::vector<std::vector<SkinGoal>> seen_; ///< For each solved frame.
    std::vector<float> palmToPalm_;           ///< Likewise.
    std::array<TouchTracks, 3> tracks_;       ///< The left hand, the right, and both.
    EnumArray<Side, std::vector<Swing>> swings_;
    // What a live solve keeps of the past.
    EnumArray<Side, Follower<Eigen::Vector4f>> livePalms_; ///< Each palm by its thigh, and its gap.
    EnumArray<Side, Follower<float>> liveStillness_;
    EnumArray<Limb, Follower<float>> liveApart_;
};

} // namespace

std::unique_ptr<Planner> touchPlanner(Actor& actor, const SolvedFrames& solved, Goals& goals) {
    assert(actor.source.surface != nullptr && actor.target.surface != nullptr);
    return std::make_unique<TouchPlanner>(actor, solved, goals);
}

} // namespace understudy
