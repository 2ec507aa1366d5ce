#include "core/builtin/puppet.h"
#include "core/math/rotation.h"

namespace understudy::builtin {
namespace {

constexpr int touchRate = 30;
constexpr int moveFrames = 27;
constexpr int holdFrames = 18;
constexpr float heelOfHand = 0.003F; // Metres by which it stands out from the hollow of the palm.

enum class Support : std::uint8_t { Skin, Air };

/// Where a hand goes, given for the left one on the average body in its T-pose.
struct Spot {
    Support support = Support::Skin;
    Vec3 place;   ///< In the air; or under the skin, which lies in the direction `outward`.
    Vec3 outward; ///< The way that the back of the hand faces.
    Vec3 fingers;
    Vec3 elbow;
    Vec3 approach; ///< The hand comes and goes by way of this offset.
    float curl = 0;
    float shrug = -4; ///< Degrees by which the clavicle rises.
};

/// One pose of the routine.
struct Beat {
    EnumArray<Side, Spot> spots;
    float nod = 0;  ///< Degrees.
    float lean = 0; ///< -1 to 1: the weight on the right or the left leg.
    int move = moveFrames;
    int hold = holdFrames;
};

std::vector<Beat> routine() {
    using enum Support;
    const Spot hanging{
        Air, {0.225F, 0.818F, 0.05F}, {1, 0.1F, 0.25F}, {0.06F, -1, 0.16F}, {0.3F, 0, -1}, {0.03F, 0.02F, 0.06F}, 1,
        -8};
    const Spot belly{
        Skin, {0.062F, 1.08F, 0}, {0.36F, 0, 1}, {-0.55F, -0.8F, 0.3F}, {1, -0.3F, -0.1F}, {0.08F, 0, 0.12F}, 0.2F};
    const Spot chest{Skin, {0.005F, 1.325F, 0}, {0, 0, 1}, {-1, 0.55F, 0}, {0.8F, -1, 0.35F}, {0.04F, 0, 0.2F}};
    const Spot cheek{
        Skin, {0, 1.6F, 0.012F}, {1, -0.1F, 0.4F}, {0.1F, 1, -0.42F}, {0.75F, -1, 0.2F}, {0.12F, -0.04F, 0.16F}, 0.1F,
        0};
    const Spot crown{
        Skin, {0, 1.67F, 0}, {0.22F, 1, 0.05F}, {-1, 0.3F, -0.2F}, {1, 0, 0.3F}, {0.36F, 0.08F, 0.26F}, 0.7F, 18};
    const Spot hip{Skin,           {0, 0.972F, 0},   {1, 0, 0.2F}, {-0.2F, -0.85F, 0.6F},
                   {1, 0, -0.55F}, {0.2F, 0, 0.12F}, 0.15F,        0};
    const Spot clap{Air, {0.003F, 1.27F, 0.36F}, {1, 0, 0}, {0, 0.6F, 1}, {0.7F, -1, -0.1F}, {0.07F, 0, 0}};
    Spot apart = clap;
    apart.place.x() = 0.13F;
    apart.outward = {1, 0, -0.25F};
    apart.approach = Vec3::Zero();
    return {
        {{hanging, hanging}, 0, 0, 0, 8},
        {{belly, belly}, 12},
        {{hanging, chest}, 4, 0.5F},
        {{cheek, cheek}, 2},
        {{hip, crown}, 2, -1, 33},
        {{hip, hip}, -4, 0, 33},
        {{apart, apart}, 3, 0, 22, 0},
        {{clap, clap}, 5, 0, 8, 4},
        {{apart, apart}, 3, 0, 8, 0},
        {{clap, clap}, 5, 0, 8, 12},
        {{hanging, hanging}, 0, 0, moveFrames, 8},
    };
}

class TouchPerformer {
public:
    TouchPerformer(const Sculpture& sculpture, const Armature& armature)
        : sculpture_(sculpture), armature_(armature), rest_(toWorld(armature.skeleton, restPose(armature.skeleton))),
          palm_(sculpture.exit(sculpture.anatomy().hand(0.06F, 0, 0), -Vec3::UnitY()).position -
                sculpture.anatomy().hand.origin - Vec3(0, heelOfHand, 0)) {}

