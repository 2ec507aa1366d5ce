#include "core/locomotion/gait.h"

#include <cassert>

namespace understudy {
namespace {

// Bodies of any size move alike at the same Froude number, v^2 / (g h), where h is the height of the hips. By
// Alexander's rule for mammals, a stride is 2.3 h Fr^0.3, and a walk gives way to a run near Fr = 0.5.
constexpr float strideFactor = 2.3F;
constexpr float strideExponent = 0.3F;
constexpr float runningFroude = 0.5F;
constexpr float leastDuty = 0.25F;
constexpr float slowestCadence = 0.5F; ///< Slower than this share, a step would look like slow motion.
/// Of the gap between two paws of one side. Neighbours step in turn, so with more they would tread on each other.
constexpr float sweepOfGap = 0.9F;
constexpr float slopeShortening = 2; ///< For a slope of one in one. On stairs, a step is then about one tread.

struct GaitStyle {
    float easyFroude;
    float strideShare;  ///< Of Alexander's stride.
    float longestSweep; ///< Hip heights that a planted paw may pass under the body.
    float walkingDuty;
    float runningDuty; ///< Zero for a body that only walks faster.
    /// Cycles by which each pair lands after the one behind it, at a walk. It is more than a swing lasts, so that
    /// neighbours are never both in the air.
    float pairLag;
    StepStyle walking;
    StepStyle running;
};

const GaitStyle& styleOf(Posture posture) {
    static const std::array<GaitStyle, 3> styles{{
        {0.18F,
         1,
         0.92F,
         0.61F,
         0.36F,
         0,
         {0.37F, radians(-18), radians(52), 0, 0.045F},
         {0.33F, radians(-6), radians(50), radians(20), 0.17F}},
        {0.13F,
         0.9F,
         0.8F,
         0.68F,
         0.42F,
         0.38F,
         {0.47F, 0, radians(28), radians(40), 0.07F},
         {0.45F, 0, radians(35), radians(55), 0.13F}},
        {0.08F, 0.9F, 0.7F, 0.62F, 0, 0.46F, {0.5F, 0, 0, 0, 0.2F}, {}},
    }};
    return styles.at(static_cast<std::size_t>(posture));
}

float longestSweepOf(const WalkingBody& body) {
    const float longest = styleOf(body.posture).longestSweep * body.size;
    float sweep = longest;
    for (std::size_t leg = 2; leg < body.legs.size(); ++leg)
        sweep = std::min(sweep, sweepOfGap * (body.legs[leg].sole - body.legs[leg - 2].sole).norm());
    return std::max(sweep, longest / 2);
}

} // namespace

float easySpeed(const WalkingBody& body) {
    return std::sqrt(styleOf(body.posture).easyFroude * gravity * body.size);
}

Gait gaitOf(const WalkingBody& body, float speed) {
    assert(speed > 0);
    const GaitStyle& style = styleOf(body.posture);
    const float froude = speed * speed / (gravity * body.size);
    const float sweep = longestSweepOf(body);
    Gait gait{.speed = speed, .runs = froude > runningFroude && style.runningDuty > 0};
    gait.stride = style.strideShare * strideFactor * body.size * std::pow(froude, strideExponent);
    gait.duty = gait.runs ? std::clamp(sweep / gait.stride, leastDuty, style.runningDuty) : style.walkingDuty;
    gait.stride = std::min(gait.stride, sweep / gait.duty);
    gait.step = gait.runs ? style.running : style.walking;
    const float lag = gait.runs ? 0.5F : style.pairLag;
    for (int leg = 0; leg < std::ssize(body.legs); ++leg) {
        const int pairsBehind = body.pairs() - 1 - leg / 2;
        gait.landings.push_back(lag * static_cast<float>(pairsBehind) + (leg % 2 == 0 ? 0 : 0.5F));
    }
    return gait;
}

float cadenceShare(float share) {
    return std::max({share, std::sqrt(share), slowestCadence});
}

Cadence::Cadence(const WalkingBody& body, const Gait& gait, const Track& track, const GroundTrack& ground,
                 float firstCycle)
    : cycles_{0}, loops_(track.loops) {
    for (int frame = 0; frame < track.frameCount(); ++frame) {
        float fastest = 0;
        for (const WalkingLeg& leg : body.legs)
            fastest = std::max(fastest, track.speedAt(frame, leg.sole));
        fastest *= 1 + slopeShortening * ground.steepness(frame);
        cycles_.push_back(cycles_.back() +
                          cadenceShare(fastest / gait.speed) * gait.speed / gait.stride * track.frameTime);
    }
    const double scale = loops_ ? std::ceil(cycles_.back()) / cycles_.back() : 1;
    for (double& cycle : cycles_)
        cycle = firstCycle + cycle * scale;
}

double Cadence::frameAt(double cycle) const {
    const double perLap = cycles_.back() - cycles_.front();
    const double laps = loops_ ? std::floor((cycle - cycles_.front()) / perLap) : 0;
    return laps * static_cast<double>(cycles_.size() - 1) + placeAmong(cycles_, cycle - laps * perLap);
}

} // namespace understudy
