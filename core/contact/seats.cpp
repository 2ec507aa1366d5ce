#include "core/contact/seats.h"

#include "core/anim/frame_runs.h"
#include "core/contact/plants.h"

namespace understudy {
namespace {

// In legs.
constexpr float lowestSeat = 0.3F;      ///< Hips below this are on the floor, or squatting.
constexpr float highestKnee = 0.25F;    ///< A seated thigh, of half a leg, drops no further than this,
constexpr float behindFeet = 0.25F;     ///< and the hips are this far from over the feet.
constexpr float seatedSpeed = 0.15F;    ///< A second.
constexpr double shortestSitting = 0.4; ///< Seconds.
constexpr double seatedReach = 0.1;     ///< Seconds each way over which the speed is taken.

} // namespace

std::vector<FrameRange> detectSeats(const Character& character, const Rig& rig, const Clip& clip) {
    std::vector<const LimbChain*> legs;
    for (const LimbChain& limb : rig.limbs)
        if (limb.isLeg && limb.joints.size() > 2)
            legs.push_back(&limb);
    if (legs.size() != 2)
        return {};
    const auto between = [&](int frame, std::size_t bone) {
        const auto at = [&](const LimbChain* limb) {
            return worldTransform(character.skeleton, clip.frame(frame),
                                  limb->joints[std::min(bone, limb->joints.size() - 1)])
                .translation;
        };
        return Vec3((at(legs[0]) + at(legs[1])) / 2);
    };
    const float leg = legs[0]->length;
    const int frames = clip.frameCount();
    const int reach = static_cast<int>(std::clamp(seatedReach / clip.frameTime(), 1.0, 1e6));
    const auto sits = [&](int frame) {
        const Vec3 hips = between(frame, 0);
        if (hips.y() - character.floor < lowestSeat * leg || hips.y() - between(frame, 1).y() > highestKnee * leg)
            return false;
        const Vec3 fromFeet = hips - between(frame, legs[0]->joints.size());
        const Vec3 moved = between(std::min(frame + reach, frames - 1), 0) - between(std::max(frame - reach, 0), 0);
        const Vec3 up =
            character.carrier(rig.pelvis, toWorld(character.skeleton, clip.frame(frame))).rotation * Vec3::UnitY();
        return across(fromFeet, Vec3::UnitY()).norm() > behindFeet * leg && up.y() > 0.5F &&
               moved.norm() < seatedSpeed * leg * static_cast<float>(2 * reach * clip.frameTime());
    };
    // Hips do not come and go within a reach, so one frame of each is enough to ask.
    std::vector<FrameRange> seats =
        runsWhere((frames + reach - 1) / reach, [&](int sample) { return sits(sample * reach); });
    for (FrameRange& seat : seats)
        seat = {seat.begin * reach, std::min(seat.end * reach, frames)};
    std::erase_if(seats, [&](FrameRange seat) { return seat.size() * clip.frameTime() < shortestSitting; });
    return seats;
}

} // namespace understudy
