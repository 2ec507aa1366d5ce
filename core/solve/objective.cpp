#include "core/solve/objective.h"

#include "core/solve/articulation.h"
#include "core/solve/blocking.h"
#include "core/solve/robot_tuning.h"

#include <numeric>

namespace understudy {
namespace {

constexpr std::size_t samplesPerRun = 32;

/// Marks each frame to which the performer leaps, as after a leading T-pose.
void markCuts(const Actor& actor, std::vector<bool>& cuts) {
    const Rig& rig = actor.performer.rig();
    const double leap = actor.shortestLeap(actor.motion.frameTime());
    const int frames = actor.motion.frameCount();
    for (int limb = 0; limb < std::min(rig.limbCount(), 2); ++limb) {
        const std::vector<Vec3>& path = actor.plants.paths[limb];
        const auto step = [&](int f) { return f < 1 || f >= frames ? 0 : (path[f] - path[f - 1]).norm(); };
        for (int f = 1; f < frames; ++f)
            if (step(f) > leap && step(f) > tuning::suddenness * std::min(step(f - 1), step(f + 1)))
                cuts[f] = true;
    }
}

/// In a take that moves by steps alone, each held pose is solved by itself, so that no correction creeps through it.
void markSteps(const Clip& motion, std::vector<bool>& cuts) {
    if (motion.stepped.empty() || std::ranges::count(motion.stepped, Stepped{true, true}) < motion.jointCount())
        return;
    const auto same = [](const Transform& a, const Transform& b) {
        return a.rotation == b.rotation && a.translation == b.translation;
    };
    for (int f = 1; f < motion.frameCount(); ++f)
        if (!std::ranges::equal(motion.frame(f - 1), motion.frame(f), same))
            cuts[f] = true;
}

SolvedFrames solvedFramesOf(std::span<Actor* const> actors, int period) {
    assert(!actors.empty());
    std::vector<bool> cuts(actors[0]->motion.frameCount());
    for (const Actor* actor : actors) {
        assert(actor->motion.frameCount() == std::ssize(cuts));
        if (actor->robot != nullptr) // A robot cannot leap.
            continue;
        markCuts(*actor, cuts);
        markSteps(actor->motion, cuts);
    }
    return {cuts, actors[0]->motion.frameTime(), period};
}

} // namespace

Objective::Objective(std::span<Actor* const> actors, int period)
    : actors_(actors), solved_(solvedFramesOf(actors, period)), smoothness_(actors, solved_), goals_(solved_.count()) {
    for (int index = 0; Actor * actor : actors) {
        actor->join(index++, static_cast<LinkIndex>(links_.size()), solved_.count());
        for (const Link& link : actor->links)
            links_.push_back(&link);
    }
    allSamples_.resize(solved_.count());
    std::iota(allSamples_.begin(), allSamples_.end(), 0);
    noCorrections_.assign(links_.size(), WideDofs::zero());
}

Objective::Objective(std::span<Actor* const> actors, Scenery& scenery, int period, const Progress& progress)
    : Objective(actors, period) {
    for (Actor* actor : actors)
        findSeats(*actor, actors.size() > 1, scenery, solved_);
    std::optional<MeetingFinder> meetings;
    if (actors.size() > 1 || !scenery.empty()) {
        block(meetings.emplace(actors, scenery, solved_), scenery, progress.part(0, 0.5F));
        planners_.push_back(holdPlanner(actors, *meetings, solved_, goals_));
    }
    addTerms(scenery);
    forEachBundle(allSamples_, progress.part(meetings ? 0.5F : 0, 1),
                  [&](FramePose& pose) { observe(pose, meetings.has_value()); });
    forEachPlanner([](Planner& planner) { planner.plan(); });
    planners_.clear();
}

Objective::Objective(Live /*tag*/, std::span<Actor* const> actors, const Scenery& scenery) : Objective(actors, 0) {
    assert(solved_.count() == 1 && actors.size() == 1 && scenery.empty());
    addTerms(scenery);
}

void Objective::block(const MeetingFinder& meetings, Scenery& scenery, const Progress& progress) {
    Blocking blocking(actors_, scenery, meetings, solved_);
    forEachBundle(allSamples_, progress, [&](FramePose& pose) {
        placeAsCopied(pose, false);
        blocking.observe(pose);
    });
    blocking.solve();
}

void Objective::follow(FramePose& pose, std::span<const WideDofs> last, float seconds) {
    goals_.front().clear();
    observe(pose, false);
    placeProxies(pose, last);
    forEachPlanner([&](Planner& planner) { planner.follow(pose, seconds); });
}

void Objective::forEachPlanner(const std::function<void(Planner&)>& visit) {
    for (const auto& planner : planners_)
        visit(*planner);
    for (const auto& term : terms_)
        visit(*term);
    visit(smoothness_);
}

void Objective::addTerms(const Scenery& scenery) {
    terms_.push_back(postureTerm());
    terms_.push_back(goalTerm(actors_, goals_));
    for (Actor* actor : actors_) {
        addTerms(*actor, scenery);
        if (actor->source.surface != nullptr && actor->target.surface != nullptr) {
            planners_.push_back(touchPlanner(*actor, solved_, goals_));
            terms_.push_back(claspTerm(*actor));
        }
    }
}

const tuning::Schedule& Objective::schedule() const {
    return actors_.front()->robot != nullptr ? tuning::robot::schedule : tuning::schedule;
}

void Objective::addTerms(Actor& actor, const Scenery& scenery) {
    terms_.push_back(plantTerm(actor, scenery, solved_));
    if (actor.links.empty())
        return;
    if (!actor.seats.empty())
        terms_.push_back(seatTerm(actor, scenery, solved_));
    if (actor.effect(Stage::Floor) > 0)
        terms_.push_back(floorTerm(actor, solved_));
    if (actor.robot != nullptr)
        return terms_.push_back(robotTerm(actor, solved_));
    if (!scenery.empty())
        terms_.push_back(sceneryTerm(actor, scenery, solved_));
    for (const Actor* other : actor.neighbours)
        if (actor.effect(Stage::PushOut) > 0)
            terms_.push_back(separationTerm(actor, *other, solved_));
}

void Objective::prepare(FramePose& pose) const {
    for (const Actor* actor : actors_) {
        pose.linkage.add(actor->links);
        const std::vector<LinkIndex> links =
            linksOfJoints(actor->target.character.skeleton, actor->links, actor->firstLink);
        pose.actors.push_back({{}, {}, PosedProxy(actor->performer), PosedProxy(actor->body, &pose.linkage, links)});
    }
}

void Objective::forEachBundle(std::span<const int> samples, const Progress& progress,
                              const std::function<void(FramePose&)>& visit) const {
    const auto run = [&](std::size_t begin, std::size_t end) {
        std::unique_ptr<FramePose> pose;
        if (const std::lock_guard lock(spareLock_); !sparePoses_.empty()) {
            pose = std::move(sparePoses_.back());
            sparePoses_.pop_back();
        }
        if (!pose)
            prepare(*(pose = std::make_unique<FramePose>()));
        for (int first = static_cast<int>(begin); first < static_cast<int>(end); first += laneCount) {
            pose->samples = Bundle::of(first, static_cast<int>(end), [&](int index) { return samples[index]; });
            visit(*pose);
        }
        const std::lock_guard lock(spareLock_);
        sparePoses_.push_back(std::move(pose));
    };
    parallelFor(samples.size(), samplesPerRun, run, progress);
}

/// Poses the performers too. It leaves the copied poses in the results' clips, where place() finds them. If they have
/// been `copied` there already, they are only moved to where the characters stand.
void Objective::placeAsCopied(FramePose& pose, bool copied) const {
    const Bundle frames = solved_.frames(pose.samples);
    for (Actor* actor : actors_) {
        PosedActor& posed = pose.actors[actor->index];
        copied ? actor->stand(frames) : actor->copy(frames);
        toWorld(actor->source.character.skeleton, actor->motion, frames, posed.performerWorld);
        posed.performer.place(posed.performerWorld);
    }
    place(pose, noCorrections_);
}

void Objective::observe(FramePose& pose, bool copied) {
    placeAsCopied(pose, copied);
    for (Actor* actor : actors_)
        actor->notePerformersCores(pose.actors[actor->index].performer, pose.samples);
    forEachPlanner([&](Planner& planner) { planner.observe(pose); });
}

void Objective::placeProxies(FramePose& pose, std::span<const WideDofs> corrections) const {
    assert(corrections.size() == links_.size());
    pose.corrections = corrections;
    pose.linkage.move(corrections);
    for (PosedActor& posed : pose.actors)
        posed.proxy.place(posed.copiedWorld);
}

void Objective::place(FramePose& pose, std::span<const WideDofs> corrections) const {
    const Bundle frames = solved_.frames(pose.samples);
    for (const Actor* actor : actors_) {
        WidePose& world = pose.actors[actor->index].copiedWorld;
        toWorld(actor->target.character.skeleton, actor->result.clip, frames, world);
        pose.linkage.place(actor->firstLink, actor->links.size(), world);
    }
    placeProxies(pose, corrections);
    pose.problem.reset(pose.linkage.dofCounts());
}

WideFloat Objective::evaluate(FramePose& pose) const {
    WideFloat sum = 0;
    for (const auto& term : terms_)
        sum += term->evaluate(pose);
    return sum;
}

double Objective::cost(const Corrections& corrections) const {
    std::vector<float> costs(solved_.count());
    forEachBundle(allSamples_, {}, [&](FramePose& pose) {
        std::vector<WideDofs> own;
        for (const std::vector<Dofs>& track : corrections)
            own.push_back(readDofs(track, pose.samples));
        place(pose, own);
        pose.samples.write(costs, evaluate(pose));
    });
    return std::accumulate(costs.begin(), costs.end(), smoothness_.cost(corrections));
}

} // namespace understudy
