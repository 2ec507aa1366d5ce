#include "core/quality/intent.h"

#include "core/math/statistics.h"
#include "core/quality/footwork.h"
#include "core/quality/gesture.h"
#include "core/quality/sampling.h"
#include "core/rig/body_measures.h"

namespace understudy {
namespace {

// Metres and seconds, on a body 175 cm tall.
constexpr float touchGap = 0.015F;     ///< As near as capture and a guessed skin come to a real touch.
constexpr float touchSpeed = 0.3F;     ///< A hand that is faster over the skin is only passing it.
constexpr double touchSeconds = 0.1;   ///< That speed is taken over this long each way.
constexpr float hanging = radians(30); ///< From straight down.
constexpr float stanceHeight = 0.04F;  ///< Above the foot's own lowest, as captured floors are not level.
constexpr float stanceClimb = 0.2F;    ///< A foot that rises or falls faster is leaving or landing.
constexpr float stillSpeed = 0.1F;     ///< A low foot that is slower stands, whatever the other does.
constexpr float flatHeight = 0.015F;   ///< Above the foot's own lowest, for it to be surely down.
constexpr float floorHeight = 0.08F;   ///< A foot that never comes lower stands on something else.
constexpr double settleSeconds = 0.03; ///< Left off each end of a stance, where speeds take in the step.

/// The height under which a foot spends a twentieth of the take.
float lowLevel(const Footwork& feet, Side side, int frames) {
    std::vector<float> heights(frames);
    for (int frame = 0; frame < frames; ++frame)
        heights[frame] = feet.height(frame, side);
    return quantile(heights, 0.05F);
}

/// The slower of the low feet bears the body, however fast it is. So a take whose feet slide still has stances.
/// With neither foot low, one that is still stands on a step.
void readStances(const Skin& skin, const Clip& motion, std::span<Intent> intents, const Progress& progress) {
    const Footwork feet(skin, motion, progress);
    const int frames = motion.frameCount();
    const float scale = skin.scale();
    const EnumArray<Side, float> level{{lowLevel(feet, Side::Left, frames), lowLevel(feet, Side::Right, frames)}};
    std::vector<EnumArray<Side, bool>> bears(frames);
    const auto readFrame = [&](int frame) {
        EnumArray<Side, float> slides;
        for (const Side side : allOf<Side>()) {
            const bool low = feet.height(frame, side) < std::ranges::min(level) + 2 * stanceHeight * scale &&
                             feet.height(frame, side) < level[side] + stanceHeight * scale;
            slides[side] = low ? feet.slide(frame, side) : PosedSolid::endless;
        }
        for (const Side side : allOf<Side>()) {
            // On a floor that is not level, the foot that swings may be lower than the one that stands.
            const Side other = side == Side::Left ? Side::Right : Side::Left;
            const bool otherStands =
                feet.slide(frame, other) < slides[side] / 3 && feet.climb(frame, other) < stanceClimb * scale;
            const bool slower = std::isfinite(slides[side]) && slides[side] == std::ranges::min(slides) && !otherStands;
            const bool onStep = !std::isfinite(std::ranges::min(slides)) && feet.upright(frame) &&
                                feet.slide(frame, side) < stillSpeed * scale;
            bears[frame][side] = (slides[side] < stillSpeed * scale || (slower && feet.upright(frame)) || onStep) &&
                                 feet.climb(frame, side) < stanceClimb * scale;
        }
    };
    parallelFor(frames, cheapFramesPerRun, [&](std::size_t begin, std::size_t end) {
        for (std::size_t frame = begin; frame < end; ++frame)
            readFrame(static_cast<int>(frame));
    });
    const int settle = framesIn(settleSeconds, motion);
    for (int frame = 0; frame < frames; ++frame)
        for (const Side side : allOf<Side>()) {
            Intent& intent = intents[frame];
            intent.standing[side] = bears[frame][side] && bears[std::max(frame - settle, 0)][side] &&
                                    bears[std::min(frame + settle, frames - 1)][side];
            intent.onFloor[side] = intent.standing[side] && level[side] < floorHeight * scale &&
                                   feet.height(frame, side) < level[side] + flatHeight * scale;
        }
}

/// Metres a second of a hand's joint, as the joint of another part sees it.
float speedOver(const Skin& skin, const Clip& motion, int frame, SkinPart hand, SkinPart part) {
    const auto place = [&](int at) {
        const auto joint = [&](SkinPart of) {
            return worldTransform(skin.skeleton(), motion.frame(at), skin.roles()[roleOf(of)]);
        };
        return joint(part).inverse() * joint(hand).translation;
    };
    const int from = std::max(frame - framesIn(touchSeconds, motion), 0);
    const int to = std::min(frame + framesIn(touchSeconds, motion), motion.frameCount() - 1);
    return (place(to) - place(from)).norm() / static_cast<float>(std::max(to - from, 1) * motion.frameTime());
}

/// A hand that hangs beside the hips or an upright thigh lies near it by chance, and only has to stay out of it.
bool hangsBeside(const PosedSkin& posed, Limb arm, SkinPart part) {
    const auto hangs = [&](Role from, Role to) {
        const std::optional<Vec3> bone = boneDirection(posed.world(), posed.skin().roles(), from, to);
        return bone && -bone->y() > std::cos(hanging);
    };
    const LimbRoles& own = limbRoles[arm];
    const LimbRoles& leg = limbRoles[legOf(own.side)];
    const auto height = [&](Role role) { return posed.world().position(posed.skin().roles()[role]).y(); };
    // A hand that is put on the hip is above the hip joint.
    return (part == SkinPart::Trunk || roleOf(part) == leg.upper) && hangs(own.upper, own.end) &&
           hangs(leg.upper, leg.lower) && height(own.end) < height(leg.upper);
}

SkinParts touchedParts(const PosedSkin& posed, const Clip& motion, int frame, Limb arm) {
    const Skin& skin = posed.skin();
    const SkinPart hand = skin.endOf(arm);
    const float range = touchGap * skin.scale();
    SkinParts touched;
    for (const SkinPart part : allOf<SkinPart>())
        touched[static_cast<std::size_t>(part)] =
            limbOf(part) != arm && posed[hand].mayBeWithin(posed[part], range) && !hangsBeside(posed, arm, part) &&
            speedOver(skin, motion, frame, hand, part) < touchSpeed * skin.scale() &&
            posed[hand].gapTo(posed[part], range) < range;
    return touched;
}

} // namespace

std::vector<Intent> readIntents(const Skin& performer, const Clip& motion, const Progress& progress) {
    std::vector<Intent> intents(motion.frameCount());
    if (motion.empty())
        return intents;
    readStances(performer, motion, intents, progress.part(0, 0.2F));
    forEachSample(performer, motion, progress.part(0.2F, 1), [&](FrameRange frames, const PosedSkin& posed) {
        const EnumArray<Side, SkinParts> touched{{touchedParts(posed, motion, frames.begin, Limb::LeftArm),
                                                  touchedParts(posed, motion, frames.begin, Limb::RightArm)}};
        const Hands hands = readHands(posed, motion, frames.begin);
        const float apart = wristsApart(performer, motion.frame(frames.begin));
        for (Intent& intent : std::span(intents).subspan(frames.begin, frames.size())) {
            intent.touched = touched;
            intent.hands = hands;
            intent.wristsApart = apart;
        }
    });
    return intents;
}

Intent mirrored(const Intent& intent) {
    Intent image = intent;
    std::ranges::reverse(image.standing);
    std::ranges::reverse(image.onFloor);
    for (const Side side : allOf<Side>())
        for (const SkinPart part : allOf<SkinPart>())
            image.touched[side == Side::Left ? Side::Right : Side::Left][static_cast<std::size_t>(mirrored(part))] =
                intent.touched[side][static_cast<std::size_t>(part)];
    return image;
}

} // namespace understudy
