#include "core/solve/limb_goals.h"

#include "core/ik/two_bone.h"

namespace understudy {
namespace {

constexpr float largestJitter = 0.015F; ///< Metres at 175 cm.
/// The sine of the bend at which a knee takes up half of a change of length. A straight one would snap.
constexpr float halfYieldingBend = 0.3F;

} // namespace

void LimbGoals::record(const FramePose& pose, const LimbMisses& misses) {
    const PosedActor& posed = pose.actors[actor_.index];
    const auto placeOf = [&](JointIndex joint) {
        return pose.linkage.motion(posed.proxy.link(joint)) * posed.copiedWorld.position(joint);
    };
    for (const Limb limb : allOf<Limb>()) {
        if (static_cast<int>(limb) >= actor_.body.rig().limbCount())
            break;
        const std::vector<JointIndex>& joints = actor_.body.rig().limbs[static_cast<int>(limb)].joints;
        const LimbMiss& miss = misses[limb];
        const Vec3 end = placeOf(joints.back());
        goals_[pose.sample][limb] = {end + miss.offset, placeOf(joints[joints.size() / 2]), miss.offset.norm()};
        plants_[pose.sample * enumCount<Limb> + static_cast<int>(limb)] << end, miss.planted;
    }
}

EnumArray<Limb, LimbGoal> LimbGoals::at(int frame) const {
    const auto [before, after, t] = solved_.place(frame);
    EnumArray<Limb, LimbGoal> goals;
    for (const Limb limb : allOf<Limb>()) {
        const LimbGoal& a = goals_[before][limb];
        const LimbGoal& b = goals_[after][limb];
        goals[limb] = {a.end + (b.end - a.end) * t, a.middle + (b.middle - a.middle) * t,
                       a.shortfall + (b.shortfall - a.shortfall) * t};
    }
    return goals;
}

[[gnu::flatten]] void LimbGoals::interpolatePlants(int frame, LocalPoseRef local) const {
    const Skeleton& skeleton = actor_.target.character.skeleton;
    std::array<Dofs, enumCount<Limb>> plants;
    solved_.interpolate(plants_, frame, 1, plants);
    for (std::size_t limb = 0; limb < plants.size(); ++limb) {
        const float planted = plants[limb].w();
        if (planted <= 0)
            continue;
        const LimbChain& chain = actor_.body.rig().limbs[limb];
        if (chain.joints.size() != 3 || actor_.body.rig().hasPaws) // A spline would blur a paw's short stance.
            continue;
        std::array<Transform, 3> world;
        for (std::size_t i = 0; i < world.size(); ++i) {
            const JointIndex joint = chain.joints[i];
            world[i] = i > 0 && skeleton.parent(joint) == chain.joints[i - 1] ? world[i - 1] * local[joint]
                                                                              : worldTransform(skeleton, local, joint);
        }
        const LimbPoints leg{world[0].translation, world[1].translation, world[2].translation};
        const Vec3 along = directionOr(leg.end - leg.root, Vec3::UnitY());
        const float sine =
            directionOr(leg.middle - leg.root, along).cross(directionOr(leg.end - leg.middle, along)).norm();
        const float stiff = halfYieldingBend * halfYieldingBend / (halfYieldingBend * halfYieldingBend + sine * sine);
        Vec3 miss = plants[limb].head<3>() - leg.end;
        miss /= std::hypot(1.0F, miss.norm() / (largestJitter * actor_.body.scale()));
        miss = (miss - along * (along.dot(miss) * stiff)) * (planted * planted);
        const Vec3 hinge =
            world[0].rotation *
            (actor_.target.character.reference.world.rotation(chain.joints[0]).conjugate() * chain.hinges[1]);
        const TwoBoneTurns turns = solveTwoBone(leg, hinge, leg.end + miss);
        const std::array<Quat, 4> turned{Quat::Identity(), turns.upper, turns.lower, Quat::Identity()};
        for (std::size_t i = 0; i < world.size(); ++i) {
            Quat& rotation = local[chain.joints[i]].rotation;
            rotation =
                (rotation * world[i].rotation.conjugate() * turned[i].conjugate() * turned[i + 1] * world[i].rotation)
                    .normalized();
        }
    }
}

} // namespace understudy
