#include "core/anim/frame_runs.h"
#include "core/math/rotation.h"
#include "core/solve/egocentric.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

constexpr RobustLoss touchingHand{0.005F, 50, 600};
constexpr RobustLoss restingJoint{0.015F, 25}; ///< An elbow, a knee or a foot.
constexpr RobustLoss touchAngle{0.06F, 25};    ///< In radians.

/// The gaps, in metres at 175 cm, over which a hand's place by the skin comes to matter.
struct Nearness {
    float touching; ///< A touch begins here,
    float parted;   ///< and ends here.
    float near;     ///< Within this a hand keeps its place as firmly as a touching one,
    float far;      ///< and beyond this it is left as copied.
};
/// A goal pulls only as far as the evidence goes. A bare skeleton's skin is a guess, so to be near it means little.
constexpr Nearness measuredSkin{0.015F, 0.025F, 0.06F, 0.22F};
constexpr Nearness guessedSkin{0.02F, 0.035F, 0.02F, 0.1F};

// Seconds.
constexpr double touchEase = 0.15; ///< The spread over which a touch takes hold and lets go.
constexpr double restSeconds = 0.3;

// Of a palm beside a thigh, in restSeconds: metres at 175 cm.
constexpr float restingTravel = 0.015F;
constexpr float swingingTravel = 0.045F;
constexpr float liftedFoot = 0.12F; ///< The ankle of a leg that rests on the other is at least this far above its own.

bool isHand(Site site) {
    return site == Limb::LeftArm || site == Limb::RightArm;
}

class TouchTerm : public Term {
public:
    TouchTerm(Actor& actor, const SolvedFrames& solved)
        : actor_(actor), solved_(solved), bodies_(actor.source, actor.target),
          nearness_(actor.performer.evidence() == SurfaceEvidence::Proportions ? guessedSkin : measuredSkin),
          corrections_(actor.corrections(ContactKind::Touch)), goals_(solved.count()) {
        for (Hand& hand : hands_)
            hand.sightings.resize(solved.count());
        for (const ContactCorrection& correction : corrections_)
            if (isHand(correction.site) && correction.weight > 0) {
                const FrameRange added = solved.among(correction.frames);
                const int ease = solved.within(4 * touchEase);
                for (int sample = std::max(added.begin - ease, 0); sample < std::min(added.end + ease, solved.count());
                     ++sample)
                    hands_[correction.site.side()].sightings[sample].sought = true;
            }
    }

    void observe(const FramePose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const PosedBody source(bodies_.source, posed.performerWorld);
        const PosedBody target(bodies_.target, posed.copiedWorld);
        const FramePair frame{bodies_, source, target, actor_.copied.heading};
        std::vector<SkinGoal>& goals = goals_[pose.sample];
        for (const Side side : allOf<Side>()) {
            Sighting& sighting = hands_[side].sightings[pose.sample];
            addHandGoals(goals, frame, side, sighting.sought ? anyRange : SkinGoal::range);
            watchSwing(sighting, source, side);
            addJointGoals(goals, frame, armOf(side));
            const Role foot = limbRoles[legOf(side)].end;
            if (source.position(foot).y() > source.position(mirrored(foot)).y() + liftedFoot * bodies_.source.scale())
                addJointGoals(goals, frame, legOf(side));
        }
        addHandToHandGoal(goals, {frame, Side::Left}, {frame, Side::Right}, SkinGoal::range);
        for (const SkinGoal& goal : goals)
            for (const Side side : allOf<Side>())
                if (moves(goal, side))
                    hands_[side].sightings[pose.sample].note(goal);
    }

