#include "core/solve/solver.h"

#include "core/retarget/blocking.h"
#include "core/retarget/frame_loop.h"
#include "core/solve/articulation.h"
#include "core/solve/correction_smoother.h"
#include "core/solve/limb_goals.h"
#include "core/solve/shots.h"
#include "core/solve/terms/segment_tracks.h"

// Every key minimises the same sum of terms, over the corrections of all the actors' links. Keys are tied to each
// other in rounds: each starts from the last round's corrections, smoothed over time, and is drawn toward them. So a
// limb makes way before it must and nothing is left pierced, yet within a round no key waits for another.
namespace understudy {
namespace {

/// One Gauss-Newton step for every key. Several in a row would let neighbouring keys slide off an obstacle on
/// different sides.
struct Round {
    float inertia;       ///< The pull toward where it starts, over that toward the copied pose.
    double spread;       ///< Seconds over which its corrections are then smoothed,
    double spreadAtRest; ///< and so much more for an arm at rest.
    bool sparse = false; ///< Its smoothing is wide enough that every other key will do.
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

/// A paw's stance is too few keys to average over. Rounds after this one leave an animal's corrections as they are.
constexpr std::size_t lastSmoothedForPaws = 2;

constexpr std::size_t keysPerRun = 32;

class Solver {
public:
    Solver(std::span<Actor* const> actors, Scenery& scenery, int period)
        : actors_(actors), scenery_(scenery), keys_(keysOf(actors, period)), smoother_(actors, keys_),
          loops_(period != 0) {
        for (int index = 0; Actor * actor : actors) {
            actor->index = index++;
            actor->firstLink = width_;
            width_ += static_cast<int>(actor->links.size());
            smoothing_ = std::max(smoothing_, actor->effect(Stage::Smoothing));
            findSeats(*actor, actors.size() > 1, scenery, keys_);
            onPaws_ = onPaws_ && actor->body.rig().hasPaws;
            addTerms(*actor);
            goals_.emplace_back(*actor, keys_);
        }
        if (actors.size() > 1 || !scenery.empty())
            terms_.push_back(holdTerm(actors, meetings_.emplace(actors, scenery, keys_), keys_));
        corrections_.assign(std::size_t(keys_.count()) * width_, Dofs::Zero());
    }

