#include "core/anim/frame_runs.h"
#include "core/solve/goals.h"
#include "core/solve/meetings.h"

namespace understudy {
namespace {

class HoldPlanner : public Planner {
public:
    HoldPlanner(std::span<Actor* const> actors, const MeetingFinder& finder, const SolvedFrames& solved, Goals& goals)
        : actors_(actors), finder_(finder), solved_(solved), meetings_(solved.count()), goals_(goals) {}

    void observe(const FramePose& pose) override {
        thread_local LaneMeetings found;
        finder_.find(pose, found);
        pose.samples.forEach([&](int lane, int sample) { meetings_[sample] = found[lane]; });
    }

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
            track = solved_.eased(track, tuning::holdEase);
        parallelFor(solved_.count(), 1024, [&](std::size_t begin, std::size_t end) {
            for (int sample = static_cast<int>(begin); sample < static_cast<int>(end); ++sample)
                for (const Meeting& meeting : meetings_[sample])
                    addGoal(meeting, sample,
                            finder_.corrected(meeting, sample,
                                              tracks.at(tieOf(meeting))[sample] * smoothStep(0, 0.3F, meeting.part)));
        });
        for (Actor* actor : actors_) {
            for (const Side side : allOf<Side>())
                describe(*actor, ContactKind::Hold, armOf(side));
            describe(*actor, ContactKind::Rest, Site::trunk());
        }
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
        std::vector<Contact> detected;
        for (const FrameRange run : runsWhere(solved_.count(), holds))
            detected.push_back({kind, site, solved_.framesOf(run)});
        for (Contact contact : applyCorrections(detected, actor.corrections(kind), actor.motion.frameCount())) {
            const FrameRange samples = solved_.among(contact.frames);
            const Meeting* meeting = firmest((samples.begin + samples.end - 1) / 2, actor.index, kind, site);
            if (contact.site != site || meeting == nullptr)
                continue;
            contact.obstacle = meeting->onProp() ? ContactObstacle::Prop : ContactObstacle::Performer;
            contact.other = meeting->actor == actor.index ? meeting->other : meeting->actor;
            actor.result.contactList.push_back(contact);
        }
    }

    void addGoal(const Meeting& meeting, int sample, float share) {
        const SkinGoal& seen = meeting.goal;
        const Actor& actor = *actors_[meeting.actor];
        for (Actor* party : actors_)
            for (const Side side : allOf<Side>())
                if (HandPlan& hand = party->hands[side];
                    involves(meeting, party->index, ContactKind::Hold, armOf(side)))
                    hand.holding[sample] = std::max(hand.holding[sample], share);
        if (share <= 1e-3F || (seen.ofHand && !actor.freeLimbs[static_cast<int>(seen.limb)]))
            return;
        goals_[sample].push_back({.kind = seen.ofHand ? Goal::Kind::Hold : Goal::Kind::TrunkToTrunk,
                                  .limb = seen.limb,
                                  .mutual = seen.obstacle == ContactObstacle::Hand,
                                  .leans = true,
                                  .actor = meeting.actor,
                                  .other = meeting.onProp() ? meeting.actor : meeting.other,
                                  .joint = seen.joint,
                                  .onto = seen.onto,
                                  .point = seen.point,
                                  .place = seen.point + seen.shift,
                                  .rotation = seen.turn,
                                  .slack = seen.closing.norm() * (1 - meeting.contact),
                                  .share = share,
                                  .rotationShare = share * meeting.contact * actor.effect(Stage::Orientation),
                                  .weight = meeting.part});
    }

    std::span<Actor* const> actors_;
    const MeetingFinder& finder_;
    const SolvedFrames& solved_;
    std::vector<std::vector<Meeting>> meetings_; ///< For each sample.
    Goals& goals_;
};

} // namespace

std::unique_ptr<Planner> holdPlanner(std::span<Actor* const> actors, const MeetingFinder& finder,
                                     const SolvedFrames& solved, Goals& goals) {
    return std::make_unique<HoldPlanner>(actors, finder, solved, goals);
}

} // namespace understudy
