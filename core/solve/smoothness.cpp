#include "core/solve/smoothness.h"

#include "core/solve/articulation.h"

namespace understudy {
namespace {

int armOfLink(const Actor& actor, const Link& link) {
    const Rig& rig = actor.body.rig();
    if (actor.robot != nullptr) {
        const int limb = limbOfJoint(actor.target.character.skeleton, rig, link.joints[0]);
        return limb == noLimb || rig.limbs[limb].isLeg ? noLimb : limb;
    }
    for (int limb = 0; limb < rig.limbCount(); ++limb) {
        const LimbChain& chain = rig.limbs[limb];
        if (!chain.isLeg && (link.joints[0] == chain.clavicle || std::ranges::count(chain.joints, link.joints[0]) > 0))
            return limb;
    }
    return noLimb;
}

/// 1 for an arm that is still, falling to 0.
float restAt(float speed) {
    return 1 / (1 + speed * speed / (tuning::halfRestSpeed * tuning::halfRestSpeed));
}

/// One row of a symmetric matrix with five bands: the diagonal, and the two entries to its left.
using BandRow = std::array<double, 3>;

/// In place, into L D L^T: each row then has 1 / D and the two entries of L.
void factorBands(std::vector<BandRow>& rows) {
    BandRow last{};
    double beforeLast = 0;
    for (BandRow& row : rows) {
        const double near = row[1] - row[2] * last[1];
        const double diagonal = row[0] - near * near * last[0] - row[2] * row[2] * beforeLast;
        assert(diagonal > 0);
        row = {1 / diagonal, near * last[0], row[2] * beforeLast};
        beforeLast = std::exchange(last, row)[0];
    }
}

/// A correction dies away for ever, and would end as a denormal number, which is very slow to compute with.
Eigen::Vector4d flushed(const Eigen::Vector4d& value) {
    constexpr double coarse = 1e3;
    return (value.array() + coarse) - coarse;
}

} // namespace

Smoothness::Smoothness(std::span<Actor* const> actors, const SolvedFrames& solved) : solved_(solved) {
    LinkIndex index = 0;
    for (const Actor* actor : actors)
        for (const Link& link : actor->links) {
            const int arm = armOfLink(*actor, link);
            if (groups_.empty() || groups_.back().actor != actor || groups_.back().arm != arm) {
                groups_.push_back({actor, arm});
                groups_.back().places.resize(arm == noLimb ? 0 : solved.count());
            }
            groups_.back().links.push_back(index++);
        }
}

void Smoothness::observe(const FramePose& pose) {
    for (Group& group : groups_) {
        if (group.arm == noLimb)
            continue;
        const Actor& actor = *group.actor;
        const LimbChain& chain = actor.body.rig().limbs[group.arm];
        const PosedActor& posed = pose.actors[actor.index];
        vectorised([&] {
            const WideTransform toTrunk =
                posed.copiedWorld[actor.links[group.links[0] - actor.firstLink].space].inverse();
            const auto note = [&](int column, const WideVec3& place) {
                const WideVec3 own = toTrunk * place;
                WideFour{own.x, own.y, own.z, place.y}.store(
                    [&](int lane) { return group.places[pose.samples[lane]].col(column).data(); });
            };
            note(0, posed.copiedWorld.position(chain.joints[chain.joints.size() / 2]));
            note(1, posed.proxy.carried(actor.body.endSegment(group.arm), chain.pivots[0]));
        });
    }
}

/// 0 to 1 at each solved frame.
std::vector<float> Smoothness::restOf(Group& group) const {
    const auto places = solved_.smoothed(std::exchange(group.places, {}), tuning::speedSpread / 2);
    std::vector<float> speeds(places.size());
    for (int sample = 0; sample < solved_.count(); ++sample)
        if (sample > solved_.shotOf(sample).begin)
            speeds[sample] = (places[sample] - places[sample - 1]).colwise().norm().maxCoeff() /
                             (static_cast<float>(solved_.secondsBefore(sample)) * group.actor->body.scale());
    std::vector<float> rest = solved_.smoothed(solved_.widened(speeds, tuning::speedSpread), tuning::speedSpread);
    for (float& value : rest)
        value = restAt(value);
    return rest;
}

void Smoothness::plan() {
    for (Group& group : groups_) {
        const Actor& actor = *group.actor;
        spansFrames_ = spansFrames_ && !actor.body.rig().hasPaws && actor.effect(Stage::Smoothing) >= 1;
        group.times.assign(solved_.count(), actor.body.rig().hasPaws ? tuning::pawTime : tuning::bodyTime);
        if (group.arm != noLimb) {
            const std::vector<float> rest = restOf(group);
            for (int sample = 0; sample < solved_.count(); ++sample)
                group.times[sample] = std::lerp(tuning::armTime, tuning::restingArmTime, rest[sample]);
        }
        for (float& time : group.times)
            time = std::min(time * actor.effect(Stage::Smoothing) / static_cast<float>(solved_.sampleTime()), 100.0F);
    }
}

void Smoothness::follow(const FramePose& /*pose*/, float seconds) {
    namespace live = tuning::live;
    liveTimes_.clear();
    for (Group& group : groups_) {
        const float strength = group.actor->effect(Stage::Smoothing);
        LiveTimes times{live::bodyDecay * strength};
        if (group.arm != noLimb) {
            const Eigen::Matrix<float, 4, 2> before = group.livePlaces.value();
            const auto step = group.livePlaces.follow(group.places.front(), seconds, tuning::speedSpread / 2) - before;
            const float speed = step.colwise().norm().maxCoeff() / (seconds * group.actor->body.scale());
            const float rest = group.liveRest.follow(restAt(speed), seconds, tuning::speedSpread);
            times.decay = std::lerp(live::armDecay, live::restingArmDecay, rest) * strength;
            times.inertia = times.decay * live::armInertia;
            times.lag = std::lerp(live::armLag, live::restingArmLag, rest) * strength;
        }
        liveTimes_.insert(liveTimes_.end(), group.links.size(), times);
    }
}

std::array<double, 2> Smoothness::weights(const Group& group, int sample) const {
    const FrameRange shot = solved_.shotOf(sample);
    const double square = sample == shot.begin ? 0 : double{group.times[sample]} * group.times[sample];
    return {tuning::damping * square, sample + 1 == shot.end ? 0 : square * square};
}

double Smoothness::cost(const Corrections& corrections) const {
    double sum = 0;
    for (const Group& group : groups_)
        for (const LinkIndex link : group.links) {
            const Dofs& stiffness = group.actor->links[link - group.actor->firstLink].stiffness;
            const std::vector<Dofs>& x = corrections[link];
            for (int k = 1; k < solved_.count(); ++k) {
                const auto [first, second] = weights(group, k);
                sum += first * stiffness.dot((x[k] - x[k - 1]).cwiseAbs2());
                if (second > 0)
                    sum += second * stiffness.dot((x[k - 1] - 2 * x[k] + x[k + 1]).cwiseAbs2());
            }
        }
    return sum;
}

// The stiffness is a factor of both sides, so one banded matrix serves every degree of freedom of a group.
[[gnu::flatten]] void Smoothness::solveGroup(const Group& group, const Corrections& wanted, float coupling,
                                             Corrections& x) const {
    const int count = solved_.count();
    std::vector<BandRow> rows(count + 2, BandRow{});
    rows[count][0] = rows[count + 1][0] = 1; // Two spare rows, so that the last frames need no special case.
    for (int k = 0; k < count; ++k) {
        const auto [first, second] = weights(group, k);
        rows[k][0] += coupling + first + 4 * second;
        rows[k][1] -= first + 2 * second;
        rows[std::max(k - 1, 0)][0] += first + second;
        rows[k + 1] = {rows[k + 1][0] + second, -2 * second, second};
    }
    factorBands(rows);
    std::vector<Eigen::Vector4d> forward(count);
    for (const LinkIndex link : group.links) {
        std::array<Eigen::Vector4d, 2> last{Eigen::Vector4d::Zero(), Eigen::Vector4d::Zero()};
        for (int k = 0; k < count; ++k) {
            forward[k] = wanted[link][k].cast<double>() * coupling - last[1] * rows[k][2] - last[0] * rows[k][1];
            last = {flushed(forward[k]), last[0]};
        }
        last = {Eigen::Vector4d::Zero(), Eigen::Vector4d::Zero()};
        for (int k = count - 1; k >= 0; --k) {
            const Eigen::Vector4d value = forward[k] * rows[k][0] - last[1] * rows[k + 2][2] - last[0] * rows[k + 1][1];
            last = {flushed(value), last[0]};
            x[link][k] = last[0].cast<float>();
        }
    }
}

void Smoothness::nearest(const Corrections& wanted, float coupling, Corrections& x) const {
    assert(coupling > 0 && x.size() == wanted.size());
    parallelFor(groups_.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t group = begin; group < end; ++group)
            solveGroup(groups_[group], wanted, coupling, x);
    });
}

} // namespace understudy
