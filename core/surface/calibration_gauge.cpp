#include "core/surface/calibration_gauge.h"

#include "core/rig/body_measures.h"
#include "core/surface/body_surface.h"

namespace understudy {
namespace {

constexpr float knuckleAboveSkin = 0.035F; ///< Metres: a hand's thickness.

} // namespace

CalibrationGauge::CalibrationGauge(const Take& take) : take_(take) {
    const Character& character = take.character;
    if (take.clip.empty())
        throw Error({character.file}, "a calibration take needs frames, and this file has none");
    if (!canHaveSurface(character))
        throw Error({character.file}, "a calibration take needs hips and four whole limbs, and some were not found; "
                                      "name them in a mapping table");
    usual_ = landmarksOf(makeSurface(character, {}));
    size_ = std::max(legLength(character.reference.world, character.roles) / 0.85F, 1e-3F);
}

Vec3 CalibrationGauge::knuckle(Side hand, int frame) const {
    const Character& character = take_.character;
    const LimbRoles& arm = limbRoles[armOf(hand)];
    if (character.roles.has(arm.tip))
        return worldTransform(character.skeleton, take_.clip.frame(frame), character.roles[arm.tip]).translation;
    const JointIndex wrist = character.roles[arm.end];
    const Vec3 alongPalm = character.reference.world.rotation(wrist).conjugate() * Vec3(sideSign(hand), 0, 0);
    return worldTransform(character.skeleton, take_.clip.frame(frame), wrist) * Vec3(alongPalm * 0.09F * size_);
}

Vec3 CalibrationGauge::knuckleLocal(JointIndex joint, Side hand, FrameRange hold) const {
    const FrameRange middle{hold.begin + hold.size() / 4, hold.end - hold.size() / 4};
    const int stride = 1 + middle.size() / 64;
    Vec3 sum = Vec3::Zero();
    float count = 0;
    for (int frame = middle.begin; frame < middle.end; frame += stride, ++count)
        sum +=
            worldTransform(take_.character.skeleton, take_.clip.frame(frame), joint).inverse() * knuckle(hand, frame);
    return sum / count;
}

Vec3 CalibrationGauge::pointLocal(Landmark landmark, Side hand, FrameRange hold) const {
    const Vec3 held = knuckleLocal(landmarkJoint(take_.character, landmark), hand, hold);
    return held - knuckleAboveSkin * directionOr(held, Vec3::Zero());
}

Vec2 CalibrationGauge::fromBone(Capsule capsule, Side hand, FrameRange hold) const {
    const Character& character = take_.character;
    const CapsuleRoles ends = capsuleRoles(capsule);
    const JointIndex joint = character.roles[ends.from];
    const Vec3 bone = character.reference.world[joint].inverse() * character.referencePosition(ends.to);
    const Vec3 axis = directionOr(bone, Vec3::UnitX());
    const Vec3 offset = knuckleLocal(joint, hand, hold) - bone / 2;
    return {across(offset, axis).norm(), offset.dot(axis)};
}

float CalibrationGauge::radius(Capsule capsule, Side hand, FrameRange hold) const {
    return fromBone(capsule, hand, hold).x() - knuckleAboveSkin;
}

std::optional<float> CalibrationGauge::miss(const CalibrationStep& step, Side hand, FrameRange hold) const {
    if (const std::optional<Landmark> landmark = step.points[hand]) {
        const Transform& joint = take_.character.reference.world[landmarkJoint(take_.character, *landmark)];
        const Vec3 point = joint * pointLocal(*landmark, hand, hold);
        return (point - usual_.points[*landmark].value_or(point)).norm() / size_;
    }
    if (const std::optional<Capsule> capsule = step.radii[hand]) {
        // A limb may be held anywhere near its middle, but only on its skin.
        const Vec2 offset = fromBone(*capsule, hand, hold);
        const float offSkin = offset.x() - knuckleAboveSkin - usual_.radii[*capsule].value_or(0);
        return std::hypot(2 * offSkin, 0.8F * offset.y()) / size_;
    }
    return std::nullopt;
}

bool needsBothHands(const CalibrationStep& step) {
    return step.points[Side::Left] != step.points[Side::Right] || (step.radii[Side::Left] && step.radii[Side::Right]);
}

} // namespace understudy
