#include "core/anim/frame_runs.h"
#include "core/math/rotation.h"
#include "core/solve/meetings.h"

namespace understudy {
namespace {

constexpr RobustLoss holdingHand{0.005F, 160, 600}; ///< Worth a lean of the trunk, as a touch of one's own body is not.
constexpr RobustLoss holdAngle{0.1F, 15};           ///< In radians.
constexpr RobustLoss leaningTrunk{0.005F, 900};
constexpr float trunkPress = 0.02F; ///< Metres at 175 cm by which two trunks flatten against each other.
constexpr double holdEase = 0.2;    ///< Seconds over which a hold is reached for and let go.

class HoldTerm : public Term {
public:
    HoldTerm(std::span<Actor* const> actors, const MeetingFinder& finder, const SolvedFrames& solved)
        : actors_(actors), finder_(finder), solved_(solved), meetings_(solved.count()), shares_(solved.count()) {}

    void observe(const FramePose& pose) override { meetings_[pose.sample] = finder_.find(pose); }

    void plan() override {
        // A contact is eased along its own track, so that a hand which goes from one thing to another is drawn to each
        // in turn.
        std::map<Tie, std::vector<float>> tracks;
        for (int sample = 0; sample < solved_.count(); ++sample)
            for (const Meeting& meeting : meetings_[sample]) {
                std::vector<float>& track = tracks[tieOf(meeting)];
                track.resize(solved_.count());
                track[sample] = std::max(track[sample], meeting.contact * smoothStep(0.1F, 0.5F, meeting.part));
            }
        for (auto& [tie, track] : tracks)
            track = solved_.smoothed(solved_.widened(track, holdEase), holdEase / 2);
        for (int sample = 0; sample < solved_.count(); ++sample)
            for (const Meeting& meeting : meetings_[sample])
                shares_[sample].push_back(finder_.corrected(
                    meeting, sample, tracks[tieOf(meeting)][sample] * smoothStep(0, 0.3F, meeting.part)));
        for (Actor* actor : actors_) {
            for (const Side side : allOf<Side>())
                describeHand(*actor, side);
            describe(*actor, ContactKind::Rest, Site::trunk());
        }
    }

    void add(FramePose& pose) override {
        for (std::size_t i = 0; i < meetings_[pose.sample].size(); ++i)
            if (const float share = shares_[pose.sample][i]; share > 1e-3F) {
                const Meeting& meeting = meetings_[pose.sample][i];
                if (meeting.goal.ofHand)
                    addHand(pose, meeting, share);
                else
                    addTrunk(pose, meeting, share);
            }
    }

    void addMisses(const FramePose& pose, std::span<LimbMisses> misses) const override {
        for (std::size_t i = 0; i < meetings_[pose.sample].size(); ++i)
            if (const Meeting& meeting = meetings_[pose.sample][i];
                meeting.goal.ofHand && shares_[pose.sample][i] > 0.9F && meeting.part > 0.5F)
                misses[meeting.actor][meeting.goal.limb].offset = locate(pose, meeting).miss;
    }

private:
    struct Tie {
        int actor;
        int other;
        Limb limb;
        ContactObstacle obstacle;
        Side otherSide;
        bool ofHand;

        auto operator<=>(const Tie&) const = default;
    };

    struct Located {
        LinkIndex link;
        LinkIndex onto;
        Vec3 point;
        Vec3 miss;
    };

    static Tie tieOf(const Meeting& meeting) {
        return {meeting.actor,         meeting.other,     meeting.goal.limb,
                meeting.goal.obstacle, meeting.otherSide, meeting.goal.ofHand};
    }

    /// Whether the meeting is one of this hand's, or for a rest of this trunk's, from either side.
    static bool involves(const Meeting& meeting, int actor, ContactKind kind, Site site) {
        if (kind == ContactKind::Rest)
            return !meeting.goal.ofHand && (meeting.actor == actor || meeting.other == actor);
        return meeting.goal.ofHand && ((meeting.actor == actor && meeting.goal.limb == site) ||
                                       (meeting.goal.obstacle == ContactObstacle::Hand && meeting.other == actor &&
                                        armOf(meeting.otherSide) == site));
    }

    const Meeting* firmest(int sample, int actor, ContactKind kind, Site site) const {
        const Meeting* best = nullptr;
        for (const Meeting& meeting : meetings_[sample])
            if (involves(meeting, actor, kind, site) && (best == nullptr || meeting.part > best->part))
                best = &meeting;
        return best;
    }