    /// The pose at `t`, from 0 at one beat to 1 at the next.
    LocalPose between(const Beat& from, const Beat& to, float t) const {
        const float share = eased(0, 1, t);
        Puppet puppet = standing(from, to, share);
        for (const Side side : allOf<Side>()) {
            const Spot& a = from.spots[side];
            const Spot& b = to.spots[side];
            const Transform start = wristIn(from, side);
            const Transform end = wristIn(to, side);
            Vec3 wrist = start.translation + (end.translation - start.translation) * smoothStep(0, 1, share);
            if (a.place != b.place)
                wrist += reflected(a.approach * (1 - share) + b.approach * share, side) * (3 * share * (1 - share));
            puppet.placeWrist(side, {interpolate(start.rotation, end.rotation, share), wrist},
                              reflected(a.elbow + (b.elbow - a.elbow) * share, side));
            puppet.curlFingers(sculpture_.anatomy(), side, std::lerp(a.curl, b.curl, share) + share * (1 - share));
        }
        return puppet.pose();
    }

private:
    /// All but the arms.
    Puppet standing(const Beat& from, const Beat& to, float t) const {
        const float nod = std::lerp(from.nod, to.nod, t);
        const float lean = std::lerp(from.lean, to.lean, t);
        Puppet puppet(armature_);
        puppet.local(Role::Hips).translation += Vec3(0.025F * lean, -0.003F - 0.005F * std::abs(lean), 0.015F);
        puppet.turn(Role::Hips, 0, 0, 2.5F * lean);
        puppet.turn(Role::Spine, 0, 0, -2.5F * lean);
        puppet.turn(Role::UpperChest, 0.2F * nod, 0, -lean);
        puppet.turn(Role::Neck, 0.4F * nod, 0, 0);
        puppet.turn(Role::Head, 0.6F * nod, 0, -3 * lean);
        for (const Side side : allOf<Side>()) {
            const float shrug = std::lerp(from.spots[side].shrug, to.spots[side].shrug, t);
            puppet.turn(onSide(Role::LeftShoulder, side), -1.5F * std::max(shrug, 0.0F), -4 * sideSign(side),
                        shrug * sideSign(side));
            puppet.reach(legOf(side), reflected(sculpture_.anatomy().foot.origin, side), reflected({0.1F, 0, 1}, side));
            puppet.orientWorld(onSide(Role::LeftFoot, side), rotationAbout(Vec3::UnitY(), radians(7) * sideSign(side)));
        }
        return puppet;
    }

    SkinPoint target(const Spot& spot, Side side, const Puppet& puppet) const {
        const SkinPoint given{reflected(spot.place, side), reflected(spot.outward, side)};
        if (spot.support == Support::Air)
            return given;
        const SkinPoint skin = sculpture_.exit(given.position, given.normal);
        const VertexWeights weights = sculpture_.weights(skin.position, armature_.roles);
        const std::vector<Transform> skinning = skinningTransforms(rest_, toWorld(armature_.skeleton, puppet.pose()));
        const Vec3 position = skinPoint(skin.position, weights, skinning);
        return {position, skinPoint(skin.position + skin.normal, weights, skinning) - position};
    }

    Transform wristIn(const Beat& beat, Side side) const {
        const Spot& spot = beat.spots[side];
        const Puppet puppet = standing(beat, beat, 0);
        const SkinPoint goal = target(spot, side, puppet);
        const Grip grip{goal.position, goal.normal, reflected(spot.fingers, side), reflected(spot.elbow, side)};
        return puppet.wristFor(side, grip, palm_);
    }

    const Sculpture& sculpture_;
    const Armature& armature_;
    WorldPose rest_;
    Vec3 palm_; ///< From the left wrist.
};

} // namespace

Clip touchClip(const Sculpture& sculpture, const Armature& armature) {
    const TouchPerformer performer(sculpture, armature);
    const std::vector<Beat> beats = routine();
    std::vector<LocalPose> poses;
    const Beat* last = &beats.front();
    for (const Beat& beat : beats) {
        for (int frame = 1; frame <= beat.move; ++frame)
            poses.push_back(performer.between(*last, beat, static_cast<float>(frame) / static_cast<float>(beat.move)));
        poses.insert(poses.end(), beat.hold, performer.between(beat, beat, 0));
        last = &beat;
    }
    Clip clip = Clip::uninitialised(armature.skeleton.size(), static_cast<int>(poses.size()), 1.0 / touchRate);
    for (int frame = 0; frame < clip.frameCount(); ++frame)
        std::ranges::copy(poses[frame], clip.frame(frame).begin());
    return clip;
}

} // namespace understudy::builtin
