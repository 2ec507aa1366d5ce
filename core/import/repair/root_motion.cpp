#include "core/import/repair/root_motion.h"

#include "core/rig/body_measures.h"
#include "core/rig/pose_samples.h"
#include "core/rig/posing.h"

namespace understudy {
namespace {

constexpr float pinnedWithin = 0.004F; ///< Leg lengths. Even one who stands still sways more.

/// Seconds. The support is the point with the least height plus this times the change of speed that holding it still
/// would give the body. A swinging foot may skim the floor, but to hold it still would reverse the body at once.
constexpr float inertia = 0.015F;

/// A ball that can bear weight, fixed in a joint's space.
struct BearingPoint {
    JointIndex joint = noJoint;
    Vec3 centreLocal = Vec3::Zero();
    float radius = 0;
};

std::vector<BearingPoint> bearingPoints(const Character& character) {
    const RoleMap& roles = character.roles;
    const WorldPose& reference = character.reference.world;
    const float leg = legLength(reference, roles);
    std::vector<BearingPoint> points;
    for (const Side side : allOf<Side>()) {
        const LimbRoles& limb = limbRoles[legOf(side)];
        const Vec3& ankle = character.referencePosition(limb.end);
        const float ball = roles.has(limb.tip) ? character.referencePosition(limb.tip).z() : ankle.z() + 0.15F * leg;
        for (const float ahead : {ankle.z() - 0.04F * leg, ball})
            points.push_back({roles[limb.end], reference[roles[limb.end]].inverse() * Vec3(ankle.x(), 0, ahead)});
    }
    // The radius of an adult's body at the other joints, in leg lengths, for those who kneel, crawl and lie.
    constexpr std::array<std::pair<Role, float>, 6> radii{{{Role::LeftLowerLeg, 0.06F},
                                                           {Role::LeftUpperLeg, 0.11F},
                                                           {Role::LeftUpperArm, 0.07F},
                                                           {Role::LeftLowerArm, 0.05F},
                                                           {Role::LeftHand, 0.03F},
                                                           {Role::Head, 0.11F}}};
    for (const auto& [left, radius] : radii)
        for (const Role role : {left, mirrored(left)})
            if (roles.has(role))
                points.push_back({roles[role], Vec3::Zero(), radius * leg});
    return points;
}

/// In flight no foot is still, and the stride that holds one so is far from those around it. It gives way to their
/// median, since a body keeps its speed in the air.
std::vector<Vec3> coastedThroughFlight(const std::vector<Vec3>& strides, float frameSeconds, float leg) {
    constexpr float halfWindowSeconds = 0.2F; // Longer than a runner's flight.
    constexpr float mostSurge = 0.6F;         // Leg lengths a second.
    const auto reach = static_cast<std::ptrdiff_t>(std::min(halfWindowSeconds / frameSeconds, 100.0F));
    std::vector<Vec3> coasted = strides;
    for (std::ptrdiff_t frame = 1; frame < std::ssize(strides); ++frame) {
        const Vec3 usual =
            medianVectorOver(std::span(strides.begin() + std::max<std::ptrdiff_t>(frame - reach, 1),
                                       strides.begin() + std::min(frame + reach + 1, std::ssize(strides))));
        if ((strides[frame] - usual).norm() > mostSurge * leg * frameSeconds)
            coasted[frame] = usual;
    }
    return coasted;
}

} // namespace

Pinning findPinning(const Take& take) {
    const Character& character = take.character;
    const float leg = legLength(character.reference.world, character.roles);
    if (take.clip.frameCount() < 2 || leg <= 0 || !character.roles.has(Role::Hips))
        return {};
    const JointIndex root = bodyRoot(character.skeleton, character.roles);
    Eigen::AlignedBox3f box;
    for (int frame = 0; frame < take.clip.frameCount(); ++frame) {
        box.extend(worldTransform(character.skeleton, take.clip.frame(frame), root).translation);
        if (box.sizes().minCoeff() > pinnedWithin * leg)
            break;
    }
    return {box.sizes().y() <= pinnedWithin * leg, std::max(box.sizes().x(), box.sizes().z()) <= pinnedWithin * leg};
}

std::vector<Vec3> groundingShifts(const Take& take, Pinning pinning, float floor) {
    const std::vector<BearingPoint> points = bearingPoints(take.character);
    const auto seconds = static_cast<float>(take.clip.frameTime());
    std::vector<Vec3> shifts(take.clip.frameCount(), Vec3::Zero());
    std::vector<Vec3> before;
    std::vector<Vec3> now(points.size());
    WorldPose pose;
    std::vector<Vec3> strides = shifts; // The body's travel into each frame.
    for (int frame = 0; frame < take.clip.frameCount(); ++frame, before = now) {
        toWorld(take.character.skeleton, take.clip.frame(frame), pose);
        std::ranges::transform(points, now.begin(), [&](const BearingPoint& point) -> Vec3 {
            return pose[point.joint] * point.centreLocal - Vec3::UnitY() * point.radius;
        });
        if (pinning.travel && frame > 0) {
            const auto strideOn = [&](std::size_t i) { return across(before[i] - now[i], Vec3::UnitY()); };
            const auto cost = [&](std::size_t i) {
                const float change = frame > 1 ? (strideOn(i) - strides[frame - 1]).norm() / seconds : 0;
                return (before[i].y() + now[i].y()) / 2 + inertia * change;
            };
            std::size_t support = 0;
            for (std::size_t i = 1; i < points.size(); ++i)
                support = cost(i) < cost(support) ? i : support;
            strides[frame] = strideOn(support);
        }
        if (pinning.height)
            shifts[frame].y() = floor - std::ranges::min(now, {}, [](const Vec3& point) { return point.y(); }).y();
    }
    strides = coastedThroughFlight(strides, seconds, legLength(take.character.reference.world, take.character.roles));
    Vec3 travel = Vec3::Zero();
    for (std::size_t frame = 0; frame < shifts.size(); ++frame) {
        travel += strides[frame];
        shifts[frame] += travel;
    }
    return shifts;
}

void shiftBody(const std::vector<Vec3>& shifts, Take& take) {
    const Skeleton& skeleton = take.character.skeleton;
    const JointIndex carrier = bodyRoot(skeleton, take.character.roles);
    for (int frame = 0; frame < take.clip.frameCount(); ++frame)
        shiftInWorld(skeleton, take.clip.frame(frame), carrier, shifts[frame]);
}

} // namespace understudy
