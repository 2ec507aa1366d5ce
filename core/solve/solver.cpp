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
    misses.resize(actors.size());
    for (LimbMisses& own : misses)
        own.values.fill(WideVec3::zero());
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
            const WideVec3& miss = misses[actor->index][limb];
            const WideVec3 end = placeOf(joints.back()) + miss;
            const WideVec3 middle = placeOf(joints[joints.size() / 2]);
            const WideFloat shortfall = miss.norm();
            pose.samples.forEach([&](int lane, int sample) {
                goals[actor->index][sample][limb] = {end.lane(lane), middle.lane(lane), shortfall[lane]};
            });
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

/// Copies those of some frames that were not solved, and so are not in the result yet.
void copyFramesBetween(Actor& actor, const SolvedFrames& solved, FrameRange frames) {
    std::vector<int> between;
    for (int frame = frames.begin, next = solved.among(frames).begin; frame < frames.end; ++frame)
        if (solved.frame(next) == frame)
            ++next;
        else
            between.push_back(frame);
    for (int first = 0; first < std::ssize(between); first += laneCount)
        actor.copy(Bundle::of(first, static_cast<int>(between.size()), [&](int index) { return between[index]; }));
}

/// Writes every frame of the result: the copied pose with its corrections.
void writeResult(Actor& actor, const SolvedFrames& solved, const Corrections& corrections, const LimbGoals& goals,
                 const Progress& progress) {
    constexpr std::size_t framesPerRun = 64;
    RetargetResult& result = actor.result;
    result.goals.resize(result.clip.frameCount());
    const std::size_t links = actor.links.size();
    const auto run = [&](std::size_t begin, std::size_t end) {
        thread_local WidePose world;
        std::vector<Dofs> plain(links * laneCount);
        std::vector<WideDofs> wide(links);
        copyFramesBetween(actor, solved, {static_cast<int>(begin), static_cast<int>(end)});
        forEachBundle(begin, end, 1, [&](const Bundle& frames) {
            frames.forEach([&](int lane, int frame) {
                const SolvedFrames::Place place = solved.place(frame);
                solved.interpolate(std::span(corrections).subspan(actor.firstLink, links), place,
                                   std::span(plain).subspan(lane * links, links));
                result.goals[frame] = goalsAt(goals, place);
            });
            const Bundle lanes = Bundle::of(0, frames.count, [&](int lane) { return static_cast<int>(lane * links); });
            vectorised([&] {
                for (std::size_t link = 0; link < links; ++link)
                    wide[link] = readDofs(std::span(plain).subspan(link), lanes);
            });
            toWorld(actor.target.character.skeleton, result.clip, frames, world);
            actor.correct(frames, wide, world);
        });
    };
    parallelFor(result.clip.frameCount(), framesPerRun, run, progress);
}

} // namespace

SolvedFrames solveContacts(std::span<Actor* const> actors, Scenery& scenery, int period, const Progress& progress) {
    std::optional<Objective> objective(std::in_place, actors, scenery, period, progress.part(0, 0.2F));
    SolvedFrames solved = objective->solved();
    std::vector<LimbGoals> goals(actors.size(), LimbGoals(solved.count()));
    const std::function<void(const FramePose&)> record = [&](const FramePose& pose) {
        vectorised([&] { recordGoals(*objective, actors, pose, goals); });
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
        corrections = std::move(minimiser).corrections();
    }
    for (Actor* actor : actors)
        writeResult(*actor, solved, corrections, goals[actor->index], progress.part(0.85F, 1));
    return solved;
}

} // namespace understudy
