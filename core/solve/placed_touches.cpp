#include "core/solve/placed_touches.h"

#include "core/ik/two_bone.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"

namespace understudy {
namespace {

/// The joint that carries a hand's place; noJoint for any other correction.
JointIndex carrierOfPlace(const Actor& actor, const ContactCorrection& touch) {
    const bool ofHand =
        touch.kind == ContactKind::Touch && (touch.site == Limb::LeftArm || touch.site == Limb::RightArm);
    const Character& character = actor.target.character;
    if (!touch.place || !ofHand || !isHumanoid(character.roles) || !actor.freeLimbs[touch.site.limb])
        return noJoint;
    const LimbRoles& arm = limbRoles[armOf(touch.site.side())];
    return character.roles.has(arm.lower) && character.roles.has(arm.end)
               ? character.skeleton.findLabel(touch.place->joint)
               : noJoint;
}

/// In reference space: out to the side, and a little down and forward.
Vec3 elbowOut(const Character& character, Side side) {
    const LimbRoles& arm = limbRoles[armOf(side)];
    const Vec3& shoulder = character.referencePosition(arm.upper);
    return shoulder +
           (character.referencePosition(arm.lower) - shoulder).norm() * Vec3(0.7F * sideSign(side), -0.7F, 0.15F);
}

/// From the T-pose, the turn that lays a palm on the place, with the fingers pointing away from the elbow.
Quat palmOnPlace(const Character& character, Side side, const SkinPlace& place) {
    return rotationAligning(-Vec3::UnitY(), Vec3::UnitX() * sideSign(side), -directionOr(place.normal, Vec3::UnitZ()),
                            place.point - elbowOut(character, side));
}

/// The touch's weight in those of its frames that none of the `later` corrections takes over, fading beyond them.
float reachShare(const ContactCorrection& touch, std::span<const ContactCorrection> later, int frame,
                 double frameTime) {
    const auto has = [](const ContactCorrection& one, int at) { return at >= one.frames.begin && at < one.frames.end; };
    const auto holds = [&](int at) {
        return has(touch, at) && std::ranges::none_of(later, [&](const ContactCorrection& one) {
                   return one.kind == touch.kind && one.site == touch.site && has(one, at);
               });
    };
    const int ease = static_cast<int>(std::min(2 * tuning::placedTouchEase / frameTime, 1e4)) + 1;
    for (int distance = 0; distance < ease; ++distance)
        if (holds(frame - distance) || holds(frame + distance))
            return touch.weight * smoothStep(static_cast<float>(ease), 0, static_cast<float>(distance));
    return 0;
}

void reachForPlace(const Character& character, Side side, const SkinPlace& place, const Transform& skin, float share,
                   LocalPoseRef local, const WorldPose& world) {
    const LimbRoles& arm = limbRoles[armOf(side)];
    const std::array joints{character.roles[arm.upper], character.roles[arm.lower], character.roles[arm.end]};
    const LimbPoints points{world.position(joints[0]), world.position(joints[1]), world.position(joints[2])};
    const Quat palm = palmOnPlace(character, side, place);
    const Vec3 palmToWrist = (points.end - points.middle).norm() * Vec3(-0.25F * sideSign(side), 0.1F, 0);
    const Vec3 wrist = skin * Vec3(place.point + palm * palmToWrist);
    const TwoBoneTurns turns =
        solveTwoBone(points, character.carrier(joints[0], world).rotation * Vec3(0, -sideSign(side), 0), wrist);
    const Vec3 axis = directionOr(wrist - points.root, Vec3::UnitY());
    const Vec3 from = across(turns.upper * (points.middle - points.root), axis);
    const JointIndex chest = carrierOf(character.skeleton, character.roles, Role::LeftUpperArm);
    const Vec3 to = across(character.carrier(chest, world) * elbowOut(character, side) - points.root, axis);
    const Quat swivel = rotationAbout(axis, std::atan2(from.cross(to).dot(axis), from.dot(to)));
    const std::array<Quat, 3> wanted{swivel * turns.upper * world.rotation(joints[0]),
                                     swivel * turns.lower * world.rotation(joints[1]),
                                     skin.rotation * palm * character.reference.world.rotation(joints[2])};
    const std::array before{local[joints[0]].rotation, local[joints[1]].rotation, local[joints[2]].rotation};
    for (std::size_t i = 0; i < joints.size(); ++i)
        setWorldRotation(character.skeleton, local, joints[i], wanted[i]);
    for (std::size_t i = 0; i < joints.size(); ++i)
        local[joints[i]].rotation = interpolate(before[i], local[joints[i]].rotation, share);
}

} // namespace

void reachForPlacedTouches(const Actor& actor, int frame, LocalPoseRef local) {
    const Character& character = actor.target.character;
    const std::span<const ContactCorrection> all = actor.settings.corrections;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const ContactCorrection& touch = all[i];
        const JointIndex onto = carrierOfPlace(actor, touch);
        const float share =
            onto == noJoint ? 0 : reachShare(touch, all.subspan(i + 1), frame, actor.motion.frameTime());
        if (share == 0 || !touch.place)
            continue;
        const WorldPose world = toWorld(character.skeleton, local);
        reachForPlace(character, touch.site.side(), *touch.place, character.carrier(onto, world), share, local, world);
        actor.copied.spreadTwist(armOf(touch.site.side()), LanePoses(local));
    }
}

