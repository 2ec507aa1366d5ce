#include "core/solve/fingers.h"

#include "core/math/rotation.h"
#include "core/solve/fingers_scene.h"

namespace understudy {
namespace {

constexpr float leastFingerMotion = radians(4);
// The sum of a finger's bends.
constexpr float relaxedCurl = radians(30); ///< A still hand with less is only its skeleton's zero pose,
constexpr float closedCurl = radians(120); ///< and one with more is a shape that someone chose.
constexpr int leadingFrames = 2;           ///< Many takes jump from a T-pose in these.
constexpr std::array longFingers{Finger::Index, Finger::Middle, Finger::Ring, Finger::Little};

int firstTrueFrame(const Clip& motion) {
    return motion.frameCount() > 4 * leadingFrames ? leadingFrames : 0;
}

/// The thumb does not count: where a capture has no other finger, its motion is noise.
bool fingersMove(const Hand& hand, const Clip& motion) {
    const LocalPoseView first = motion.frame(firstTrueFrame(motion));
    const float still = std::cos(leastFingerMotion / 2);
    const int step = static_cast<int>(std::clamp(0.1 / motion.frameTime(), 1.0, 1e3));
    for (int frame = firstTrueFrame(motion); frame < motion.frameCount(); frame += step)
        for (const Finger finger : longFingers)
            for (const JointIndex joint : hand.fingers[finger].joints)
                if (std::abs(motion.frame(frame)[joint].rotation.dot(first[joint].rotation)) < still)
                    return true;
    return false;
}

/// Radians by which the most curled finger of a still hand is bent.
float curlOf(const Character& performer, const Hand& hand, const Clip& motion) {
    const LocalPoseView pose = motion.frame(firstTrueFrame(motion));
    float most = 0;
    for (const Finger finger : longFingers) {
        float curl = 0;
        for (const JointIndex joint : hand.fingers[finger].joints)
            curl += bendOf(performer, hand.side, finger, joint, pose[joint].rotation);
        most = std::max(most, curl);
    }
    return most;
}

} // namespace

void solveFingers(std::span<Actor* const> actors, const Scenery& scenery, const SolvedFrames& samples) {
    for (Actor* actor : actors) {
        if (actor->effect(Stage::Fingers) == 0 || actor->motion.empty())
            continue;
        FingerJob job{*actor, scenery, samples};
        bool captured = false;
        for (const Side side : allOf<Side>()) {
            job.hands[side] = handOf(job.character(), side);
            job.performerHands[side] = handOf(actor->source.character, side);
            captured = captured || fingersMove(job.performerHands[side], actor->motion);
        }
        EnumArray<Side, bool> posed;
        EnumArray<Side, bool> resting;
        EnumArray<Side, bool> kept;
        for (const Side side : allOf<Side>()) {
            if (!job.hands[side].hasFingers() || !actor->settings.limbs[armOf(side)])
                continue;
            const float curl = curlOf(actor->source.character, job.performerHands[side], actor->motion);
            kept[side] = job.performerHands[side].hasFingers() && (captured || curl > closedCurl);
            posed[side] = !kept[side];
            resting[side] = curl > relaxedCurl;
        }
        if (posed[Side::Left] || posed[Side::Right])
            poseFingers(job, posed, resting);
        if (kept[Side::Left] || kept[Side::Right])
            keepFingerTouches(job, kept);
    }
}

} // namespace understudy
