#include "core/solve/fingers_together.h"

#include "core/anim/frame_runs.h"

namespace understudy {
namespace {

// Metres, of an adult.
constexpr float wristToPalmMiddle = 0.08F;
constexpr float grippingHands = 0.14F; ///< Between the wrists or the palms' middles.
constexpr float stackedHands = 0.04F;  ///< Along the handle.
constexpr float palmsApart = 0.17F;    ///< Palms that face each other begin to flatten here,
constexpr float palmsTogether = 0.1F;  ///< and are flat here.

// Seconds.
constexpr double shortestGrip = 0.4;
constexpr double longestRegrip = 1.6; ///< Hands that come together again within this have not let go.
constexpr double lookEvery = 1.0 / 15;

struct HandsAtSample {
    bool alongside = false; ///< Close, with the thumbs and the fingers the same way, and not flat on each other.
    bool stacked = false;   ///< And one above the other, toward the thumbs.
    float palms = 0;
};

HandsAtSample handsAt(const FingerJob& job, int frame) {
    const Character& performer = job.actor.source.character;
    EnumArray<Side, Mat3> axes; // Toward +X, the back of the hand and the thumb.
    Vec3 wrists = Vec3::Zero(); // From the right to the left.
    for (const Hand& hand : job.performerHands) {
        const Transform wrist = worldTransform(performer.skeleton, job.actor.motion.frame(frame), hand.wrist);
        axes[hand.side] =
            (wrist.rotation * performer.reference.world.rotation(hand.wrist).conjugate()).toRotationMatrix();
        wrists += wrist.translation * (sideSign(hand.side) / job.actor.performer.scale());
    }
    const Mat3& left = axes[Side::Left];
    const Mat3& right = axes[Side::Right];
    const Vec3 palms = wrists + (left.col(0) + right.col(0)) * wristToPalmMiddle;
    const float facing = -left.col(1).dot(right.col(1));
    const bool stacked = std::abs(palms.dot((left.col(2) + right.col(2)).normalized())) > stackedHands;
    const bool alongside = std::min(wrists.norm(), palms.norm()) < grippingHands && left.col(2).dot(right.col(2)) > 0 &&
                           left.col(0).dot(right.col(0)) < 0 && (stacked || facing < 0.8F);
    return {alongside, alongside && stacked,
            smoothStep(palmsApart, palmsTogether, palms.norm()) * smoothStep(0.4F, 0.75F, facing)};
}

} // namespace

TwoHands twoHandsOf(const FingerJob& job) {
    const SolvedFrames& samples = job.samples;
    const std::vector<float> never(samples.count());
    TwoHands two{never, never};
    if (job.performerHands[Side::Left].wrist == noJoint || job.performerHands[Side::Right].wrist == noJoint)
        return two;
    std::vector<float> alongside = never;
    std::vector<float> stacked = never;
    const int stride = lookingStride(samples);
    parallelFor(samples.count(), std::size_t{512} * stride, [&](std::size_t begin, std::size_t end) {
        HandsAtSample hands;
        for (std::size_t sample = begin; sample < end; ++sample) {
            if (sample % stride == 0)
                hands = handsAt(job, samples.frame(static_cast<int>(sample)));
            alongside[sample] = hands.alongside ? 1 : 0;
            stacked[sample] = hands.stacked ? 1 : 0;
            two.palms[sample] = hands.palms;
        }
    });
    // A capture of clapping or praying hands may look like a grip, except that they do not stay stacked.
    stacked = narrowed(samples, std::move(stacked), shortestGrip / 2);
    if (std::ranges::max(stacked) == 0)
        return two;
    const std::vector<float> held = narrowed(samples, samples.widened(alongside, longestRegrip / 2), longestRegrip / 2);
    for (const FrameRange run : runsWhere(samples.count(), [&](int sample) { return held[sample] > 0; }))
        std::fill(two.grip.begin() + run.begin, two.grip.begin() + run.end,
                  *std::max_element(stacked.begin() + run.begin, stacked.begin() + run.end));
    return two;
}

int lookingStride(const SolvedFrames& samples) {
    return std::max(samples.within(lookEvery), 1);
}

std::vector<float> narrowed(const SolvedFrames& samples, std::vector<float> track, double seconds) {
    std::ranges::transform(track, track.begin(), std::negate());
    track = samples.widened(track, seconds);
    std::ranges::transform(track, track.begin(), std::negate());
    return track;
}

} // namespace understudy