    void plan() override {
        std::vector<Contact> detected;
        for (const Side side : allOf<Side>()) {
            hands_[side].passing = passing(side);
            detect(side, detected);
        }
        std::vector<Contact> contacts = applyCorrections(detected, corrections_, actor_.motion.frameCount());
        std::erase_if(contacts, [](const Contact& contact) { return !isHand(contact.site); });
        for (Contact& contact : contacts) {
            const Side side = contact.site.side();
            const FrameRange samples = solved_.among(contact.frames);
            contact.obstacle = hands_[side].sightings[(samples.begin + samples.end - 1) / 2].obstacle;
            for (int f = contact.frames.begin; f < contact.frames.end; ++f)
                actor_.result.contacts[f].hand[side] = true;
            actor_.result.contactList.push_back(contact);
        }
        for (const Side side : allOf<Side>())
            ease(side, contacts);
        for (const Limb limb : allOf<Limb>())
            resting_[limb] = resting(limb);
    }

    void add(FramePose& pose) override {
        for (const SkinGoal& goal : goals_[pose.sample]) {
            const Hold hold = holdOf(goal, pose.sample);
            if (hold.share <= 0)
                continue;
            const auto [link, onto, point, miss] = locate(pose, goal);
            // Another hand comes halfway. Any other part stays where it is: a hand does not drag a thigh along.
            const LinkIndex other =
                goal.obstacle == ContactObstacle::Hand ? onto : pose.linkage.commonAncestor(link, onto);
            const RobustLoss& firmness = goal.ofHand ? touchingHand : restingJoint;
            pose.pull(link, other, point, miss,
                      hold.part * firmness.weight(miss.norm(), actor_.body.scale(), hold.share));

            const float flat = hold.share * smoothStep(0.1F, 0.015F, goal.gap) * actor_.effect(Stage::Orientation);
            if (!goal.ofHand || flat <= 0)
                continue;
            const Quat wanted = pose.linkage.turn(onto) * fromRotationVector(goal.turn);
            const Vec3 turn = rotationVector(wanted * pose.linkage.turn(link).conjugate());
            pose.twist(link, other, turn, hold.part * touchAngle.weight(turn.norm(), 1, flat));
        }
    }

    void addMisses(const FramePose& pose, std::span<LimbMisses> misses) const override {
        for (const SkinGoal& goal : goals_[pose.sample])
            if (const Hold hold = holdOf(goal, pose.sample); goal.ofHand && hold.share > 0.9F && hold.part > 0.5F)
                misses[actor_.index][goal.limb].offset = locate(pose, goal).miss;
    }

private:
    static constexpr float anyRange = 3; ///< Metres: a touch that the user asks for finds the nearest part.

    /// What the performer's hand is doing at one sample.
    struct Sighting {
        bool sought = false; ///< The user asked for a touch about now.
        float gap = anyRange;
        float bodyGap = anyRange; ///< To anything but the other hand.
        float bodyWeight = 0;
        float handWeight = 0;
        ContactObstacle obstacle = ContactObstacle::Trunk;
        Vec3 palmByThigh = Vec3::Zero();
        float hanging = 0; ///< 1 when the arm is straight and down along the trunk.

        void note(const SkinGoal& goal) {
            obstacle = goal.gap < gap ? goal.obstacle : obstacle;
            gap = std::min(gap, goal.gap);
            const bool onHand = goal.obstacle == ContactObstacle::Hand;
            bodyGap = onHand ? bodyGap : std::min(bodyGap, goal.gap);
            (onHand ? handWeight : bodyWeight) += goal.weight;
        }
    };

    /// Each is 0 to 1, for each sample.
    struct Hand {
        std::vector<Sighting> sightings;
        std::vector<float> passing;  ///< It only swings by the hip, as in a walk: near the skin, but touching nothing.
        std::vector<float> touching; ///< The touches' weights, eased in and out.
        std::vector<float> decided;  ///< The user has corrected it, so that mere nearness counts for nothing.
    };

    struct Hold {
        float share = 0; ///< How far to go for the goal.
        float part = 1;  ///< Its say among the hand's goals.
    };

