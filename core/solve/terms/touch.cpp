#include "core/anim/frame_runs.h"
#include "core/math/rotation.h"
#include "core/solve/egocentric.h"
#include "core/solve/terms/term.h"

namespace understudy {
namespace {

constexpr Firmness touchingHand{0.005F, 50, 600};
constexpr Firmness restingJoint{0.015F, 25}; ///< An elbow, a knee or a foot.
constexpr Firmness touchAngle{0.06F, 25};    ///< In radians.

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

class TouchTerm : public Term {
public:
    TouchTerm(Actor& actor, const Keys& keys)
        : actor_(actor), keys_(keys), bodies_(actor.source, actor.target),
          nearness_(actor.performer.evidence() == SurfaceEvidence::Proportions ? guessedSkin : measuredSkin),
          corrections_(actor.corrections(ContactKind::Touch)), goals_(keys.count()) {
        for (Hand& hand : hands_)
            hand.sightings.resize(keys.count());
        for (const ContactCorrection& correction : corrections_)
            if (limbRoles[correction.limb].isArm && correction.weight > 0) {
                const FrameRange added = keys.among(correction.frames);
                const int ease = keys.within(4 * touchEase);
                for (int key = std::max(added.begin - ease, 0); key < std::min(added.end + ease, keys.count()); ++key)
                    hands_[limbRoles[correction.limb].side].sightings[key].sought = true;
            }
    }

