#include "core/live/vmc_sender.h"

#include "core/anim/joint_scales.h"
#include "core/io/gltf/vrm_expressions.h"
#include "core/math/rotation.h"
#include "core/rig/markers.h"

#include <thread>

namespace understudy {
namespace {

/// The clip's own, unless it is too coarse to look smooth or too fine for a receiver to keep up with.
double frameTimeToSend(const Clip& clip) {
    return clip.frameTime() > 1.0 / 125 && clip.frameTime() < 1.0 / 19 ? clip.frameTime() : 1.0 / 60;
}

/// A receiver takes a model that was made in a T-pose as it is, with its slightly parted legs and fingers. Any other
/// model is brought into the exact one.
gltf::VrmHumanoid humanoidToSend(const Character& character) {
    gltf::VrmHumanoid humanoid = gltf::humanoidOf(character, "VMC", "retarget onto one");
    WorldPose rest = toWorld(character.skeleton, restPose(character.skeleton));
    const auto isAsInTPose = [&](Role role) {
        const bool isFinger = (sideOf(role) == Side::Right ? mirrored(role) : role) > Role::LeftHand;
        const JointIndex joint = humanoid.roles[role];
        return joint == noJoint ||
               angleBetween(rest.rotation(joint), humanoid.tPose.rotation(joint)) < radians(isFinger ? 45 : 10);
    };
    if (humanoid.stated || character.reference.adjusted || !std::ranges::all_of(allOf<Role>(), isAsInTPose))
        return humanoid;
    const JointIndex hips = humanoid.roles[Role::Hips];
    const Vec3 shift = humanoid.tPose.position(hips) - rest.position(hips);
    for (Transform& joint : rest.joints)
        joint.translation += shift;
    humanoid.tPose = std::move(rest);
    return humanoid;
}

} // namespace

VmcSender::VmcSender(const Character& character, const Endpoint& destination)
    : skeleton_(character.skeleton), humanoid_(humanoidToSend(character)),
      bones_(gltf::bonesOf(humanoid_, gltf::VrmEyes::AsBones)), socket_(destination) {}

void VmcSender::send(LocalPoseView pose, double seconds) {
    toWorld(skeleton_, pose, world_);
    VmcPose sent;
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        sent.bones[bones_[bone].role] = gltf::normalisedLocal(humanoid_, bones_, bone, world_);
        sent.sent.set(bones_[bone].role);
    }
    socket_.send(poseDatagram(sent, seconds));
}

void VmcSender::send(std::span<const ExpressionValue> expressions) {
    for (const std::string& datagram : expressionDatagrams(expressions))
        socket_.send(datagram);
}

void VmcSender::send(const Clip& clip, double moment, double seconds) {
    Expressions expressions;
    for (const ScalarCurve& curve : clip.curves)
        if (!isScaleCurve(curve) && !isMarkerCurve(curve) && curve.name.size() <= mostExpressionNameBytes)
            setExpression(expressions, gltf::vrm0ExpressionName(curve.name), curve.at(moment / clip.frameTime()));
    if (!expressions.empty())
        send(expressions);
    LocalPose pose(skeleton_.size());
    sample(clip, moment, pose);
    send(pose, seconds);
}

void playTake(const Take& take, const Endpoint& destination, bool endless, Diagnostics& diagnostics,
              const std::function<bool(float)>& goesOn) {
    using Clock = std::chrono::steady_clock;
    using Seconds = std::chrono::duration<double>;
    constexpr Seconds longestDelay(0.25); // After a longer stall it carries on from there, and does not hurry.
    if (take.clip.empty())
        throw Error({take.character.file}, "it has no motion to play");
    VmcSender sender(take.character, destination);
    const double frameTime = frameTimeToSend(take.clip);
    const std::int64_t frames = std::llround(take.clip.duration() / frameTime) + 1;
    std::chrono::time_point<Clock, Seconds> due = Clock::now();
    for (std::int64_t sent = 0; endless || sent < frames; ++sent) {
        const auto frame = static_cast<double>(sent % frames);
        std::this_thread::sleep_until(due);
        if (!goesOn(static_cast<float>(frame / static_cast<double>(frames))))
            return;
        try {
            sender.send(take.clip, frame * frameTime, static_cast<double>(sent) * frameTime);
        } catch (const Error& error) {
            if (sent == 0)
                throw;
            if (!diagnostics.has({}, error.cause()))
                diagnostics.warn({}, error.cause());
        }
        if (Clock::now() - due > longestDelay)
            due = Clock::now();
        due += Seconds(frameTime);
    }
}

} // namespace understudy
