#include "core/solve/correction_smoother.h"

namespace understudy {
namespace {

constexpr float halfRestSpeed = 1.2F; ///< Metres a second at 175 cm, at which an arm is half at rest.
constexpr double speedSpread = 0.07;  ///< Seconds.
constexpr float touchSay = 5; ///< A sample in contact counts this much more, so that the approach does not drag it off.
constexpr float kernelReach = 2.5F; ///< Sigmas.

int armOfLink(const Actor& actor, const Link& link) {
    const Rig& rig = actor.body.rig();
    for (int limb = 0; limb < rig.limbCount(); ++limb) {
        const LimbChain& chain = rig.limbs[limb];
        if (!chain.isLeg && (link.joints[0] == chain.clavicle || std::ranges::count(chain.joints, link.joints[0]) > 0))
            return limb;
    }
    return noLimb;
}

} // namespace

CorrectionSmoother::CorrectionSmoother(std::span<Actor* const> actors, const SolvedFrames& solved) : solved_(solved) {
    for (const Actor* actor : actors)
        for (const Link& link : actor->links) {
            const int arm = armOfLink(*actor, link);
            if (groups_.empty() || groups_.back().actor != actor || groups_.back().arm != arm) {
                groups_.push_back({static_cast<LinkIndex>(width_), 0, actor, arm});
                groups_.back().places.resize(arm == noLimb ? 0 : solved.count());
            }
            ++groups_.back().count;
            ++width_;
        }
}

void CorrectionSmoother::observe(const FramePose& pose) {
    for (Group& group : groups_) {
        if (group.arm == noLimb)
            continue;
        const LimbChain& chain = group.actor->body.rig().limbs[group.arm];
        const PosedActor& posed = pose.actors[group.actor->index];
        const Transform toTrunk =
            posed.copiedWorld[group.actor->links[group.first - group.actor->firstLink].space].inverse();
        const Vec3 hand = posed.proxy.carried(group.actor->body.endSegment(group.arm), chain.pivots[0]);
        const Vec3& elbow = posed.copiedWorld.position(chain.joints[chain.joints.size() / 2]);
        group.places[pose.sample].col(0) << toTrunk * elbow, elbow.y();
        group.places[pose.sample].col(1) << toTrunk * hand, hand.y();
    }
}

void CorrectionSmoother::plan() {
    for (Group& group : groups_) {
        if (group.arm == noLimb)
            continue;
        const auto places = solved_.smoothed(std::exchange(group.places, {}), speedSpread / 2);
        std::vector<float> speeds(places.size());
        for (int sample = 0; sample < solved_.count(); ++sample)
            if (sample > solved_.shotOf(sample).begin)
                speeds[sample] =
                    (places[sample] - places[sample - 1]).colwise().norm().maxCoeff() /
                    (static_cast<float>(solved_.secondsBefore(sample)) * group.actor->body.scale() * halfRestSpeed);
        group.rest = solved_.smoothed(solved_.widened(speeds, speedSpread), speedSpread);
        for (float& value : group.rest)
            value = 1 / (1 + value * value);
        const std::vector<float>& touching = group.actor->touching[limbRoles[static_cast<Limb>(group.arm)].side];
        group.say.assign(solved_.count(), 1);
        for (std::size_t sample = 0; sample < touching.size(); ++sample)
            group.say[sample] += touchSay * touching[sample];
        group.say = solved_.smoothed(group.say, speedSpread / 2);
    }
}

[[gnu::flatten]] void CorrectionSmoother::smoothGroup(const Group& group, const std::vector<Dofs>& track, int sample,
                                                      float sigmaKeys) {
    const FrameRange shot = solved_.shotOf(sample);
    const auto at = [&](int k) { return &track[std::clamp(k, shot.begin, shot.end - 1) * width_ + group.first]; };
    Dofs* const sum = &spare_[sample * width_ + group.first];
    const auto say = [&](int k) { return group.say.empty() ? 1 : group.say[std::clamp(k, shot.begin, shot.end - 1)]; };
    const float own = 1 / say(sample);
    std::copy_n(at(sample), group.count, sum);
    // A Gaussian by its recurrence, less its value at the kernel's end, so that a tap fades in as sigma grows.
    const float tail = std::exp(-kernelReach * kernelReach / 2);
    const float decay = std::exp(-1 / (2 * sigmaKeys * sigmaKeys + 1e-6F));
    float total = 1;
    float ratio = decay;
    float bell = decay;
    for (int k = 1; bell > tail; ++k) {
        const float weight = (bell - tail) / (1 - tail);
        const Dofs* const before = at(sample - k);
        const Dofs* const after = at(sample + k);
        const float earlier = weight * own * say(sample - k);
        const float later = weight * own * say(sample + k);
        for (int i = 0; i < group.count; ++i)
            sum[i] += before[i] * earlier + after[i] * later;
        total += earlier + later;
        ratio *= decay * decay;
        bell *= ratio;
    }
    for (int i = 0; i < group.count; ++i)
        sum[i] /= total;
}

void CorrectionSmoother::smooth(std::vector<Dofs>& track, double spread, double spreadAtRest) {
    spare_.resize(track.size());
    parallelFor(solved_.count(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t sample = begin; sample < end; ++sample)
            for (const Group& group : groups_) {
                const double seconds = spread + (group.rest.empty() ? 0 : spreadAtRest * group.rest[sample]);
                smoothGroup(group, track, static_cast<int>(sample),
                            static_cast<float>(std::min(seconds / solved_.sampleTime(), 100.0)));
            }
    });
    track.swap(spare_);
}

} // namespace understudy
