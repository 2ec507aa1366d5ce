#include "core/solve/solver.h"

#include "core/solve/articulation.h"
#include "core/solve/blocking.h"
#include "core/solve/correction_smoother.h"
#include "core/solve/limb_goals.h"
#include "core/solve/shots.h"
#include "core/solve/terms/segment_tracks.h"

// Every sample minimises the same sum of terms, over the corrections of all the actors' links. Keys are tied to each
// other in rounds: each starts from the last round's corrections, smoothed over time, and is drawn toward them. So a
// limb makes way before it must and nothing is left pierced, yet within a round no sample waits for another.
namespace understudy {
namespace {

/// One Gauss-Newton step for every sample. Several in a row would let neighbouring samples slide off an obstacle on
/// different sides.
struct Round {
    float inertia;       ///< The pull toward where it starts, over that toward the copied pose.
    double spread;       ///< Seconds over which its corrections are then smoothed,
    double spreadAtRest; ///< and so much more for an arm at rest.
    bool sparse = false; ///< Its smoothing is wide enough that every other sample will do.
};

/// The first rounds find the pose and the last only mend it, so inertia grows and smoothing narrows.
constexpr std::array<Round, 7> rounds{{{0.5F, 0.08, 0.2, true},
                                       {1, 0.07, 0.183},
                                       {1.8F, 0.06, 0.167, true},
                                       {3.5F, 0.05, 0.15, true},
                                       {6.5F, 0.04, 0.133, true},
                                       {12.5F, 0.03, 0.117},
                                       {24, 0.022, 0.1}}};
constexpr std::size_t lastDraft = 1; ///< The round whose answer shows the terms how to plan again.

/// A paw's stance is too few samples to average over. Rounds after this one leave an animal's corrections as they are.
constexpr std::size_t lastSmoothedForPaws = 2;

constexpr std::size_t samplesPerRun = 32;

class Solver {
public:
    Solver(std::span<Actor* const> actors, Scenery& scenery, int period)
        : actors_(actors), scenery_(scenery), solved_(solvedFramesOf(actors, period)), smoother_(actors, solved_),
          loops_(period != 0) {
        for (int index = 0; Actor * actor : actors) {
            actor->index = index++;
            actor->firstLink = width_;
            width_ += static_cast<int>(actor->links.size());
            smoothing_ = std::max(smoothing_, actor->effect(Stage::Smoothing));
            findSeats(*actor, actors.size() > 1, scenery, solved_);
            onPaws_ = onPaws_ && actor->body.rig().hasPaws;
            addTerms(*actor);
            goals_.emplace_back(*actor, solved_);
        }
        if (actors.size() > 1 || !scenery.empty())
            terms_.push_back(holdTerm(actors, meetings_.emplace(actors, scenery, solved_), solved_));
        corrections_.assign(std::size_t(solved_.count()) * width_, Dofs::Zero());
    }

    SolvedFrames run(const Progress& progress) {
        if (meetings_) {
            Blocking blocking(actors_, scenery_, *meetings_, solved_);
            eachSample(progress.part(0, 0.1F), [&](FramePose& pose) { blocking.observe(copy(pose)); });
            blocking.solve();
        }
        eachSample(progress.part(meetings_ ? 0.1F : 0, 0.2F), [&](FramePose& pose) { observe(copy(pose)); });
        for (const auto& term : terms_)
            term->plan();
        smoother_.plan();
        for (std::size_t i = 0; i < rounds.size(); ++i) {
            const auto done = [&](std::size_t count) {
                return 0.2F + 0.65F * static_cast<float>(count) / rounds.size();
            };
            eachSample(progress.part(done(i), done(i + 1)), [&](FramePose& pose) {
                if (!skips(i, pose.sample))
                    solve(pose, i);
            });
            for (int sample = 0; sample < solved_.count(); ++sample)
                if (skips(i, sample))
                    std::ranges::transform(
                        correctionsAt(sample - 1), correctionsAt(sample + 1), correctionsAt(sample).begin(),
                        [](const Dofs& before, const Dofs& after) { return Dofs((before + after) / 2); });
            for (const auto& term : terms_)
                if (i == lastDraft)
                    term->replan();
            if (i == lastSmoothedForPaws + 1 && onPaws_)
                smoothing_ = 0;
            smoother_.smooth(corrections_, rounds[i].spread * smoothing_, rounds[i].spreadAtRest * smoothing_);
        }
        terms_.clear();
        for (Actor* actor : actors_)
            finish(*actor, progress.part(0.85F, 1));
        return solved_;
    }

private:
    static SolvedFrames solvedFramesOf(std::span<Actor* const> actors, int period) {
        std::vector<bool> cuts(actors[0]->motion.frameCount());
        for (const Actor* actor : actors)
            markCuts(actor->source.character, actor->performer.rig(), actor->motion, cuts);
        return {shotsBetween(cuts), actors[0]->motion.frameTime(), period};
    }

