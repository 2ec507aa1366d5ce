#include "core/locomotion/walker.h"

#include "core/base/parallel.h"
#include "core/locomotion/footfalls.h"
#include "core/locomotion/paws.h"
#include "core/math/rotation.h"
#include "core/rig/hand.h"

namespace understudy {
namespace {

constexpr float girdleShare = 0.3F;   ///< Of a leg's swing, which its shoulder blade or half pelvis makes.
constexpr float lookAhead = 0.6F;     ///< Cycles.
constexpr float steadyCycles = 0.12F; ///< The blur of speed and turn, as the body's mass would smooth them.

std::vector<BodyState> statesAlong(const Track& track, const Gait& gait, const Cadence& cadence) {
    const int frames = track.frameCount();
    const double framesPerCycle = std::min<double>(gait.stride / gait.speed / track.frameTime, frames);
    std::vector<Vec3> rates(frames);
    for (int frame = 0; frame < frames; ++frame)
        rates[frame] = {track.speedAt(frame), track.turnRateAt(frame),
                        track.at(frame + lookAhead * framesPerCycle).heading - track.stances[frame].heading};
    std::vector<BodyState> states;
    for (const Vec3& rate : blurred<Vec3>(frames, static_cast<float>(steadyCycles * framesPerCycle),
                                          [&](int frame) { return rates[frameWithin(frame, frames, track.loops)]; })) {
        const double cycle = cadence.cycleAt(static_cast<int>(states.size()));
        states.push_back({static_cast<float>(cycle - std::floor(cycle)), rate.x(), rate.y(), rate.z()});
    }
    return states;
}

void swingGirdle(const WalkingBody& body, const WalkingLeg& leg, const Vec3& pawWorld, LocalPoseRef pose) {
    if (leg.clavicle == noJoint)
        return;
    const Vec3 standingLocal = body.standing()[leg.clavicle].inverse() * body.standing().position(leg.end());
    const Vec3 wantedLocal = worldTransform(body.skeleton(), pose, leg.clavicle).inverse() * pawWorld;
    pose[leg.clavicle].rotation *= scaledRotation(rotationBetween(standingLocal, wantedLocal), girdleShare);
}

} // namespace

Walker::Walker(const WalkingBody& body, float speed)
    : body_(body), gait_(gaitOf(body, speed)), bodyMotion_(body, gait_), standing_(body.character->reference.local) {
    for (const Side side : allOf<Side>()) {
        const Hand hand = handOf(*body.character, side);
        blendFingers(hand, shapedHand(*body.character, hand, HandShape::Relaxed), 1, standing_);
    }
}

Clip Walker::along(const Track& track, float phase, const Terrain* scene, Diagnostics& diagnostics) const {
    const GroundTrack ground(body_, track, scene, diagnostics);
    const Cadence cadence(body_, gait_, track, ground, phase);
    const std::vector<BodyState> states = statesAlong(track, gait_, cadence);
    std::vector<Footfalls> steps;
    steps.reserve(body_.legs.size());
    for (int leg = 0; leg < std::ssize(body_.legs); ++leg)
        steps.emplace_back(body_, leg, gait_, track, cadence, ground);

    Clip clip(standing_, track.frameCount(), track.frameTime);
    clip.loops = track.loops;
    PawGoals goals(steps.size(), std::vector<PawGoal>(states.size()));
    parallelFor(states.size(), 256, [&](std::size_t begin, std::size_t end) {
        WorldPose world;
        for (auto frame = static_cast<int>(begin); frame < static_cast<int>(end); ++frame) {
            const LocalPoseRef pose = clip.frame(frame);
            const Transform sway = bodyMotion_.pose(states[frame], pose);
            toWorld(body_.skeleton(), pose, world);
            const Transform centring{Quat::Identity(),
                                     body_.middleOfHips(body_.standing()) - body_.middleOfHips(world)};
            body_.move(pose, world, track.stances[frame].transform() * ground.underBody(frame) * sway * centring);
            for (std::size_t i = 0; i < steps.size(); ++i) {
                const WalkingLeg& leg = body_.legs[i];
                const PawPose paw = steps[i].at(cadence.cycleAt(frame));
                goals[i][frame] = {paw.motion * body_.standing()[leg.end()], leg.reach};
                swingGirdle(body_, leg, goals[i][frame].world.translation, pose);
                for (const JointIndex toe : leg.toes)
                    bodyMotion_.turn(pose, toe, rotationAbout(Vec3::UnitX(), -paw.toeBend));
            }
        }
    });
    placePaws(body_, goals, clip);
    return clip;
}

} // namespace understudy
