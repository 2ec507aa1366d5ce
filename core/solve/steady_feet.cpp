#include "core/solve/steady_feet.h"

#include "core/base/parallel.h"
#include "core/ik/bend.h"
#include "core/solve/posed_body.h"
#include "core/solve/tuning.h"

namespace understudy {
namespace {

/// From an ankle to its mean over a triangular window, as far as that is the jitter of a planted foot.
WideVec3 jitterAt(std::span<const Vec3> ankle, std::span<const PlantedPivots> plants, const Bundle& frames, int reach,
                  float scale) {
    const WideVec3 own = frames.read(ankle);
    WideVec3 shift = WideVec3::zero();
    WideFloat planted = 0;
    for (int k = 1 - reach; k < reach; ++k) {
        const float weight = static_cast<float>(reach - std::abs(k)) / static_cast<float>(reach * reach);
        shift += (frames.gather([&](int f) -> const Vec3& { return ankle[f + k]; }) - own) * weight;
        planted += frames.gather([&](int f) { return plants[f + k][0] || plants[f + k][1] ? weight : 0; });
    }
    const float largest = tuning::largestJitter * scale;
    return shift * (planted * planted / (1 + shift.squaredNorm() / (largest * largest)));
}

void shiftAnkle(const Character& character, const LimbChain& leg, const WideVec3& shift, const WidePose& world,
                const LanePoses& local) {
    const WideMask lanes = shift.squaredNorm() > 0;
    if (!anyLane(lanes))
        return;
    const std::vector<JointIndex>& joints = leg.joints;
    const WideVec3 upper = world.position(joints[1]) - world.position(joints[0]);
    const WideVec3 lower = world.position(joints[2]) - world.position(joints[1]);
    // A straight knee would snap to change the leg's length.
    const WideVec3 along = directionOr(upper + lower, {0, 1, 0});
    const WideFloat bend = directionOr(upper, along).cross(directionOr(lower, along)).norm();
    const WideFloat straight = 1 / (1 + bend * bend / (tuning::halfYieldingBend * tuning::halfYieldingBend));
    const WideVec3 hinge = carrierIn(world, character, joints[0]).rotation * WideVec3(leg.hinges[1]);
    const auto turns = twoBoneTurns(upper, lower, hinge, upper + lower + shift - along * (along.dot(shift) * straight));
    const std::array turned{WideQuat::identity(), turns[0], turns[1], WideQuat::identity()};
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const WideQuat& before = world.rotation(joints[i]);
        const WideQuat own = local.rotation(joints[i]);
        const WideQuat after = own * before.conjugate() * turned[i].conjugate() * turned[i + 1] * before;
        local.setRotation(joints[i], where(lanes, after.normalized(), own));
    }
}

} // namespace

SteadyFeet::SteadyFeet(const Rig& rig, const Clip& motion, const Plants& plants, std::span<const float> strengths,
                       const Mat3& toCharacter) {
    const int reach = static_cast<int>(std::min(tuning::jitterTime / motion.frameTime(), 64.0));
    if (reach < 2 || rig.hasPaws || motion.frameCount() <= 2 * reach)
        return;
    shifts_.resize(rig.limbs.size());
    for (int limb = 0; limb < rig.limbCount(); ++limb) {
        if (!rig.limbs[limb].isLeg || strengths[limb] <= 0)
            continue;
        shifts_[limb].assign(motion.frameCount(), Vec3::Zero());
        const WideMat3 toShift(Mat3(toCharacter * strengths[limb]));
        const auto find = [&](const Bundle& frames) {
            const WideVec3 shift = toShift * jitterAt(plants.paths[limb], plants.limbs[limb], frames, reach, rig.scale);
            frames.forEach([&](int lane, int frame) { shifts_[limb][frame] = shift.lane(lane); });
        };
        parallelFor(motion.frameCount() - 2 * reach, 4096, [&](std::size_t begin, std::size_t end) {
            vectorised([&] { forEachBundle(begin + reach, end + reach, 1, find); });
        });
    }
}

void SteadyFeet::apply(const Character& character, const Rig& rig, const Bundle& frames, Clip& clip) const {
    if (shifts_.empty())
        return;
    thread_local WidePose world;
    world.joints.resize(character.skeleton.size());
    const LanePoses local(clip, frames);
    for (std::size_t limb = 0; limb < shifts_.size(); ++limb)
        if (const LimbChain& leg = rig.limbs[limb]; !shifts_[limb].empty() && leg.joints.size() == 3) {
            for (const JointIndex joint : leg.joints)
                world[joint] = worldTransform(character.skeleton, clip, frames, joint);
            vectorised([&] { shiftAnkle(character, leg, frames.read(shifts_[limb]), world, local); });
        }
}

} // namespace understudy