PlacedTouches::PlacedTouches(const Actor& actor, const SolvedFrames& solved) : actor_(actor) {
    const std::vector<ContactCorrection> corrections = actor.corrections(ContactKind::Touch);
    for (auto one = corrections.begin(); one != corrections.end(); ++one) {
        const JointIndex onto = carrierOfPlace(actor, *one);
        if (onto == noJoint || !one->place)
            continue;
        std::vector<float> shares(solved.count());
        for (auto later = one; later != corrections.end(); ++later)
            if (const FrameRange samples = solved.among(later->frames); later->site == one->site)
                std::fill(shares.begin() + samples.begin, shares.begin() + samples.end, later == one ? one->weight : 0);
        Touch& touch = touches_.emplace_back(
            Touch{one->site.side(), onto, *one->place, solved.eased(shares, tuning::placedTouchEase)});
        // The copied pose eases the hand in, so its goal only holds it there.
        for (const float share : solved.smoothed(shares, tuning::touchEase / 2))
            touch.goals.push_back({.share = share});
    }
}

void PlacedTouches::observe(const Bundle& samples, const PosedBody& body) {
    const Character& character = actor_.target.character;
    for (Touch& touch : touches_) {
        const LimbRoles& arm = limbRoles[armOf(touch.side)];
        const WideTransform skin = body.carrier(touch.onto);
        const Ball& palm = body.hand(touch.side, HandPoint::Palm);
        const WideVec3 place =
            skin * touch.place.point + skin.rotation * directionOr(touch.place.normal, Vec3::UnitZ()) * palm.radius;
        const WideVec3 rotation = rotationVector(skin.rotation * palmOnPlace(character, touch.side, touch.place) *
                                                 body.carrier(body.joint(arm.end)).rotation.conjugate());
        samples.forEach([&](int lane, int sample) {
            const float share = touch.goals[sample].share;
            touch.goals[sample] = {.limb = armOf(touch.side),
                                   .actor = actor_.index,
                                   .other = actor_.index,
                                   .joint = body.joint(arm.end),
                                   .onto = touch.onto,
                                   .point = palm.centre.lane(lane),
                                   .place = place.lane(lane),
                                   .rotation = rotation.lane(lane),
                                   .share = share,
                                   .rotationShare = share * actor_.effect(Stage::Orientation)};
        });
    }
}

float PlacedTouches::share(Side side, int sample) const {
    float most = 0;
    for (const Touch& touch : touches_)
        most = std::max(most, touch.side == side ? touch.shares[sample] : 0);
    return most;
}

void PlacedTouches::addGoals(int sample, std::vector<Goal>& goals) const {
    for (const Touch& touch : touches_)
        if (touch.goals[sample].share > 1e-4F)
            goals.push_back(touch.goals[sample]);
}

} // namespace understudy