    struct Located {
        LinkIndex link;
        LinkIndex onto;
        Vec3 point;
        Vec3 miss;
    };

    static bool moves(const SkinGoal& goal, Side side) {
        return goal.ofHand && (goal.limb == armOf(side) || goal.obstacle == ContactObstacle::Hand);
    }

    static void watchSwing(Sighting& sighting, const PosedBody& body, Side side) {
        const LimbPoints arm = body.points(armOf(side));
        const Vec3 down = (body.position(limbRoles[legOf(side)].upper) - arm.root).normalized();
        const float upright =
            std::min((arm.middle - arm.root).normalized().dot(down), (arm.end - arm.middle).normalized().dot(down));
        sighting.hanging = smoothStep(std::cos(radians(75)), std::cos(radians(45)), upright);
        sighting.palmByThigh =
            body.skin[limbParts[legOf(side)].upper].toReference(body.hand(side, HandPoint::Palm).centre) /
            body.model.scale();
    }

    std::vector<float> passing(Side side) const {
        const std::vector<Sighting>& sightings = hands_[side].sightings;
        const int half = std::max(solved_.within(restSeconds / 2), 1);
        std::vector<float> track(sightings.size());
        for (int sample = 0; sample < solved_.count(); ++sample) {
            const FrameRange shot = solved_.shotOf(sample);
            const auto palm = [&](int k) { return sightings[std::min(k, shot.end - 1)].palmByThigh; };
            const int middle = std::max(std::min(sample, shot.end - 1 - half), shot.begin + half);
            const float travel =
                (palm(middle) - palm(middle - half)).norm() + (palm(middle + half) - palm(middle)).norm();
            track[sample] = smoothStep(swingingTravel, restingTravel, travel);
        }
        track = solved_.smoothed(solved_.widened(track, 0.75 * restSeconds), restSeconds / 2);
        for (int sample = 0; sample < solved_.count(); ++sample)
            track[sample] = (1 - track[sample]) * sightings[sample].hanging;
        return track;
    }

    void detect(Side side, std::vector<Contact>& contacts) const {
        const Hand& hand = hands_[side];
        const auto within = [&](int sample, float gap) {
            return hand.sightings[sample].gap < gap && hand.passing[sample] < 0.5F;
        };
        for (const FrameRange run :
             runsWhere(solved_.count(), [&](int sample) { return within(sample, nearness_.parted); })) {
            bool touches = false;
            for (int sample = run.begin; sample < run.end; ++sample)
                touches = touches || within(sample, nearness_.touching);
            const int end = run.end < solved_.count() ? solved_.frame(run.end) : actor_.motion.frameCount();
            if (touches)
                contacts.push_back({ContactKind::Touch, armOf(side), {solved_.frame(run.begin), end}});
        }
    }

    /// 1 or the weight within a contact, falling smoothly outside it. A brief one has less hold.
    void ease(Side side, std::span<const Contact> contacts) {
        const auto paint = [&](std::vector<float>& track, FrameRange frames, float value) {
            const FrameRange samples = solved_.among(frames);
            std::fill(track.begin() + samples.begin, track.begin() + samples.end, value);
        };
        const auto eased = [&](const std::vector<float>& track) {
            return solved_.smoothed(solved_.widened(track, touchEase), touchEase / 2);
        };
        std::vector<float> touching(solved_.count());
        std::vector<float> decided(solved_.count());
        for (const Contact& contact : contacts)
            if (contact.site == armOf(side))
                paint(touching, contact.frames, contact.weight);
        for (const ContactCorrection& correction : corrections_)
            if (correction.site == armOf(side) && correction.frames.size() > 0)
                paint(decided, correction.frames, 1);
        hands_[side].touching = eased(touching);
        for (int sample = 0; sample < solved_.count(); ++sample)
            touching[sample] *=
                smoothStep(nearness_.parted, 0.5F * nearness_.touching, hands_[side].sightings[sample].gap);
        actor_.touching[side] = std::move(touching);
        hands_[side].decided = eased(solved_.widened(decided, touchEase));
    }

