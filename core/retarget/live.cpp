#include "core/retarget/live.h"

#include "core/contact/live_footing.h"
#include "core/retarget/copy_and_solve.h"
#include "core/retarget/make_actor.h"
#include "core/rig/stand_ins.h"
#include "core/robot/robot.h"
#include "core/solve/live_solver.h"

namespace understudy {
namespace {

constexpr double longestPause = 0.5;
constexpr float furthestPlace = 1e4F; ///< Metres. Beyond this a float no longer holds a millimetre.

/// The usual time from one frame to the next. Frames arrive unevenly, though they were captured evenly.
class FrameClock {
public:
    /// Returns false for the first frame, and for one after a pause or from before the last.
    bool tick(double seconds) {
        const double gap = seconds - std::exchange(last_, seconds);
        if (!(std::abs(gap) <= longestPause))
            return false;
        constexpr int mostAveraged = 30;
        averaged_ = std::min(averaged_ + 1, mostAveraged);
        mean_ += (gap - mean_) / averaged_;
        return true;
    }

    double frameTime() const { return std::max(mean_, 1.0 / 500); }

private:
    double last_ = std::numeric_limits<double>::infinity();
    double mean_ = 1.0 / 60;
    int averaged_ = 0;
};

bool isUsable(const Transform& local) {
    const float size = local.rotation.squaredNorm();
    return size > 1e-6F && size < 1e6F && local.translation.norm() < furthestPlace;
}

/// A body with its stand-ins and its surface, which it owns.
struct WholeBody {
    WholeBody(const Body& own, bool byRoles, bool withSurface) : standIns(own.character, byRoles) {
        if (withSurface && canHaveSurface(standIns.character()))
            surface = own.surface != nullptr ? *own.surface : makeSurface(standIns.character(), {});
    }

    Body body() const { return {standIns.character(), surface ? &*surface : nullptr}; }

    StandIns standIns;
    std::optional<BodySurface> surface;
};

} // namespace

struct LiveRetargeter::State {
    State(const Body& source, const Body& target, RetargetSettings settings, Diagnostics& diagnostics)
        : joints(source.character.skeleton.size()),
          performer(source, byRoles(source, target), settings.method == Method::Contacts),
          character(target, byRoles(source, target), settings.method == Method::Contacts),
          frame(performer.body().character.reference.local, 1, clock.frameTime()),
          rotations(performer.body().character, {}, character.body().character, settings, diagnostics),
          whole(character.body().character.reference.local, 1, clock.frameTime()),
          result(target.character.reference.local) {
        if (settings.method != Method::Contacts || !canBeSolved(performer.body(), character.body(), diagnostics))
            return;
        settings.corrections.clear();
        for (const Limb limb : allOf<Limb>())
            if (const Role role = limbRoles[limb].upper; byRoles(source, target))
                settings.limbs[limb] &= source.character.roles.has(role) && target.character.roles.has(role);
        actor.emplace(makeActor(performer.body(), frame, character.body(), rotations, settings));
        footing.emplace(performer.body().character, actor->performer.rig());
        solver.emplace(*actor);
    }

    static bool byRoles(const Body& source, const Body& target) {
        return hasLimbs(source.character.roles) && hasLimbs(target.character.roles);
    }

    /// Fills `whole` from `frame`.
    void perform(bool follows) {
        if (!solver || !actor || !footing)
            return rotations.apply(frame, Bundle::of(0, 1), whole);
        if (!follows)
            footing->cut();
        footing->add(frame.frame(0), clock.frameTime());
        actor->plants = footing->plants();
        solver->solve(follows ? static_cast<float>(clock.frameTime()) : noPast);
        std::ranges::copy(actor->result.clip.frame(0), whole.frame(0).begin());
    }

    int joints;
    FrameClock clock;
    WholeBody performer;
    WholeBody character;
    Clip frame; ///< The performer's, with its stand-ins.
    RotationStage rotations;
    std::optional<Actor> actor; ///< These three are empty when only rotations are copied.
    std::optional<LiveFooting> footing;
    std::optional<LiveSolver> solver;
    Clip whole; ///< The character's, with its stand-ins.
    LocalPose result;
};

LiveRetargeter::LiveRetargeter(const Body& performer, const Body& character, const RetargetSettings& settings,
                               Diagnostics& diagnostics) {
    if (robotOf(character.character) != nullptr)
        throw Error({character.character.file},
                    "a robot's hinges are fitted to a whole take, so it cannot perform live; record the take first");
    state_ = std::make_unique<State>(performer, character, settings, diagnostics);
}

LiveRetargeter::LiveRetargeter(LiveRetargeter&&) noexcept = default;
LiveRetargeter& LiveRetargeter::operator=(LiveRetargeter&&) noexcept = default;
LiveRetargeter::~LiveRetargeter() = default;

LocalPoseView LiveRetargeter::step(LocalPoseView performer, double seconds) {
    State& state = *state_;
    assert(std::ssize(performer) == state.joints);
    if (!std::ranges::all_of(performer, isUsable))
        return state.result;
    Clip given(performer, 1, state.frame.frameTime());
    for (Transform& joint : given.frame(0))
        joint.rotation.normalize();
    state.frame = state.performer.standIns.fromOwn(given);
    state.perform(state.clock.tick(seconds));
    if (const LocalPoseView whole = state.whole.frame(0); std::ranges::all_of(whole, isUsable))
        state.result = state.character.standIns.toOwn(LocalPose(whole.begin(), whole.end()));
    else
        restart();
    return state.result;
}

void LiveRetargeter::restart() {
    state_->clock = {};
}

} // namespace understudy
