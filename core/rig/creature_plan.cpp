#include "core/math/rotation.h"
#include "core/rig/chains.h"
#include "core/rig/rig.h"

namespace understudy {
namespace {

constexpr float adultLeg = 0.9F;         ///< Metres from the hip to the sole, at 175 cm.
constexpr float plainBend = radians(10); ///< A joint that is straighter does not show which way it bends.

/// Each joint bends on the way that it is bent. A straight one bends against its neighbour, as a leg zigzags; where
/// all are straight, an elbow points back and a knee forward.
std::vector<Vec3> hingesOf(const Leg& leg, const WorldPose& pose, bool isForeleg) {
    const std::size_t count = leg.joints.size();
    std::vector<Vec3> hinges(count, Vec3::Zero());
    const auto bone = [&](std::size_t i) -> Vec3 {
        return pose.position(leg.joints[i + 1]) - pose.position(leg.joints[i]);
    };
    for (std::size_t i = 1; i + 1 < count; ++i)
        if (angleBetween(bone(i - 1), bone(i)) > plainBend)
            hinges[i] = bone(i - 1).cross(bone(i)).normalized();
    if (count > 2 && hinges[1].isZero())
        hinges[1] = hinges[2].isZero() ? Vec3(isForeleg ? -1 : 1, 0, 0) : Vec3(-hinges[2]);
    for (std::size_t i = 2; i + 1 < count; ++i)
        if (hinges[i].isZero())
            hinges[i] = -hinges[i - 1];
    hinges.front() = hinges.back() = Vec3::UnitX();
    return hinges;
}

} // namespace

std::optional<Rig> creaturePlanOf(const Character& character) {
    const std::optional<LeggedBody> body = leggedBodyOf(character);
    if (!body)
        return std::nullopt;
    Rig rig{body->root};
    if (const JointIndex middle = body->spine[body->spine.size() / 2]; middle != body->root)
        rig.spine = middle;
    if (!body->neck.empty()) {
        rig.neck = body->neck.front();
        rig.head = body->neck.back();
    }
    rig.hasPaws = true;
    rig.spineJoints = body->spine;
    rig.neckJoints = body->neck;
    rig.tail = body->tail;
    float length = 0;
    for (const Leg& leg : body->legs) {
        const bool isForeleg = body->legs.size() > 2 && rig.limbs.size() < 2;
        rig.limbs.push_back({leg.joints,
                             true,
                             leg.girdle,
                             leg.toes,
                             hingesOf(leg, character.reference.world, isForeleg),
                             {leg.sole - Vec3(0, 0, leg.soleLength / 2), leg.sole + Vec3(0, 0, leg.soleLength / 2)},
                             leg.length});
        length += leg.length / static_cast<float>(body->legs.size());
    }
    rig.scale = std::max(length / adultLeg, 1e-4F);
    return rig;
}

} // namespace understudy