    /// Elbows, knees and feet pass the body all the time, and mean something by it only when they stay.
    std::vector<float> resting(Limb limb) const {
        std::vector<float> apart(solved_.count(), 1);
        for (int sample = 0; sample < solved_.count(); ++sample)
            for (const SkinGoal& goal : goals_[sample])
                if (!goal.ofHand && goal.limb == limb)
                    apart[sample] =
                        std::min(apart[sample], smoothStep(nearness_.touching, 2 * nearness_.parted, goal.gap));
        apart = solved_.smoothed(solved_.widened(apart, restSeconds / 2), restSeconds / 3);
        for (float& value : apart)
            value = 1 - value;
        return apart;
    }

    float handShare(Side side, int sample, float gap, float say) const {
        const Hand& hand = hands_[side];
        const float near =
            smoothStep(nearness_.far, nearness_.near, gap) * (1 - hand.passing[sample]) * (1 - hand.decided[sample]);
        const float free = actor_.holding[side].empty() ? 1 : 1 - actor_.holding[side][sample];
        return std::max(near, hand.touching[sample]) * smoothStep(0.1F, 0.5F, say) * free;
    }

    Hold holdOf(const SkinGoal& goal, int sample) const {
        const Side side = limbRoles[goal.limb].side;
        if (goal.obstacle == ContactObstacle::Hand) {
            // Hands that lie side by side on the belly are there for the belly.
            const float held = std::min(hands_[Side::Left].sightings[sample].bodyWeight,
                                        hands_[Side::Right].sightings[sample].bodyWeight);
            const float say = goal.weight / (goal.weight + held);
            const float share =
                std::min(handShare(Side::Left, sample, goal.gap, say), handShare(Side::Right, sample, goal.gap, say));
            return {share * actor_.effect(Stage::HandToHand), say};
        }
        if (!actor_.freeLimbs[static_cast<int>(goal.limb)])
            return {};
        if (!goal.ofHand)
            return {resting_[goal.limb][sample] * smoothStep(2 * nearness_.parted, nearness_.touching, goal.gap) *
                    actor_.effect(Stage::Touches)};
        const Sighting& sighting = hands_[side].sightings[sample];
        const float say = sighting.bodyWeight / (sighting.bodyWeight + sighting.handWeight);
        return {handShare(side, sample, sighting.bodyGap, say) * actor_.effect(Stage::Touches),
                goal.weight / sighting.bodyWeight};
    }

    Located locate(const FramePose& pose, const SkinGoal& goal) const {
        const PosedProxy& proxy = pose.actors[actor_.index].proxy;
        const Hand& hand = hands_[limbRoles[goal.limb].side];
        const LinkIndex link = proxy.link(goal.joint);
        const LinkIndex onto = proxy.link(goal.onto);
        const Vec3 point = pose.linkage.motion(link) * goal.point;
        // A touch that the user asks for is a touch, however far the performer's hand was.
        const float closed = goal.ofHand && hand.sightings[pose.sample].sought ? hand.decided[pose.sample] : 0;
        return {link, onto, point,
                pose.linkage.motion(onto) * Vec3(goal.point + goal.shift + goal.closing * closed) - point};
    }

    Actor& actor_;
    const SolvedFrames& solved_;
    BodyPair bodies_;
    Nearness nearness_;
    std::vector<ContactCorrection> corrections_;
    std::vector<std::vector<SkinGoal>> goals_; ///< For each sample.
    EnumArray<Side, Hand> hands_;
    EnumArray<Limb, std::vector<float>> resting_;
};

} // namespace

std::unique_ptr<Term> touchTerm(Actor& actor, const SolvedFrames& solved) {
    return std::make_unique<TouchTerm>(actor, solved);
}

} // namespace understudy
