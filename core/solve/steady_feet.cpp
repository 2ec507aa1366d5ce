#include "core/solve/steady_feet.h"

#include "core/ik/two_bone.h"
#include "core/solve/tuning.h"

namespace understudy {

SteadyFeet::SteadyFeet(const Rig& rig, const Clip& motion, const Plants& plants, std::span<const float> strengths,
                       const Mat3& toCharacter)
    : shifts_(rig.limbs.size()) {
    const int reach = static_cast<int>(std::min(tuning::jitterTime / motion.frameTime(), 64.0));
    if (reach < 2)
        return;
    for (int limb = 0; limb < rig.limbCount(); ++limb) {
        if (!rig.limbs[limb].isLeg || rig.hasPaws || strengths[limb] <= 0)
            continue;
        const std::vector<Vec3>& ankle = plants.paths[limb];
        shifts_[limb].assign(ankle.size(), Vec3::Zero());
        for (int f = reach; f + reach < motion.frameCount(); ++f) {
            // Means over a triangular window.
            Vec3 shift = Vec3::Zero();
            float planted = 0;
            for (int k = 1 - reach; k < reach; ++k) {
                const float weight = static_cast<float>(reach - std::abs(k)) / static_cast<float>(reach * reach);
                shift += (ankle[f + k] - ankle[f]) * weight;
                planted += plants.limbs[limb][f + k] == PlantedPivots{} ? 0 : weight;
            }
            const float excess = shift.squaredNorm() / std::pow(tuning::largestJitter * rig.scale, 2.0F);
            shifts_[limb][f] = toCharacter * shift * (planted * planted * strengths[limb] / (1 + excess));
        }
    }
}

[[gnu::flatten]] void SteadyFeet::apply(const Character& character, const Rig& rig, int frame, LocalPoseRef local,
                                        WorldPose& world) const {
    const Skeleton& skeleton = character.skeleton;
    for (std::size_t limb = 0; limb < shifts_.size(); ++limb) {
        const std::vector<JointIndex>& joints = rig.limbs[limb].joints;
        if (shifts_[limb].empty() || joints.size() != 3 || shifts_[limb][frame].isZero(0))
            continue;
        const LimbPoints leg{world.position(joints[0]), world.position(joints[1]), world.position(joints[2])};
        // A straight knee would snap to change the leg's length.
        const Vec3 along = directionOr(leg.end - leg.root, Vec3::UnitY());
        const float bend =
            directionOr(leg.middle - leg.root, along).cross(directionOr(leg.end - leg.middle, along)).norm();
        const Vec3& shift = shifts_[limb][frame];
        const float straight = 1 / (1 + bend * bend / (tuning::halfYieldingBend * tuning::halfYieldingBend));
        const Vec3 hinge = character.carrier(joints[0], world).rotation * rig.limbs[limb].hinges[1];
        const TwoBoneTurns turns = solveTwoBone(leg, hinge, leg.end + shift - along * (along.dot(shift) * straight));
        const std::array<Quat, 4> turned{Quat::Identity(), turns.upper, turns.lower, Quat::Identity()};
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const Quat& before = world.rotation(joints[i]);
            Quat& rotation = local[joints[i]].rotation;
            rotation = (rotation * before.conjugate() * turned[i].conjugate() * turned[i + 1] * before).normalized();
        }
        thread_local std::vector<char> moved;
        moved.assign(skeleton.size(), 0);
        for (JointIndex joint = joints[0]; joint < skeleton.size(); ++joint)
            if (const JointIndex parent = skeleton.parent(joint);
                joint == joints[0] || (parent != noJoint && moved[parent] != 0)) {
                moved[joint] = 1;
                world.joints[joint] = world[parent] * local[joint];
            }
    }
}

} // namespace understudy