    /// The samples take turns. In a loop, one turn of it would differ from the next.
    bool skips(std::size_t round, int sample) const {
        const FrameRange shot = solved_.shotOf(sample);
        return rounds[round].sparse && !loops_ && smoothing_ >= 1 && sample > shot.begin && sample + 1 < shot.end &&
               (sample - shot.begin + round) % 2 == 0;
    }

    /// Made for the first separation term, and so ahead of them all.
    const SegmentTracks& segmentTracks() {
        if (segmentTracks_ == nullptr) {
            auto tracks = std::make_unique<SegmentTracks>(actors_, solved_);
            segmentTracks_ = tracks.get();
            terms_.push_back(std::move(tracks));
        }
        return *segmentTracks_;
    }

    void addTerms(Actor& actor) {
        terms_.push_back(plantTerm(actor, scenery_, solved_));
        if (actor.source.surface != nullptr && actor.target.surface != nullptr)
            terms_.push_back(touchTerm(actor, solved_));
        if (!actor.seats.empty())
            terms_.push_back(seatTerm(actor, scenery_, solved_));
        if (actor.links.empty())
            return;
        if (actor.effect(Stage::Floor) > 0)
            terms_.push_back(floorTerm(actor, solved_));
        if (!scenery_.empty())
            terms_.push_back(sceneryTerm(actor, scenery_, solved_));
        for (const Actor* other : actors_)
            if (actor.effect(Stage::PushOut) > 0)
                terms_.push_back(separationTerm(actor, *other, segmentTracks(), solved_));
    }

    template <class Step>
    void eachSample(const Progress& progress, Step step) const {
        const auto run = [&](std::size_t begin, std::size_t end) {
            FramePose pose;
            for (const Actor* actor : actors_) {
                pose.linkage.add(actor->links);
                const std::vector<LinkIndex> links =
                    linksOfJoints(actor->target.character.skeleton, actor->links, actor->firstLink);
                pose.actors.push_back(
                    {{}, {}, PosedProxy(actor->performer), PosedProxy(actor->body, &pose.linkage, links)});
            }
            for (pose.sample = static_cast<int>(begin); pose.sample < static_cast<int>(end); ++pose.sample)
                step(pose);
        };
        parallelFor(solved_.count(), samplesPerRun, run, progress);
    }

    std::span<Dofs> correctionsAt(int sample) {
        return std::span(corrections_).subspan(std::size_t(sample) * width_, width_);
    }

    void placeCharacters(FramePose& pose) {
        for (const Actor* actor : actors_)
            pose.linkage.place(actor->firstLink, actor->links.size(), pose.actors[actor->index].copiedWorld);
        pose.linkage.move(correctionsAt(pose.sample));
        for (PosedActor& posed : pose.actors)
            posed.proxy.place(posed.copiedWorld);
    }

