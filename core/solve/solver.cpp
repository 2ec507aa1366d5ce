#include "core/solve/solver.h"

#include "core/solve/minimiser.h"

namespace understudy {
namespace {

/// For each solved frame.
using LimbGoals = std::vector<EnumArray<Limb, LimbGoal>>;

/// Notes where the terms want each actor's limbs.
void recordGoals(const Objective& objective, std::span<Actor* const> actors, const FramePose& pose,
                 std::span<LimbGoals> goals) {
    thread_local std::vector<LimbMisses> misses;
    misses.assign(actors.size(), {});
    for (const auto& term : objective.terms())
        term->addMisses(pose, misses);
    for (const Actor* actor : actors) {
        const PosedActor& posed = pose.actors[actor->index];
        const auto placeOf = [&](JointIndex joint) {
            return pose.linkage.motion(posed.proxy.link(joint)) * posed.copiedWorld.position(joint);
        };
        for (const Limb limb : allOf<Limb>()) {
            if (static_cast<int>(limb) >= actor->body.rig().limbCount())
                break;
            const std::vector<JointIndex>& joints = actor->body.rig().limbs[static_cast<int>(limb)].joints;
            const Vec3 miss = misses[actor->index][limb].value_or(Vec3::Zero());
            goals[actor->index][pose.sample][limb] = {placeOf(joints.back()) + miss, placeOf(joints[joints.size() / 2]),
                                                      miss.norm()};
        }
    }
}

EnumArray<Limb, LimbGoal> goalsAt(const LimbGoals& goals, SolvedFrames::Place place) {
    EnumArray<Limb, LimbGoal> between;
    for (const Limb limb : allOf<Limb>()) {
        const LimbGoal& a = goals[place.before][limb];
        const LimbGoal& b = goals[place.after][limb];
        between[limb] = {a.end + (b.end - a.end) * place.share, a.middle + (b.middle - a.middle) * place.share,
                         std::lerp(a.shortfall, b.shortfall, place.share)};
    }
    return between;
}

/// Writes every frame of the result: the copied pose with its corrections.
void writeResult(Actor& actor, const SolvedFrames& solved, const Corrections& corrections, const LimbGoals& goals,
                 const Progress& progress) {
    constexpr std::size_t framesPerRun = 128;
    RetargetResult& result = actor.result;
    result.goals.resize(result.clip.frameCount());
    const auto run = [&](std::size_t begin, std::size_t end) {
        WorldPose performer;
        WorldPose world;
        std::vector<Dofs> own(actor.links.size());
        for (int f = static_cast<int>(begin); f < static_cast<int>(end); ++f) {
            const LocalPoseRef local = result.clip.frame(f);
            toWorld(actor.source.character.skeleton, actor.motion.frame(f), performer);
            actor.copy(f, performer, local, world);
            solved.interpolate(std::span(corrections).subspan(actor.firstLink, own.size()), f, own);
            actor.correct(own, world, local);
            result.goals[f] = goalsAt(goals, solved.place(f));
        }
    };
    parallelFor(result.clip.frameCount(), framesPerRun, run, progress);
}

} // namespace

SolvedFrames solveContacts(std::span<Actor* const> actors, Scenery& scenery, int period, const Progress& progress) {
    std::optional<Objective> objective(std::in_place, actors, scenery, period, progress.part(0, 0.2F));
    SolvedFrames solved = objective->solved();
    std::vector<LimbGoals> goals(actors.size(), LimbGoals(solved.count()));
    const std::function<void(const FramePose&)> record = [&](const FramePose& pose) {
        recordGoals(*objective, actors, pose, goals);
    };
    const int iterations = objective->schedule().iterations;
    const auto done = [&](int count) {
        return 0.2F + 0.65F * static_cast<float>(count) / static_cast<float>(iterations);
    };
    Corrections corrections;
    {
        Minimiser minimiser(*objective);
        for (int i = 0; !minimiser.done(); ++i)
            minimiser.iterate(progress.part(done(i), done(i + 1)), i + 1 == iterations ? record : nullptr);
        objective.reset(); // Its plans are freed before the whole result is written.
        corrections = minimiser.corrections();
    }
    for (Actor* actor : actors)
        writeResult(*actor, solved, corrections, goals[actor->index], progress.part(0.85F, 1));
    return solved;
}

} // namespace understudy
