#include "core/solve/correction_smoother.h"

namespace understudy {
namespace {

constexpr float halfRestSpeed = 1.2F; ///< Metres a second at 175 cm, at which an arm is half at rest.
constexpr double speedSpread = 0.07;  ///< Seconds.
constexpr float touchSay = 5; ///< A key in contact counts this much more, so that the approach does not drag it off.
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

CorrectionSmoother::CorrectionSmoother(std::span<Actor* const> actors, const Keys& keys) : keys_(keys) {
    for (const Actor* actor : actors)
        for (const Link& link : actor->links) {
            const int arm = armOfLink(*actor, link);
            if (groups_.empty() || groups_.back().actor != actor || groups_.back().arm != arm) {
                groups_.push_back({static_cast<LinkIndex>(width_), 0, actor, arm});
                groups_.back().places.resize(arm == noLimb ? 0 : keys.count());
            }
            ++groups_.back().count;
            ++width_;
        }
}

void CorrectionSmoother::observe(const KeyPose& pose) {
    for (Group& group : groups_) {
        if (group.arm == noLimb)
            continue;
        const LimbChain& chain = group.actor->body.rig().limbs[group.arm];
        const PosedActor& posed = pose.actors[group.actor->index];
        const Transform toTrunk =
            posed.copiedWorld[group.actor->links[group.first - group.actor->firstLink].space].inverse();
        const Vec3 hand = posed.flesh.carried(group.actor->body.endSegment(group.arm), chain.pivots[0]);
        const Vec3& elbow = posed.copiedWorld.position(chain.joints[chain.joints.size() / 2]);
        group.places[pose.key].col(0) << toTrunk * elbow, elbow.y();
        group.places[pose.key].col(1) << toTrunk * hand, hand.y();
    }
}

void CorrectionSmoother::plan() {
    for (Group& group : groups_) {
        if (group.arm == noLimb)
            continue;
        const auto places = keys_.smoothed(std::exchange(group.places, {}), speedSpread / 2);
        std::vector<float> speeds(places.size());
        for (int key = 0; key < keys_.count(); ++key)
            if (key > keys_.shotOf(key).begin)
                speeds[key] =
                    (places[key] - places[key - 1]).colwise().norm().maxCoeff() /
                    (static_cast<float>(keys_.secondsBefore(key)) * group.actor->body.scale() * halfRestSpeed);
        group.rest = keys_.smoothed(keys_.widened(speeds, speedSpread), speedSpread);
        for (float& value : group.rest)
            value = 1 / (1 + value * value);
        const std::vector<float>& touching = group.actor->touching[limbRoles[static_cast<Limb>(group.arm)].side];
        group.say.assign(keys_.count(), 1);
        for (std::size_t key = 0; key < touching.size(); ++key)
            group.say[key] += touchSay * touching[key];
        group.say = keys_.smoothed(group.say, speedSpread / 2);
    }
}

[[gnu::flatten]] void CorrectionSmoother::smoothGroup(const Group& group, const std::vector<Dofs>& track, int key,
                                                      float sigmaKeys) {
    const FrameRange shot = keys_.shotOf(key);
    const auto at = [&](int k) { return &track[std::clamp(k, shot.begin, shot.end - 1) * width_ + group.first]; };
    Dofs* const sum = &spare_[key * width_ + group.first];
    const auto say = [&](int k) { return group.say.empty() ? 1 : group.say[std::clamp(k, shot.begin, shot.end - 1)]; };
    const float own = 1 / say(key);
    std::copy_n(at(key), group.count, sum);
    // A Gaussian by its recurrence, less its value at the kernel's end, so that a tap fades in as sigma grows.
    const float tail = std::exp(-kernelReach * kernelReach / 2);
    const float decay = std::exp(-1 / (2 * sigmaKeys * sigmaKeys + 1e-6F));
    float total = 1;
    float ratio = decay;
    float bell = decay;
    for (int k = 1; bell > tail; ++k) {
        const float weight = (bell - tail) / (1 - tail);
        const Dofs* const before = at(key - k);
        const Dofs* const after = at(key + k);
        const float earlier = weight * own * say(key - k);
        const float later = weight * own * say(key + k);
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
    parallelFor(keys_.count(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t key = begin; key < end; ++key)
            for (const Group& group : groups_) {
                const double seconds = spread + (group.rest.empty() ? 0 : spreadAtRest * group.rest[key]);
                smoothGroup(group, track, static_cast<int>(key),
                            static_cast<float>(std::min(seconds / keys_.keyTime(), 100.0)));
            }
    });
    track.swap(spare_);
}

} // namespace understudy