    /// Leaves the sample's copied pose in the result, where the rounds find it.
    const FramePose& copy(FramePose& pose) {
        const int frame = solved_.frame(pose.sample);
        for (Actor* actor : actors_) {
            PosedActor& posed = pose.actors[actor->index];
            toWorld(actor->source.character.skeleton, actor->motion.frame(frame), posed.performerWorld);
            actor->copy(frame, posed.performerWorld, actor->result.clip.frame(frame), posed.copiedWorld);
            posed.performer.place(posed.performerWorld);
        }
        placeCharacters(pose);
        return pose;
    }

    void observe(const FramePose& pose) {
        for (const auto& term : terms_)
            term->observe(pose);
        smoother_.observe(pose);
    }

    void solve(FramePose& pose, std::size_t round) {
        for (const Actor* actor : actors_)
            toWorld(actor->target.character.skeleton, actor->result.clip.frame(solved_.frame(pose.sample)),
                    pose.actors[actor->index].copiedWorld);
        placeCharacters(pose);
        const std::span<Dofs> corrections = correctionsAt(pose.sample);
        pose.problem.reset(pose.linkage.dofCounts());
        pose.linkage.addPriors(pose.problem, corrections, rounds[round].inertia);
        for (const auto& term : terms_)
            if (width_ > 0)
                term->add(pose);
        pose.linkage.advance(corrections, pose.problem.solve());
        if (round != lastDraft && round + 1 != rounds.size())
            return;
        pose.linkage.move(corrections);
        for (PosedActor& posed : pose.actors)
            posed.proxy.follow();
        if (round != lastDraft)
            return recordGoals(pose);
        for (const auto& term : terms_)
            term->observeDraft(pose);
    }

    void recordGoals(const FramePose& pose) {
        thread_local std::vector<LimbMisses> misses;
        misses.assign(actors_.size(), {});
        for (const auto& term : terms_)
            term->addMisses(pose, misses);
        for (std::size_t actor = 0; actor < goals_.size(); ++actor)
            goals_[actor].record(pose, misses[actor]);
    }

    void finish(Actor& actor, const Progress& progress) const {
        const Character& character = actor.target.character;
        RetargetResult& result = actor.result;
        result.goals.resize(result.clip.frameCount());
        const auto run = [&](std::size_t begin, std::size_t end) {
            WorldPose performer;
            WorldPose world;
            std::vector<Dofs> corrections(width_);
            for (std::size_t f = begin; f < end; ++f) {
                toWorld(actor.source.character.skeleton, actor.motion.frame(f), performer);
                const LocalPoseRef local = result.clip.frame(f);
                actor.copy(static_cast<int>(f), performer, local, world);
                if (width_ > 0)
                    solved_.interpolate(corrections_, static_cast<int>(f), smoothing_, corrections);
                applyCorrections(character.skeleton, actor.links,
                                 std::span(corrections).subspan(actor.firstLink, actor.links.size()), world, local);
                for (const Side side : allOf<Side>())
                    if (actor.settings.limbs[armOf(side)])
                        actor.copied.spreadTwist(armOf(side), local);
                goals_[actor.index].interpolatePlants(static_cast<int>(f), local);
                result.goals[f] = goals_[actor.index].at(static_cast<int>(f));
            }
        };
        parallelFor(actor.motion.frameCount(), 128, run, progress);
    }

    std::span<Actor* const> actors_;
    Scenery& scenery_;
    SolvedFrames solved_;
    std::optional<MeetingFinder> meetings_;
    CorrectionSmoother smoother_;
    bool loops_;
    Terms terms_;
    const SegmentTracks* segmentTracks_ = nullptr; ///< One of the terms.
    int width_ = 0;                                ///< The number of links.
    float smoothing_ = 0;
    bool onPaws_ = true;            ///< Every actor is an animal.
    std::vector<Dofs> corrections_; ///< For each sample and link.
    std::vector<LimbGoals> goals_;  ///< For each actor.
};

} // namespace

SolvedFrames solveContacts(std::span<Actor* const> actors, Scenery& scenery, int period, const Progress& progress) {
    return Solver(actors, scenery, period).run(progress);
}

} // namespace understudy
