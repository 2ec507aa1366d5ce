#include "core/builtin/acting.h"

#include "core/math/rotation.h"

namespace understudy::builtin {
namespace {

constexpr float swingSeconds = 0.46F;
constexpr float heelOffSeconds = 0.2F;
constexpr float heelOffDegrees = 24;
constexpr float swingClearance = 0.045F;
/// Of a leg's length: how straight it gets.
constexpr float fullestReach = 0.992F;
/// Frames each way over which the hips' path is evened out.
constexpr int swayFrames = 9;
constexpr int bobFrames = 4;

Quat headingTurn(float heading) {
    return rotationAbout(Vec3::UnitY(), radians(heading));
}

struct FootPose {
    Vec3 ground; ///< Under the ankle, were the foot flat.
    float heading = 0;
    float pitch = 0; ///< Heel up, about the ball.
    float lift = 0;
};

FootPose footPoseAt(const Script& script, Side side, float time) {
    std::optional<FootPose> pose;
    for (const Footprint& next : script.footprints) {
        if (next.side != side)
            continue;
        if (!pose || time >= next.lands) {
            pose = {next.ground, next.heading};
            continue;
        }
        const float lifts = next.lands - swingSeconds;
        const float t = std::max(time - lifts, 0.0F) / swingSeconds;
        const Vec3 way = next.ground - pose->ground;
        const float forward = std::clamp((headingTurn(pose->heading).conjugate() * way).z() / 0.5F, 0.0F, 1.0F);
        // On a stair the foot rises before it goes forward, to clear the edge.
        pose->ground += across(way, Vec3::UnitY()) * smoothStep(way.y() > 0 ? 0.15F : 0, 1, t);
        pose->ground.y() += way.y() * smoothStep(0, 0.7F, t);
        pose->heading = std::lerp(pose->heading, next.heading, smoothStep(0, 1, t));
        pose->pitch = heelOffDegrees * forward * smoothStep(lifts - heelOffSeconds, lifts + 0.05F, time) *
                      smoothStep(0.9F, 0.15F, t);
        pose->lift = swingClearance * (1 + 5 * way.y()) * smoothStep(0, 0.4F, t) * smoothStep(1, 0.55F, t);
        break;
    }
    return pose.value_or(FootPose{Vec3::Zero()});
}

Posture postureAt(const Script& script, float time) {
    Posture now = script.postures.front();
    for (const Posture& next : std::span(script.postures).subspan(1)) {
        const float t = eased(now.time, next.time, time);
        now = {next.time, std::lerp(now.back, next.back, t), std::lerp(now.down, next.down, t),
               std::lerp(now.bow, next.bow, t), std::lerp(now.nod, next.nod, t)};
    }
    return now;
}

/// The mean of `value` around a frame, weighted by nearness.
template <class Function>
auto evenedOut(Function value, float time, int frames) {
    decltype(value(time)) sum = value(time) * static_cast<float>(frames);
    for (int away = 1; away < frames; ++away) {
        const float span = static_cast<float>(away) / actingRate;
        sum += (value(time - span) + value(time + span)) * static_cast<float>(frames - away);
    }
    return decltype(sum)(sum / static_cast<float>(frames * frames));
}

class ScriptReader {
public:
    ScriptReader(const Script& script, const Sculpture& sculpture, const Armature& armature)
        : script_(script), body_(sculpture.anatomy()), armature_(armature),
          palm_(sculpture.exit(body_.hand(0.06F, 0, 0), -Vec3::UnitY()).position - body_.hand.origin) {}

    LocalPose poseAt(float time) const {
        Puppet puppet(armature_);
        const float heading = evenedOut([&](float at) { return meanOfFeet(at).heading; }, time, swayFrames);
        const float stride = evenedOut([&](float at) { return leftFootAhead(at); }, time, bobFrames);
        poseTrunk(time, heading, stride, puppet);
        for (const Side side : allOf<Side>())
            poseLeg(side, footPoseAt(script_, side, time), puppet);
        for (const Side side : allOf<Side>())
            poseArm(side, time, hanging(side, heading, stride, puppet), puppet);
        return puppet.pose();
    }

private:
    FootPose meanOfFeet(float time) const {
        const FootPose left = footPoseAt(script_, Side::Left, time);
        const FootPose right = footPoseAt(script_, Side::Right, time);
        return {(left.ground + right.ground) / 2, (left.heading + right.heading) / 2};
    }

    float leftFootAhead(float time) const {
        const Vec3 apart = footPoseAt(script_, Side::Left, time).ground - footPoseAt(script_, Side::Right, time).ground;
        return (headingTurn(meanOfFeet(time).heading).conjugate() * apart).z();
    }

    Vec3 overFeet(float time) const {
        return evenedOut([&](float at) { return meanOfFeet(at).ground; }, time, swayFrames);
    }