    void observe(const KeyPose& pose) override {
        const PosedActor& posed = pose.actors[actor_.index];
        const PosedBody source(bodies_.source, posed.performerWorld);
        const PosedBody target(bodies_.target, posed.copiedWorld);
        const FramePair frame{bodies_, source, target, actor_.rotations.placement().rotation};
        std::vector<SkinGoal>& goals = goals_[pose.key];
        for (const Side side : allOf<Side>()) {
            Sighting& sighting = hands_[side].sightings[pose.key];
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
                    hands_[side].sightings[pose.key].note(goal);
    }

    void plan() override {
        std::vector<Contact> detected;
        for (const Side side : allOf<Side>()) {
            hands_[side].passing = passing(side);
            detect(side, detected);
        }
        std::vector<Contact> contacts = applyCorrections(detected, corrections_, actor_.motion.frameCount());
        std::erase_if(contacts, [](const Contact& contact) { return !limbRoles[contact.limb].isArm; });
        for (Contact& contact : contacts) {
            const Side side = limbRoles[contact.limb].side;
            const FrameRange keys = keys_.among(contact.frames);
            contact.obstacle = hands_[side].sightings[(keys.begin + keys.end - 1) / 2].obstacle;
            for (int f = contact.frames.begin; f < contact.frames.end; ++f)
                actor_.result.contacts[f].hand[side] = true;
            actor_.result.contactList.push_back(contact);
        }
        for (const Side side : allOf<Side>())
            ease(side, contacts);
        for (const Limb limb : allOf<Limb>())
            resting_[limb] = resting(limb);
    }

    void add(KeyPose& pose) override {
        for (const SkinGoal& goal : goals_[pose.key]) {
            const Hold hold = holdOf(goal, pose.key);
            if (hold.share <= 0)
                continue;
            const auto [link, onto, point, miss] = locate(pose, goal);
            // Another hand comes halfway. Any other part stays where it is: a hand does not drag a thigh along.
            const LinkIndex other =
                goal.obstacle == ContactObstacle::Hand ? onto : pose.linkage.commonAncestor(link, onto);
            const Firmness& firmness = goal.ofHand ? touchingHand : restingJoint;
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

    void addMisses(const KeyPose& pose, std::span<LimbMisses> misses) const override {
        for (const SkinGoal& goal : goals_[pose.key])
            if (const Hold hold = holdOf(goal, pose.key); goal.ofHand && hold.share > 0.9F && hold.part > 0.5F)
                misses[actor_.index][goal.limb].offset = locate(pose, goal).miss;
    }

private:
    static constexpr float anyRange = 3; ///< Metres: a touch that the user asks for finds the nearest part.

    /// What the performer's hand is doing at one key.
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

    /// Each is 0 to 1, for each key.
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
        const int half = std::max(keys_.within(restSeconds / 2), 1);
        std::vector<float> track(sightings.size());
        for (int key = 0; key < keys_.count(); ++key) {
            const FrameRange shot = keys_.shotOf(key);
            const auto palm = [&](int k) { return sightings[std::min(k, shot.end - 1)].palmByThigh; };
            const int middle = std::max(std::min(key, shot.end - 1 - half), shot.begin + half);
            const float travel =
                (palm(middle) - palm(middle - half)).norm() + (palm(middle + half) - palm(middle)).norm();
            track[key] = smoothStep(swingingTravel, restingTravel, travel);
        }
        track = keys_.smoothed(keys_.widened(track, 0.75 * restSeconds), restSeconds / 2);
        for (int key = 0; key < keys_.count(); ++key)
            track[key] = (1 - track[key]) * sightings[key].hanging;
        return track;
    }

    void detect(Side side, std::vector<Contact>& contacts) const {
        const Hand& hand = hands_[side];
        const auto within = [&](int key, float gap) {
            return hand.sightings[key].gap < gap && hand.passing[key] < 0.5F;
        };
        for (const FrameRange run : runsWhere(keys_.count(), [&](int key) { return within(key, nearness_.parted); })) {
            bool touches = false;
            for (int key = run.begin; key < run.end; ++key)
                touches = touches || within(key, nearness_.touching);
            const int end = run.end < keys_.count() ? keys_.frame(run.end) : actor_.motion.frameCount();
            if (touches)
                contacts.push_back({ContactKind::Touch, armOf(side), {keys_.frame(run.begin), end}});
        }
    }

    /// 1 or the weight within a contact, falling smoothly outside it. A brief one has less hold.
    void ease(Side side, std::span<const Contact> contacts) {
        const auto paint = [&](std::vector<float>& track, FrameRange frames, float value) {
            const FrameRange keys = keys_.among(frames);
            std::fill(track.begin() + keys.begin, track.begin() + keys.end, value);
        };
        const auto eased = [&](const std::vector<float>& track) {
            return keys_.smoothed(keys_.widened(track, touchEase), touchEase / 2);
        };
        std::vector<float> touching(keys_.count());
        std::vector<float> decided(keys_.count());
        for (const Contact& contact : contacts)
            if (contact.limb == armOf(side))
                paint(touching, contact.frames, contact.weight);
        for (const ContactCorrection& correction : corrections_)
            if (correction.limb == armOf(side) && correction.frames.size() > 0)
                paint(decided, correction.frames, 1);
        hands_[side].touching = eased(touching);
        for (int key = 0; key < keys_.count(); ++key)
            touching[key] *= smoothStep(nearness_.parted, 0.5F * nearness_.touching, hands_[side].sightings[key].gap);
        actor_.touching[side] = std::move(touching);
        hands_[side].decided = eased(keys_.widened(decided, touchEase));
    }

    /// Elbows, knees and feet pass the body all the time, and mean something by it only when they stay.
    std::vector<float> resting(Limb limb) const {
        std::vector<float> apart(keys_.count(), 1);
        for (int key = 0; key < keys_.count(); ++key)
            for (const SkinGoal& goal : goals_[key])
                if (!goal.ofHand && goal.limb == limb)
                    apart[key] = std::min(apart[key], smoothStep(nearness_.touching, 2 * nearness_.parted, goal.gap));
        apart = keys_.smoothed(keys_.widened(apart, restSeconds / 2), restSeconds / 3);
        for (float& value : apart)
            value = 1 - value;
        return apart;
    }

    float handShare(Side side, int key, float gap, float say) const {
        const Hand& hand = hands_[side];
        const float near =
            smoothStep(nearness_.far, nearness_.near, gap) * (1 - hand.passing[key]) * (1 - hand.decided[key]);
        const float free = actor_.holding[side].empty() ? 1 : 1 - actor_.holding[side][key];
        return std::max(near, hand.touching[key]) * smoothStep(0.1F, 0.5F, say) * free;
    }

    Hold holdOf(const SkinGoal& goal, int key) const {
        const Side side = limbRoles[goal.limb].side;
        if (goal.obstacle == ContactObstacle::Hand) {
            // Hands that lie side by side on the belly are there for the belly.
            const float held =
                std::min(hands_[Side::Left].sightings[key].bodyWeight, hands_[Side::Right].sightings[key].bodyWeight);
            const float say = goal.weight / (goal.weight + held);
            const float share =
                std::min(handShare(Side::Left, key, goal.gap, say), handShare(Side::Right, key, goal.gap, say));
            return {share * actor_.effect(Stage::HandToHand), say};
        }
        if (!actor_.freeLimbs[static_cast<int>(goal.limb)])
            return {};
        if (!goal.ofHand)
            return {resting_[goal.limb][key] * smoothStep(2 * nearness_.parted, nearness_.touching, goal.gap) *
                    actor_.effect(Stage::Touches)};
        const Sighting& sighting = hands_[side].sightings[key];
        const float say = sighting.bodyWeight / (sighting.bodyWeight + sighting.handWeight);
        return {handShare(side, key, sighting.bodyGap, say) * actor_.effect(Stage::Touches),
                goal.weight / sighting.bodyWeight};
    }

    Located locate(const KeyPose& pose, const SkinGoal& goal) const {
        const PosedFlesh& flesh = pose.actors[actor_.index].flesh;
        const Hand& hand = hands_[limbRoles[goal.limb].side];
        const LinkIndex link = flesh.link(goal.joint);
        const LinkIndex onto = flesh.link(goal.onto);
        const Vec3 point = pose.linkage.motion(link) * goal.point;
        // A touch that the user asks for is a touch, however far the performer's hand was.
        const float closed = goal.ofHand && hand.sightings[pose.key].sought ? hand.decided[pose.key] : 0;
        return {link, onto, point,
                pose.linkage.motion(onto) * Vec3(goal.point + goal.shift + goal.closing * closed) - point};
    }

    Actor& actor_;
    const Keys& keys_;
    BodyPair bodies_;
    Nearness nearness_;
    std::vector<ContactCorrection> corrections_;
    std::vector<std::vector<SkinGoal>> goals_; ///< For each key.
    EnumArray<Side, Hand> hands_;
    EnumArray<Limb, std::vector<float>> resting_;
};

} // namespace

std::unique_ptr<Term> touchTerm(Actor& actor, const Keys& keys) {
    return std::make_unique<TouchTerm>(actor, keys);
}

} // namespace understudy