    void describe(Actor& actor, ContactKind kind, Site site) const {
        const auto holds = [&](int sample) {
            const Meeting* meeting = firmest(sample, actor.index, kind, site);
            return meeting != nullptr && meeting->contact > 0.5F;
        };
        const int frames = actor.motion.frameCount();
        std::vector<Contact> detected;
        for (const FrameRange run : runsWhere(solved_.count(), holds))
            detected.push_back(
                {kind, site, {solved_.frame(run.begin), run.end < solved_.count() ? solved_.frame(run.end) : frames}});
        for (Contact contact : applyCorrections(detected, actor.corrections(kind), frames)) {
            const FrameRange samples = solved_.among(contact.frames);
            const Meeting* meeting = firmest((samples.begin + samples.end - 1) / 2, actor.index, kind, site);
            if (contact.site != site || meeting == nullptr)
                continue;
            contact.obstacle = meeting->onProp() ? ContactObstacle::Prop : ContactObstacle::Performer;
            contact.other = meeting->actor == actor.index ? meeting->other : meeting->actor;
            actor.result.contactList.push_back(contact);
        }
    }

    void describeHand(Actor& actor, Side side) const {
        describe(actor, ContactKind::Hold, armOf(side));
        actor.holding[side].assign(solved_.count(), 0);
        actor.touching[side].resize(solved_.count());
        for (int sample = 0; sample < solved_.count(); ++sample)
            for (std::size_t i = 0; i < meetings_[sample].size(); ++i)
                if (const Meeting& meeting = meetings_[sample][i];
                    involves(meeting, actor.index, ContactKind::Hold, armOf(side))) {
                    actor.holding[side][sample] = std::max(actor.holding[side][sample], shares_[sample][i]);
                    actor.touching[side][sample] =
                        std::max(actor.touching[side][sample], shares_[sample][i] * meeting.contact);
                }
    }

    static Located locate(const FramePose& pose, const Meeting& meeting) {
        const SkinGoal& goal = meeting.goal;
        const LinkIndex link = pose.actors[meeting.actor].proxy.link(goal.joint);
        const LinkIndex onto = meeting.onProp() ? noLink : pose.actors[meeting.other].proxy.link(goal.onto);
        const Vec3 point = pose.linkage.motion(link) * goal.point;
        return {link, onto, point, pose.linkage.motion(onto) * Vec3(goal.point + goal.shift) - point};
    }

    float scaleOf(const Meeting& meeting) const {
        return (actors_[meeting.actor]->body.scale() +
                actors_[meeting.onProp() ? meeting.actor : meeting.other]->body.scale()) /
               2;
    }

    void addHand(FramePose& pose, const Meeting& meeting, float share) const {
        const Actor& actor = *actors_[meeting.actor];
        if (!actor.freeLimbs[static_cast<int>(meeting.goal.limb)])
            return;
        const auto [link, onto, point, miss] = locate(pose, meeting);
        // Another hand comes halfway. Any other part is followed, and not dragged along.
        const LinkIndex other = meeting.goal.obstacle == ContactObstacle::Hand ? onto : noLink;
        pose.pull(link, other, point, miss, meeting.part * holdingHand.weight(miss.norm(), scaleOf(meeting), share));
        const float flat = share * meeting.contact * actor.effect(Stage::Orientation);
        if (flat <= 0)
            return;
        const Quat wanted = pose.linkage.turn(onto) * fromRotationVector(meeting.goal.turn);
        const Vec3 turn = rotationVector(wanted * pose.linkage.turn(link).conjugate());
        pose.twist(link, other, turn, meeting.part * holdAngle.weight(turn.norm(), 1, flat));
    }

    /// Trunks of unlike heights cannot meet place for place, so they meet wherever they are nearest.
    void addTrunk(FramePose& pose, const Meeting& meeting, float share) const {
        const PosedProxy& proxy = pose.actors[meeting.actor].proxy;
        const SegmentObstacle other(pose.actors[meeting.other].proxy, trunkSegment);
        const Overlaps nearest = findOverlaps(proxy, trunkSegment, allHulls, other, scaleOf(meeting) / 2);
        if (nearest.count == 0)
            return;
        const Overlap& overlap = nearest.found[0];
        const PosedHull hull = proxy.hull(trunkSegment, overlap.hull);
        const float excess =
            trunkPress * scaleOf(meeting) - overlap.depth - meeting.goal.closing.norm() * (1 - meeting.contact);
        pose.problem.addBound(
            pose.linkage.moveRow(hull.link, overlap.obstacleLink, hull.outermost(-overlap.normal), -overlap.normal),
            excess, leaningTrunk.weight(std::max(excess, 0.0F), scaleOf(meeting), share));
    }

    std::span<Actor* const> actors_;
    const MeetingFinder& finder_;
    const SolvedFrames& solved_;
    std::vector<std::vector<Meeting>> meetings_; ///< For each sample.
    std::vector<std::vector<float>> shares_;     ///< For each of those: how far to go for it.
};

} // namespace

std::unique_ptr<Term> holdTerm(std::span<Actor* const> actors, const MeetingFinder& finder,
                               const SolvedFrames& solved) {
    return std::make_unique<HoldTerm>(actors, finder, solved);
}

} // namespace understudy