    Vec3 ankleOf(const FootPose& foot) const {
        const Vec3 ball = body_.joints[Role::LeftToes] - body_.foot.origin;
        return foot.ground + Vec3(0, body_.foot.origin.y() + foot.lift, 0) +
               headingTurn(foot.heading) * (ball - rotationAbout(Vec3::UnitX(), radians(foot.pitch)) * ball);
    }

    /// The greatest height of the hips from which both legs reach their feet.
    float highestHips(float time) const {
        const Vec3& hip = body_.joints[Role::LeftUpperLeg];
        const float leg = fullestReach * (hip - body_.foot.origin).norm();
        const Vec3 middle = overFeet(time);
        const Quat facing = headingTurn(meanOfFeet(time).heading);
        float highest = std::numeric_limits<float>::max();
        for (const Side side : allOf<Side>()) {
            const Vec3 ankle = ankleOf(footPoseAt(script_, side, time));
            const Vec3 away = across(ankle - middle - facing * reflected(hip, side), Vec3::UnitY());
            highest = std::min(highest, ankle.y() + std::sqrt(leg * leg - away.squaredNorm()));
        }
        return highest + body_.joints[Role::Hips].y() - hip.y();
    }

    void poseTrunk(float time, float heading, float stride, Puppet& puppet) const {
        const auto safeHeight = [&](float at) {
            constexpr float span = 0.5F * bobFrames / actingRate;
            return std::min({highestHips(at - span), highestHips(at), highestHips(at + span)});
        };
        const Posture posture = postureAt(script_, time);
        Vec3 hips = overFeet(time) + headingTurn(heading) * Vec3(0, 0, 0.015F - posture.back);
        hips.y() = evenedOut(safeHeight, time, bobFrames) - posture.down;
        puppet.local(Role::Hips).translation = hips;
        puppet.turn(Role::Hips, 0.55F * posture.bow, heading - 7 * stride, 0);
        puppet.turn(Role::Spine, 0.25F * posture.bow, 5 * stride, 0);
        puppet.turn(Role::Chest, 0.2F * posture.bow, 5 * stride, 0);
        puppet.turn(Role::Neck, 0.4F * posture.nod, -3 * stride, 0);
        puppet.turn(Role::Head, 0.6F * posture.nod, 0, 0);
        for (const Side side : allOf<Side>())
            puppet.turn(onSide(Role::LeftShoulder, side), 0, -4 * sideSign(side), -6 * sideSign(side));
    }

    void poseLeg(Side side, const FootPose& foot, Puppet& puppet) const {
        const Quat facing = headingTurn(foot.heading);
        puppet.reach(legOf(side), ankleOf(foot), facing * reflected({0.08F, 0.4F, 1}, side));
        puppet.orientWorld(onSide(Role::LeftFoot, side), facing * rotationAbout(Vec3::UnitX(), radians(foot.pitch)));
        puppet.turn(onSide(Role::LeftToes, side), -foot.pitch, 0, 0);
    }

    Grip hanging(Side side, float heading, float stride, const Puppet& puppet) const {
        const auto turned = [&](const Vec3& left) { return Vec3(headingTurn(heading) * reflected(left, side)); };
        const float swing = -0.24F * sideSign(side) * stride;
        const Vec3 shoulder = puppet.world(onSide(Role::LeftUpperArm, side)).translation;
        return {shoulder + turned({0.075F, -0.585F + 0.9F * swing * swing + 0.1F * swing, 0.07F + swing}),
                turned({1, 0.1F, 0.25F}), turned({0.06F, -1, 0.16F + 2 * swing}), turned({0.3F, 0, -1}), 1};
    }

    void poseArm(Side side, float time, Grip grip, Puppet& puppet) const {
        Transform wrist = puppet.wristFor(side, grip, palm_);
        for (const Reach& reach : script_.reaches) {
            const float t = eased(reach.leaves, reach.arrives, time) * eased(reach.returns, reach.releases, time);
            if (reach.side != side || t == 0)
                continue;
            const Grip goal = reach.grip(time, puppet);
            wrist = interpolate(wrist, puppet.wristFor(side, goal, palm_), t);
            wrist.translation += reach.approach * (4 * t * (1 - t));
            grip.elbow += (goal.elbow - grip.elbow) * t;
            grip.curl = std::lerp(grip.curl, goal.curl, t);
        }
        puppet.placeWrist(side, wrist, grip.elbow);
        puppet.curlFingers(body_, side, grip.curl);
    }

    const Script& script_;
    const Anatomy& body_;
    const Armature& armature_;
    Vec3 palm_; ///< From the left wrist.
};

} // namespace

Clip act(const Script& script, const Sculpture& sculpture, const Armature& armature) {
    const ScriptReader player(script, sculpture, armature);
    const auto frames = static_cast<int>(std::lround(script.length * actingRate));
    Clip clip = Clip::uninitialised(armature.skeleton.size(), frames, 1.0 / actingRate);
    for (int frame = 0; frame < frames; ++frame)
        std::ranges::copy(player.poseAt(static_cast<float>(frame) / actingRate), clip.frame(frame).begin());
    return clip;
}

} // namespace understudy::builtin
