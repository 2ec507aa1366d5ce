#include "core/locomotion/footfalls.h"

#include "core/math/hermite.h"
#include "core/math/rotation.h"

namespace understudy {
namespace {

// Shares of a paw's time on the ground.
constexpr float flatFrom = 0.18F;
constexpr float heelOffFrom = 0.4F;

// Shares of its time in the air.
constexpr float straightUp = 0.04F;   ///< It rises and falls this long without going forward, so that it never drags.
constexpr float toesStraight = 0.55F; ///< Its toes have unbent.

constexpr float rollCarry = 0.5F;    ///< Of its rate of pitch as it leaves the ground, which it takes into the air.
constexpr float fullStep = 1.1F;     ///< Hip heights. Shorter steps roll less.
constexpr float liftOfLength = 0.6F; ///< A step is never higher than this share of its length.
constexpr float unevenSole = 0.015F; ///< Hip heights by which the ground under a paw may differ from a plane.
constexpr float runnersKick = 0.8F;  ///< How much earlier than mid-swing a running paw is highest, from 0 to 1.
constexpr float steepestSole = radians(35);
constexpr int clearanceSamples = 16;

/// The height of a swing, from 0 to 1. It leaves and meets the ground more steeply than a sine.
float arch(float share) {
    const float parabola = 4 * share * (1 - share);
    return parabola * (1.5F - 0.5F * parabola);
}

/// Where the paw is when the body is over it. A sprawling leg that would not reach the ends of its sweep is drawn in.
Vec3 homeOf(const WalkingBody& body, const WalkingLeg& leg, const Gait& gait) {
    if (body.posture != Posture::Sprawling)
        return leg.sole;
    const Vec3 toPaw = body.standing().position(leg.end()) - body.standing().position(leg.hip());
    const Vec3 outward = directionOr(atHeight(planOf(toPaw), 0), Vec3::UnitX());
    const float drop = body.bellyLift - toPaw.y();
    const float level = std::sqrt(std::max(leg.reach * leg.reach - drop * drop, 0.0F));
    // A turn sweeps the paw in any direction, so the whole half sweep is allowed for.
    const float excess = planOf(toPaw).norm() + gait.stride * gait.duty / 2 - level;
    return leg.sole - outward * std::clamp(excess, 0.0F, planOf(toPaw).norm() / 2);
}

} // namespace

Footfalls::Footfalls(const WalkingBody& body, int leg, const Gait& gait, const Track& track, const Cadence& cadence,
                     const GroundTrack& ground)
    : body_(body), leg_(body.legs[leg]), gait_(gait), ground_(ground),
      firstLanding_(gait.landings[leg] + std::floor(cadence.cycleAt(0) - gait.landings[leg]) - 1) {
    const Vec3 home = homeOf(body, leg_, gait);
    const auto count = static_cast<int>(cadence.cycleAt(track.frameCount()) - firstLanding_) + 2;
    for (int i = 0; i < count; ++i) {
        const double frame = cadence.frameAt(firstLanding_ + i + gait.duty * gait.step.homeAt);
        footfalls_.push_back(settled(track.at(frame), home, frame));
    }
    for (int i = 0; i + 1 < count; ++i)
        planStep(footfalls_[i], footfalls_[i + 1]);
}

/// On the ground's slope. A paw that would straddle an edge moves to the nearest even place along its way.
Footfalls::Footfall Footfalls::settled(const Stance& stance, const Vec3& homeLocal, double frame) const {
    const Transform placed = stance.transform();
    const Vec3 home = atHeight(planOf(placed * homeLocal), 0);
    if (ground_.level())
        return {placed.rotation, home, frame};
    const float length = leg_.tip.z() - leg_.heel.z();
    Footfall level{placed.rotation, home, frame};
    for (const float shift : {0.0F, -0.15F, 0.15F, -0.3F, 0.3F, -0.45F, 0.45F, -0.6F, 0.6F}) {
        const Vec2 place = planOf(home) + stance.forward() * (shift * length);
        const GroundPoint middle = ground_.at(place, frame);
        float highest = middle.height;
        float misfit = 0;
        for (const Vec3& end : {leg_.heel, leg_.tip}) {
            const Vec2 offset = stance.forward() * (end.z() - leg_.sole.z());
            const float height = ground_.at(place + offset, frame).height;
            highest = std::max(highest, height);
            misfit = std::max(misfit,
                              std::abs(height - middle.height + offset.dot(planOf(middle.normal)) / middle.normal.y()));
        }
        if (misfit < unevenSole * body_.size && middle.normal.y() > std::cos(steepestSole))
            return {rotationBetween(Vec3::UnitY(), middle.normal) * placed.rotation, atHeight(place, middle.height),
                    frame};
        if (shift == 0)
            level.sole.y() = highest;
    }
    return level;
}

/// A step is lifted enough to clear all the ground on its way.
void Footfalls::planStep(Footfall& from, const Footfall& to) const {
    const float length = (to.sole - from.sole).norm();
    const float lift = std::min(gait_.step.lift * body_.size, liftOfLength * length);
    from.stepSize = std::min(length / (fullStep * body_.size), 1.0F);
    float obstacle = 0;
    for (int i = 2; i < clearanceSamples - 1 && !ground_.level(); ++i) {
        const float share = static_cast<float>(i) / clearanceSamples;
        const Footfall now = carried(from, to, share);
        for (const Vec3& end : {leg_.heel, leg_.tip}) {
            const Vec3 point = now.sole + now.rotation * atHeight(planOf(end - leg_.sole), 0);
            obstacle = std::max(obstacle, (ground_.at(planOf(point), now.frame).height - point.y()) / arch(share));
        }
    }
    from.lift = lift + std::min(obstacle, body_.size / 2);
}

/// The flat paw on its way, before it is lifted. It climbs early and descends late.
Footfalls::Footfall Footfalls::carried(const Footfall& from, const Footfall& to, float share) const {
    const float along = smoothStep(straightUp, 1 - straightUp, share);
    const float climbed = to.sole.y() > from.sole.y() ? smoothStep(0, 0.7F, share) : smoothStep(0.3F, 1, share);
    return {interpolate(from.rotation, to.rotation, along),
            atHeight(planOf(from.sole + (to.sole - from.sole) * along), std::lerp(from.sole.y(), to.sole.y(), climbed)),
            std::lerp(from.frame, to.frame, along)};
}

Transform Footfalls::rolled(const Footfall& flat, float pitch) const {
    const Quat roll = rotationAbout(Vec3::UnitX(), pitch);
    const Vec3& pivot = pitch < 0 ? leg_.heel : leg_.ball;
    return Transform{flat.rotation, flat.sole} * Transform{roll, pivot - roll * pivot - leg_.sole};
}

PawPose Footfalls::swinging(const Footfall& from, const Footfall& to, float share) const {
    const StepStyle& style = gait_.step;
    const float leavingRate = 3 * style.leavingPitch * (1 - gait_.duty) / (gait_.duty * (1 - heelOffFrom));
    const float middle = 4 * share * (1 - share);
    const float pitch = from.stepSize * (hermite(style.leavingPitch, rollCarry * std::min(leavingRate, pi),
                                                 style.landingPitch, 0.0F, share) +
                                         style.curl * middle * middle);
    const float toeBend =
        leg_.toesBend ? std::clamp(pitch, 0.0F, from.stepSize * style.leavingPitch) * smoothStep(toesStraight, 0, share)
                      : 0;
    // The tip swings down about the ball, and the paw rises by as much as that would put it under the ground.
    const float droop = std::max(pitch - toeBend, 0.0F);
    float tipDepth = 0;
    for (const Vec3& point : leg_.toeline) {
        const Vec3 lever = point - leg_.ball;
        const float height = leg_.ball.y() + lever.y() * std::cos(droop) - lever.z() * std::sin(droop);
        tipDepth = std::max(tipDepth, leg_.sole.y() - height);
    }
    Footfall flat = carried(from, to, share);
    const float peaking = gait_.runs ? share + runnersKick * share * (1 - share) : share;
    flat.sole.y() += from.lift * arch(peaking) + tipDepth * std::min(4 * middle, 1.0F);
    return {rolled(flat, pitch), toeBend};
}

PawPose Footfalls::at(double cycle) const {
    const auto index = static_cast<std::size_t>(cycle - firstLanding_);
    const auto phase = static_cast<float>(cycle - firstLanding_ - static_cast<double>(index));
    const Footfall& footfall = footfalls_[index];
    if (phase > gait_.duty)
        return swinging(footfall, footfalls_[index + 1], (phase - gait_.duty) / (1 - gait_.duty));
    const float share = phase / gait_.duty;
    const float landing = smoothStep(flatFrom, 0, share) * footfalls_[std::max<std::size_t>(index, 1) - 1].stepSize;
    const float leaving = std::max(share - heelOffFrom, 0.0F) / (1 - heelOffFrom);
    const float pitch =
        gait_.step.landingPitch * landing + gait_.step.leavingPitch * footfall.stepSize * leaving * leaving * leaving;
    return {rolled(footfall, pitch), leg_.toesBend ? std::max(pitch, 0.0F) : 0};
}

} // namespace understudy
