#include "core/solve/live_solver.h"

namespace understudy {

LiveSolver::LiveSolver(Actor& actor)
    : actors_{&actor}, objective_(Objective::Live(), actors_, scenery_), solved_(actor.links.size(), WideDofs::zero()),
      changes_(solved_), followers_(solved_.size()), shown_(solved_) {
    assert(actor.motion.frameCount() == 1 && actor.robot == nullptr);
    objective_.prepare(pose_);
}

/// One Gauss-Newton step. With a link's stiffness k, smoothness is here the cost
///     k (decay / dt) |x - x_before|^2 + k (inertia / dt)^2 |x - x_before - lastChange|^2
void LiveSolver::step(float seconds) {
    objective_.place(pose_, solved_);
    objective_.evaluate(pose_);
    for (LinkIndex link = 0; link < pose_.linkage.size(); ++link) {
        const Dofs& stiffness = objective_.link(link).stiffness;
        const Smoothness::LiveTimes times = objective_.smoothness().liveTimes(link);
        const WideDofs back = before_[link] - solved_[link];
        const float inertia = times.inertia / seconds;
        pose_.problem.addPrior(link, back, stiffness * (times.decay / seconds));
        pose_.problem.addPrior(link, back + changes_[link], stiffness * (inertia * inertia));
        pose_.problem.addPrior(link, WideDofs::zero(), stiffness * tuning::live::stepDamping);
    }
    pose_.linkage.advance(solved_, pose_.problem.solve());
}

bool LiveSolver::leapt(float seconds) {
    const Actor& actor = *actors_[0];
    bool far = false;
    for (std::size_t limb = 0; limb < std::min(hands_.size(), actor.plants.paths.size()); ++limb) {
        const Vec3& hand = actor.plants.paths[limb].front();
        far = (hand - std::exchange(hands_[limb], hand)).norm() > actor.shortestLeap(seconds) || far;
    }
    return far;
}

void LiveSolver::solve(float seconds) {
    if (leapt(seconds))
        seconds = noPast;
    const bool first = seconds == noPast;
    if (first) {
        std::ranges::fill(solved_, WideDofs::zero());
        changes_ = solved_;
    }
    before_ = solved_;
    objective_.follow(pose_, before_, seconds);
    for (LinkIndex link = 0; link < pose_.linkage.size(); ++link)
        solved_[link] += changes_[link];
    for (int i = 0; i < (first ? tuning::live::firstSteps : tuning::live::steps); ++i)
        step(seconds);
    for (LinkIndex link = 0; link < pose_.linkage.size(); ++link) {
        const Smoothness::LiveTimes times = objective_.smoothness().liveTimes(link);
        if (!first && times.inertia > 0)
            changes_[link] = solved_[link] - before_[link];
        shown_[link] = inAllLanes(followers_[link].follow(dofsInLane(solved_[link], 0), seconds, times.lag));
    }
    actors_[0]->correct(pose_.samples, shown_, pose_.actors[0].copiedWorld);
}

} // namespace understudy
