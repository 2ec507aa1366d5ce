#include "core/quality/gesture.h"

#include "core/math/rotation.h"
#include "core/quality/joint_subset.h"
#include "core/quality/sampling.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

// Metres and seconds, on a body 175 cm tall.
constexpr float palmsGap = 0.02F;     ///< Between the skins of hands that meet.
constexpr float palmsOffset = 0.05F;  ///< Along the palms. Hands on one handle are further from lying on each other.
constexpr float gripWidth = 0.11F;    ///< Between the wrists of hands on one handle, which need not touch.
constexpr float widestGrip = 0.135F;  ///< In a capture, whose wrists are placed to a centimetre or two.
constexpr double gripSeconds = 0.1;   ///< They stay so near for this long each way.
constexpr float facing = radians(40); ///< Palms face each other when their normals are opposed within this.

bool hasHands(const Skin& skin) {
    return hasBothSides(skin.roles(), Role::LeftHand) && !skin[SkinPart::LeftHand].empty() &&
           !skin[SkinPart::RightHand].empty();
}

/// The way that the left palm faces, and the right one's back.
Vec3 acrossPalms(const PosedSkin& posed) {
    return directionOr(posed.palmNormal(Side::Left) - posed.palmNormal(Side::Right), Vec3::Zero());
}

Vec3 leftHandToRight(const PosedSkin& posed) {
    return posed[SkinPart::RightHand].centre() - posed[SkinPart::LeftHand].centre();
}

bool palmsMeet(const PosedSkin& posed) {
    const float scale = posed.skin().scale();
    if (!posed[SkinPart::LeftHand].mayBeWithin(posed[SkinPart::RightHand], palmsGap * scale) ||
        angleBetween(posed.palmNormal(Side::Left), -posed.palmNormal(Side::Right)) > facing)
        return false;
    const Vec3 normal = acrossPalms(posed);
    const Vec3 offset = leftHandToRight(posed);
    // A capture may sink the palms through each other. Hands that are really back to back have their palms outward.
    const bool palmsInward = normal.dot(rightToLeft(posed.world(), posed.skin().roles(), Role::LeftUpperArm)) < 0;
    return across(offset, normal).norm() < palmsOffset * scale && (offset.dot(normal) > 0 || palmsInward) &&
           posed[SkinPart::LeftHand].gapTo(posed[SkinPart::RightHand], palmsGap * scale) < palmsGap * scale;
}

/// The joints that departureIn() reads.
std::vector<JointIndex> jointsOfDeparture(Measure measure, const RoleMap& roles) {
    using enum Role;
    if (measure == Measure::Posture)
        return {roles[LeftUpperLeg], roles[RightUpperLeg], roles[LeftUpperArm], roles[RightUpperArm]};
    if (measure == Measure::Gaze)
        return {roles[Head]};
    return {roles[LeftUpperArm], roles[RightUpperArm], roles[LeftHand], roles[RightHand]};
}

Reading departureIn(Measure measure, const Character& character, const WidePose& own, const WidePose& copy, int lane) {
    const auto jointIn = [&](const WidePose& pose, Role role) { return pose[character.roles[role]].lane(lane); };
    const auto line = [&](const WidePose& pose, Role from, Role to) -> Vec3 {
        return jointIn(pose, to).translation - jointIn(pose, from).translation;
    };
    Reading reading;
    if (measure == Measure::Posture) {
        const auto trunk = [&](const WidePose& pose) -> Vec3 {
            return line(pose, Role::LeftUpperLeg, Role::LeftUpperArm) +
                   line(pose, Role::RightUpperLeg, Role::RightUpperArm);
        };
        reading = {degrees(angleBetween(trunk(own), trunk(copy))), SkinPart::Trunk};
    } else if (measure == Measure::Gaze && character.roles.has(Role::Head)) {
        reading = {degrees(angleBetween(jointIn(own, Role::Head).rotation, jointIn(copy, Role::Head).rotation)),
                   SkinPart::Head};
    } else if (measure == Measure::GripHeight && hasBothSides(character.roles, Role::LeftHand)) {
        for (const Side side : allOf<Side>()) {
            const LimbRoles& arm = limbRoles[armOf(side)];
            reading.note({std::abs((line(own, arm.upper, arm.end) - line(copy, arm.upper, arm.end)).y()),
                          skinPartsOf(armOf(side)).back()});
        }
    }
    return reading;
}

} // namespace

float wristsApart(const Skin& skin, LocalPoseView pose) {
    const auto wrist = [&](Role role) { return worldTransform(skin.skeleton(), pose, skin.roles()[role]).translation; };
    return hasHands(skin) ? (wrist(Role::LeftHand) - wrist(Role::RightHand)).norm() / skin.scale() : 0;
}

Hands readHands(const PosedSkin& posed, const Clip& motion, int frame) {
    const Skin& skin = posed.skin();
    if (!hasHands(skin))
        return Hands::Apart;
    if (palmsMeet(posed))
        return Hands::PalmOnPalm;
    const int reach = framesIn(gripSeconds, motion);
    const bool grips = std::ranges::all_of(std::array{frame, frame - reach, frame + reach}, [&](int at) {
        return wristsApart(skin, motion.frame(std::clamp(at, 0, motion.frameCount() - 1))) < widestGrip;
    });
    return grips ? Hands::Grip : Hands::Apart;
}

Reading readHandSides(const PosedSkin& posed, const Intent& intent) {
    if (intent.hands != Hands::PalmOnPalm || !hasHands(posed.skin()))
        return {};
    return {std::max(-leftHandToRight(posed).dot(acrossPalms(posed)), 0.0F), SkinPart::LeftHand, SkinPart::RightHand};
}

Reading readGripGap(const PosedSkin& posed, const Intent& intent) {
    const Skin& skin = posed.skin();
    if (intent.hands == Hands::Apart || !hasHands(skin))
        return {};
    const auto wrist = [&](Role role) { return posed.world().position(skin.roles()[role]); };
    const float beyondHandle = (wrist(Role::LeftHand) - wrist(Role::RightHand)).norm() -
                               std::max(gripWidth, intent.wristsApart) * skin.scale();
    const float range = intent.hands == Hands::Grip ? std::max(beyondHandle, 0.0F) : PosedSolid::endless;
    return {posed[SkinPart::LeftHand].gapTo(posed[SkinPart::RightHand], range), SkinPart::LeftHand,
            SkinPart::RightHand};
}

std::vector<Reading> readDeparture(Measure measure, const Character& character, const Clip& clip, const Clip& copied,
                                   std::span<const Intent> intents) {
    assert(isHumanoid(character.roles) && std::ranges::count(departures, measure) == 1);
    assert(copied.frameCount() == clip.frameCount());
    std::vector<Reading> track(clip.frameCount());
    const JointSubset joints(character.skeleton, jointsOfDeparture(measure, character.roles));
    parallelFor(track.size(), cheapFramesPerRun, [&](std::size_t begin, std::size_t end) {
        WidePose own;
        WidePose copy;
        const auto isMeasured = [&](int frame) {
            return measure != Measure::GripHeight ||
                   (frame < std::ssize(intents) && intents[frame].hands != Hands::Apart);
        };
        forEachBundle(begin, end, 1, [&](const Bundle& frames) {
            if (std::ranges::none_of(frames.items, isMeasured))
                return;
            joints.toWorld(clip, frames, own);
            joints.toWorld(copied, frames, copy);
            frames.forEach([&](int lane, int frame) {
                if (isMeasured(frame))
                    track[frame] = departureIn(measure, character, own, copy, lane);
            });
        });
    });
    return track;
}

} // namespace understudy