    void run(const Progress& progress) {
        if (meetings_) {
            Blocking blocking(actors_, scenery_, *meetings_, keys_);
            eachKey(progress.part(0, 0.1F), [&](KeyPose& pose) { blocking.observe(copy(pose)); });
            blocking.solve();
        }
        eachKey(progress.part(meetings_ ? 0.1F : 0, 0.2F), [&](KeyPose& pose) { observe(copy(pose)); });
        for (const auto& term : terms_)
            term->plan();
        smoother_.plan();
        for (std::size_t i = 0; i < rounds.size(); ++i) {
            const auto done = [&](std::size_t count) {
                return 0.2F + 0.65F * static_cast<float>(count) / rounds.size();
            };
            eachKey(progress.part(done(i), done(i + 1)), [&](KeyPose& pose) {
                if (!skips(i, pose.key))
                    solve(pose, i);
            });
            for (int key = 0; key < keys_.count(); ++key)
                if (skips(i, key))
                    std::ranges::transform(
                        correctionsAt(key - 1), correctionsAt(key + 1), correctionsAt(key).begin(),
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
    }

private:
    static Keys keysOf(std::span<Actor* const> actors, int period) {
        std::vector<bool> cuts(actors[0]->motion.frameCount());
        for (const Actor* actor : actors)
            markCuts(actor->source.character, actor->performer.rig(), actor->motion, cuts);
        return {shotsBetween(cuts), actors[0]->motion.frameTime(), period};
    }

    /// The keys take turns. In a loop, one turn of it would differ from the next.
    bool skips(std::size_t round, int key) const {
        const FrameRange shot = keys_.shotOf(key);
        return rounds[round].sparse && !loops_ && smoothing_ >= 1 && key > shot.begin && key + 1 < shot.end &&
               (key - shot.begin + round) % 2 == 0;
    }

    /// Made for the first separation term, and so ahead of them all.
    const SegmentTracks& segmentTracks() {
        if (segmentTracks_ == nullptr) {
            auto tracks = std::make_unique<SegmentTracks>(actors_, keys_);
            segmentTracks_ = tracks.get();
            terms_.push_back(std::move(tracks));
        }
        return *segmentTracks_;
    }

    void addTerms(Actor& actor) {
        terms_.push_back(plantTerm(actor, scenery_, keys_));
        if (actor.source.surface != nullptr && actor.target.surface != nullptr)
            terms_.push_back(touchTerm(actor, keys_));
        if (!actor.seats.empty())
            terms_.push_back(seatTerm(actor, scenery_, keys_));
        if (actor.links.empty())
            return;
        if (actor.effect(Stage::Floor) > 0)
            terms_.push_back(floorTerm(actor, keys_));
        if (!scenery_.empty())
            terms_.push_back(sceneryTerm(actor, scenery_, keys_));
        for (const Actor* other : actors_)
            if (actor.effect(Stage::PushOut) > 0)
                terms_.push_back(separationTerm(actor, *other, segmentTracks(), keys_));
    }

    template <class Step>
    void eachKey(const Progress& progress, Step step) const {
        const auto run = [&](std::size_t begin, std::size_t end) {
            KeyPose pose;
            for (const Actor* actor : actors_) {
                pose.linkage.add(actor->links);
                const std::vector<LinkIndex> links =
                    linksOfJoints(actor->target.character.skeleton, actor->links, actor->firstLink);
                pose.actors.push_back(
                    {{}, {}, PosedFlesh(actor->performer), PosedFlesh(actor->body, &pose.linkage, links)});
            }
            for (pose.key = static_cast<int>(begin); pose.key < static_cast<int>(end); ++pose.key)
                step(pose);
        };
        parallelFor(keys_.count(), keysPerRun, run, progress);
    }

    std::span<Dofs> correctionsAt(int key) {
        return std::span(corrections_).subspan(std::size_t(key) * width_, width_);
    }

    void placeCharacters(KeyPose& pose) {
        for (const Actor* actor : actors_)
            pose.linkage.place(actor->firstLink, actor->links.size(), pose.actors[actor->index].copiedWorld);
        pose.linkage.move(correctionsAt(pose.key));
        for (PosedActor& posed : pose.actors)
            posed.flesh.place(posed.copiedWorld);
    }

    /// Leaves the key's copied pose in the result, where the rounds find it.
    const KeyPose& copy(KeyPose& pose) {
        const int frame = keys_.frame(pose.key);
        for (Actor* actor : actors_) {
            PosedActor& posed = pose.actors[actor->index];
            toWorld(actor->source.character.skeleton, actor->motion.frame(frame), posed.performerWorld);
            actor->copy(frame, posed.performerWorld, actor->result.clip.frame(frame), posed.copiedWorld);
            posed.performer.place(posed.performerWorld);
        }
        placeCharacters(pose);
        return pose;
    }

    void observe(const KeyPose& pose) {
        for (const auto& term : terms_)
            term->observe(pose);
        smoother_.observe(pose);
    }

    void solve(KeyPose& pose, std::size_t round) {
        for (const Actor* actor : actors_)
            toWorld(actor->target.character.skeleton, actor->result.clip.frame(keys_.frame(pose.key)),
                    pose.actors[actor->index].copiedWorld);
        placeCharacters(pose);
        const std::span<Dofs> corrections = correctionsAt(pose.key);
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
            posed.flesh.follow();
        if (round != lastDraft)
            return recordGoals(pose);
        for (const auto& term : terms_)
            term->observeDraft(pose);
    }

    void recordGoals(const KeyPose& pose) {
        thread_local std::vector<LimbMisses> misses;
        misses.assign(actors_.size(), {});
        for (const auto& term : terms_)
            term->addMisses(pose, misses);
        for (std::size_t actor = 0; actor < goals_.size(); ++actor)
            goals_[actor].record(pose, misses[actor]);
    }

    void finish(Actor& actor, const Progress& progress) const {
        const Character& character = actor.target.character;
        const TwistStage twist(character);
        RetargetResult& result = actor.result;
        result.goals.resize(result.clip.frameCount());
        forEachFrame(actor.source.character, actor.motion, progress,
                     [&](std::size_t f, const WorldPose& performer, WorldPose& world) {
                         thread_local std::vector<Dofs> corrections;
                         corrections.resize(width_);
                         const LocalPoseRef local = result.clip.frame(f);
                         actor.copy(static_cast<int>(f), performer, local, world);
                         if (width_ > 0)
                             keys_.interpolate(corrections_, static_cast<int>(f), smoothing_, corrections);
                         applyCorrections(character.skeleton, actor.links,
                                          std::span(corrections).subspan(actor.firstLink, actor.links.size()), world,
                                          local);
                         for (const Side side : allOf<Side>())
                             if (actor.settings.limbs[armOf(side)])
                                 twist.apply(armOf(side), local);
                         goals_[actor.index].interpolatePlants(static_cast<int>(f), local);
                         result.goals[f] = goals_[actor.index].at(static_cast<int>(f));
                     });
    }

    std::span<Actor* const> actors_;
    Scenery& scenery_;
    Keys keys_;
    std::optional<MeetingFinder> meetings_;
    CorrectionSmoother smoother_;
    bool loops_;
    Terms terms_;
    const SegmentTracks* segmentTracks_ = nullptr; ///< One of the terms.
    int width_ = 0;                                ///< The number of links.
    float smoothing_ = 0;
    bool onPaws_ = true;            ///< Every actor is an animal.
    std::vector<Dofs> corrections_; ///< For each key and link.
    std::vector<LimbGoals> goals_;  ///< For each actor.
};

} // namespace

void solveContacts(std::span<Actor* const> actors, Scenery& scenery, int period, const Progress& progress) {
    Solver(actors, scenery, period).run(progress);
}

} // namespace understudy
