#include "core/contact/live_footing.h"

namespace understudy {
namespace {

constexpr int recentFrames = 96; ///< Enough for a whole stride, which shows a walk in place.

// In legs.
constexpr float standingHips = 0.7F; ///< Only hips this far above the lowest foot show where the floor is.
constexpr float footRoll = 0.06F;    ///< A foot's height varies this much as it rolls, and with the tracker's noise.
// The seconds in which the floor goes to the lowest foot.
constexpr float settlingTime = 2;   ///< Within that much, slowly, so that the body does not bob with each step.
constexpr float risingTime = 0.3F;  ///< Beyond it, to a foot that is planted above the floor,
constexpr float fallingTime = 0.1F; ///< and to any that is under it.

} // namespace

LiveFooting::LiveFooting(const Character& performer, Rig rig)
    : performer_(performer), rig_(std::move(rig)),
      recent_(performer.reference.local, recentFrames, 1), plants_{{rig_.limbs.size(), std::vector<PlantedPivots>(1)},
                                                                   {rig_.limbs.size(), {Vec3::Zero()}}} {}

void LiveFooting::add(LocalPoseRef pose, double frameTime) {
    lower(pose, floor_);
    const float before = floor_;
    learnFloor(pose, first_ ? 0 : static_cast<float>(frameTime));

    recent_.setFrameTime(frameTime);
    for (int frame = 0; frame < recentFrames; ++frame) {
        std::ranges::copy(first_ || frame + 1 == recentFrames ? pose : recent_.frame(frame + 1),
                          recent_.frame(frame).begin());
        lower(recent_.frame(frame), floor_ - before); // All move with the floor, so that a still foot stays still.
    }
    lower(pose, floor_ - before);
    const Plants found = detectPlants(performer_, rig_, recent_);
    for (std::size_t limb = 0; limb < found.limbs.size(); ++limb) {
        plants_.limbs[limb][0] = found.limbs[limb].back();
        plants_.paths[limb][0] = found.paths[limb].back();
    }
    plants_.groundVelocity = found.groundVelocity;
    first_ = false;
}

/// `seconds` is 0 for a first frame, whose feet are put on the floor if they are under it.
void LiveFooting::learnFloor(LocalPoseView pose, float seconds) {
    const auto carried = [&](JointIndex joint, const Vec3& point) {
        return worldTransform(performer_.skeleton, pose, joint) * (performer_.reference.world[joint].inverse() * point);
    };
    float lowest = std::numeric_limits<float>::max();
    float leg = 0;
    bool planted = false;
    for (int limb = 0; limb < rig_.limbCount(); ++limb)
        for (const int pivot : {0, 1}) {
            const LimbChain& chain = rig_.limbs[limb];
            const Vec3& standing = chain.pivots[pivot];
            const float height = carried(chain.end(), standing).y() - standing.y() - performer_.floor;
            if (chain.isLeg && height < lowest) {
                lowest = height;
                leg = chain.length;
                planted = plants_.limbs[limb][0] != PlantedPivots{};
            }
        }
    const auto share = [&](float time) { return seconds / (seconds + time); };
    const float under = std::clamp(lowest + footRoll * leg, -leg, 0.0F); // A tracker's glitch may be far below.
    floor_ += seconds > 0 ? under * share(fallingTime) : under < 0 ? lowest : 0;
    const float hips = worldTransform(performer_.skeleton, pose, rig_.pelvis).translation.y() - performer_.floor;
    if (planted && hips - lowest > standingHips * leg)
        floor_ += lowest * share(settlingTime) + std::max(lowest - footRoll * leg, 0.0F) * share(risingTime);
}

void LiveFooting::lower(LocalPoseRef pose, float drop) const {
    for (JointIndex joint = 0; joint < performer_.skeleton.size(); ++joint)
        if (performer_.skeleton.parent(joint) == noJoint)
            pose[joint].translation.y() -= drop;
}

} // namespace understudy
