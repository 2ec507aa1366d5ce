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
}

Objective::Objective(std::span<Actor* const> actors, Scenery& scenery, int period, const Progress& progress)
    : Objective(actors, period) {
    for (Actor* actor : actors)
        findSeats(*actor, actors.size() > 1, scenery, solved_);
    std::optional<MeetingFinder> meetings;
    if (actors.size() > 1 || !scenery.empty()) {
        Blocking blocking(actors, scenery, meetings.emplace(actors, scenery, solved_), solved_);
        observe(progress.part(0, 0.5F), [&](const FramePose& pose) { blocking.observe(pose); });
        blocking.solve();
        planners_.push_back(holdPlanner(actors, *meetings, solved_, goals_));
    }
    addTerms(scenery);
    observe(progress.part(meetings ? 0.5F : 0, 1),
            [&](const FramePose& pose) { forEachPlanner([&](Planner& planner) { planner.observe(pose); }); });
    forEachPlanner([](Planner& planner) { planner.plan(); });
    planners_.clear();
}

Objective::Objective(Live /*tag*/, std::span<Actor* const> actors, const Scenery& scenery) : Objective(actors, 0) {
    assert(solved_.count() == 1 && actors.size() == 1 && scenery.empty());
    addTerms(scenery);
}

void Objective::follow(FramePose& pose, std::span<const Dofs> last, float seconds) {
    const std::vector<Dofs> none(links_.size(), Dofs::Zero());
    copyPose(pose);
    placeProxies(pose, none);
    goals_.front().clear();
    forEachPlanner([&](Planner& planner) { planner.observe(pose); });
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
    for (const Actor* other : actors_)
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

void Objective::forEachSample(const Progress& progress, const std::function<void(FramePose&)>& visit) const {
    const auto run = [&](std::size_t begin, std::size_t end) {
        FramePose pose;
        prepare(pose);
        for (pose.sample = static_cast<int>(begin); pose.sample < static_cast<int>(end); ++pose.sample)
            visit(pose);
    };
    parallelFor(solved_.count(), samplesPerRun, run, progress);
}

/// Leaves the solved frame's copied pose in the result's clip, where place() finds it.
void Objective::copyPose(FramePose& pose) const {
    const int frame = solved_.frame(pose.sample);
    for (Actor* actor : actors_) {
        PosedActor& posed = pose.actors[actor->index];
        toWorld(actor->source.character.skeleton, actor->motion.frame(frame), posed.performerWorld);
        actor->copy(frame, posed.performerWorld, actor->result.clip.frame(frame), posed.copiedWorld);
        posed.performer.place(posed.performerWorld);
    }
}

void Objective::observe(const Progress& progress, const std::function<void(const FramePose&)>& see) const {
    const std::vector<Dofs> none(links_.size(), Dofs::Zero());
    forEachSample(progress, [&](FramePose& pose) {
        copyPose(pose);
        placeProxies(pose, none);
        see(pose);
    });
}

void Objective::placeProxies(FramePose& pose, std::span<const Dofs> corrections) const {
    assert(corrections.size() == links_.size());
    pose.corrections = corrections;
    for (const Actor* actor : actors_)
        pose.linkage.place(actor->firstLink, actor->links.size(), pose.actors[actor->index].copiedWorld);
    pose.linkage.move(corrections);
    for (PosedActor& posed : pose.actors)
        posed.proxy.place(posed.copiedWorld);
}

void Objective::place(FramePose& pose, std::span<const Dofs> corrections) const {
    for (const Actor* actor : actors_)
        toWorld(actor->target.character.skeleton, actor->result.clip.frame(solved_.frame(pose.sample)),
                pose.actors[actor->index].copiedWorld);
    placeProxies(pose, corrections);
    pose.problem.reset(pose.linkage.dofCounts());
}

float Objective::evaluate(FramePose& pose) const {
    float sum = 0;
    for (const auto& term : terms_)
        sum += term->evaluate(pose);
    return sum;
}

double Objective::cost(const Corrections& corrections) const {
    std::vector<float> costs(solved_.count());
    forEachSample({}, [&](FramePose& pose) {
        std::vector<Dofs> own;
        for (const std::vector<Dofs>& track : corrections)
            own.push_back(track[pose.sample]);
        place(pose, own);
        costs[pose.sample] = evaluate(pose);
    });
    return std::accumulate(costs.begin(), costs.end(), smoothness_.cost(corrections));
}

} // namespace understudy
