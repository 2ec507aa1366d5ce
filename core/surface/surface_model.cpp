#include "core/surface/surface_model.h"

#include "core/surface/proportions.h"
#include "core/surface/rigid_hand.h"

namespace understudy {
namespace {

Probe probeAt(const Character& character, JointIndex joint, const Vec3& centreReference, float radius) {
    return {joint, character.reference.world[joint].inverse() * centreReference, radius};
}

/// A finger's three joints, from `first`, and where its tip is when it has none: in hand lengths out from the wrist
/// and half widths toward the thumb; or, on a mesh, where the hand reaches furthest at `spread` toward the thumb.
struct FingerLayout {
    Role first;
    float out;
    float forward;
    float spread;
};

EnumArray<HandPoint, Probe> handProbes(const Character& character, const BodySurface& surface, Side side) {
    const Palm& palm = surface.palms[side];
    const bool fingerless = !character.roles.has(onSide(Role::LeftMiddleProximal, side)) &&
                            !character.roles.has(onSide(Role::LeftIndexProximal, side));
    const std::vector<Vec3> skin =
        fingerless && surface.evidence == SurfaceEvidence::Mesh ? rigidHandSkin(character, side) : std::vector<Vec3>();
    const JointIndex hand = character.roles[onSide(Role::LeftHand, side)];
    const Vec3& wrist = character.reference.world.position(hand);
    const float half = palm.thickness / 2;
    const float finger = std::min(0.55F * half, 0.3F * palm.halfWidth);
    const auto rigid = [&](float out, float forward, float radius) {
        const Vec3 centre(wrist.x() + sideSign(side) * out * palm.length, palm.centre.y() + half,
                          palm.centre.z() + forward * palm.halfWidth);
        return probeAt(character, hand, centre, radius);
    };
    const auto jointOf = [&](Role first, int step) {
        return character.roles[onSide(static_cast<Role>(static_cast<int>(first) + step), side)];
    };
    const auto onJoint = [&](JointIndex joint, const Probe& fallback) {
        return joint == noJoint ? fallback : Probe{joint, Vec3::Zero(), fallback.radius};
    };
    const auto tip = [&](const FingerLayout& layout) {
        for (const int step : {2, 1}) {
            const JointIndex last = jointOf(layout.first, step);
            const JointIndex before = jointOf(layout.first, step - 1);
            if (last == noJoint || before == noJoint)
                continue;
            const Vec3& end = character.reference.world.position(last);
            const Vec3 bone = end - character.reference.world.position(before);
            return probeAt(character, last, end + bone * (step == 2 ? 0.65F : 1.0F), finger);
        }
        if (skin.empty())
            return rigid(layout.out, layout.forward, finger);
        const Vec3 direction(sideSign(side) * std::cos(layout.spread), -0.3F, std::sin(layout.spread));
        return probeAt(character, hand, outermostBall(skin, direction.normalized(), finger), finger);
    };

    EnumArray<HandPoint, Probe> probes;
    probes[HandPoint::Palm] = probeAt(character, hand, palm.centre + Vec3(0, half, 0), half);
    probes[HandPoint::Heel] = rigid(0.1F, 0, half * 1.2F);
    probes[HandPoint::MiddleKnuckle] = onJoint(jointOf(Role::LeftMiddleProximal, 0), rigid(0.52F, 0, 0.8F * half));
    probes[HandPoint::IndexKnuckle] = rigid(0.48F, 0.65F, 0.8F * half);
    probes[HandPoint::LittleKnuckle] = rigid(0.44F, -0.8F, 0.8F * half);
    probes[HandPoint::MiddleJoint] = onJoint(jointOf(Role::LeftMiddleProximal, 1), rigid(0.74F, 0, finger));
    probes[HandPoint::MiddleTip] = tip({Role::LeftMiddleProximal, 0.95F, 0, 0});
    probes[HandPoint::IndexTip] = tip({Role::LeftIndexProximal, 0.9F, 0.65F, radians(45)});
    probes[HandPoint::LittleTip] = tip({Role::LeftLittleProximal, 0.78F, -0.9F, radians(-55)});
    probes[HandPoint::ThumbTip] = tip({Role::LeftThumbMetacarpal, 0.52F, 1.5F, radians(110)});
    probes[HandPoint::ThumbJoint] = onJoint(jointOf(Role::LeftThumbMetacarpal, 1), rigid(0.3F, 1.0F, 0.8F * half));
    return probes;
}

/// The ball around one ring of a limb. Skin is seldom centred on the bone.
Probe ringProbe(const Character& character, JointIndex joint, const Shell& shell, int ring) {
    const ShellAxis axis(shell);
    std::array<Vec3, Shell::sectors> points;
    Eigen::AlignedBox3f box;
    for (int sector = 0; sector < Shell::sectors; ++sector)
        box.extend(points[sector] = axis.ray(ring, sector).at(shell.radii[ring][sector]));
    float radius = 0;
    for (const Vec3& point : points)
        radius = std::max(radius, (point - box.center()).norm());
    return probeAt(character, joint, box.center(), radius);
}

EnumArray<SolePoint, Probe> soleProbes(const Character& character, const Sole& sole, Side side) {
    const LimbRoles& leg = limbRoles[legOf(side)];
    const JointIndex foot = character.roles[leg.end];
    const Vec3 outward(sideSign(side) * sole.halfWidth, 0, 0);
    const JointIndex toes = character.roles.has(leg.tip) ? character.roles[leg.tip] : foot;
    const auto resting = [&](const Vec3& place, float radius) {
        return probeAt(character, toes, place + Vec3(0, radius, 0), radius);
    };
    const float bigToe = 0.3F * sole.halfWidth;

    EnumArray<SolePoint, Probe> probes;
    probes[SolePoint::Heel] = probeAt(character, foot, sole.heel, 0);
    probes[SolePoint::InnerBall] = probeAt(character, foot, sole.ball - outward, 0);
    probes[SolePoint::OuterBall] = probeAt(character, foot, sole.ball + outward, 0);
    probes[SolePoint::Tip] = probeAt(character, toes, sole.tip, 0);
    probes[SolePoint::BigToe] = resting(sole.tip - outward - Vec3(0, 0, bigToe / 2), bigToe);
    probes[SolePoint::ToeKnuckle] = resting((sole.ball + sole.tip) / 2, 0.45F * sole.halfWidth);
    return probes;
}

} // namespace

std::vector<Station> trunkStations(const Character& character, const Shell& trunk) {
    const Skeleton& skeleton = character.skeleton;
    JointIndex chest = character.roles[Role::LeftUpperArm];
    while (chest != noJoint && !skeleton.isAncestor(chest, character.roles[Role::RightUpperArm]))
        chest = skeleton.parent(chest);
    const std::vector<JointIndex> spine = skeleton.chain(character.roles[Role::Hips], chest);
    const auto height = [&](std::size_t i) {
        return i < spine.size() ? character.reference.world.position(spine[i]).y() : trunk.end.y();
    };

    std::vector<Station> stations{{character.roles[Role::Hips], trunk.start.y()}};
    const float leastStep = (trunk.end - trunk.start).norm() / 20;
    for (std::size_t i = 1; i < spine.size(); ++i)
        if (const float middle = (height(i) + height(i + 1)) / 2; middle > stations.back().height + leastStep)
            stations.push_back({spine[i], middle});
    while (stations.size() > PosedShell::maxStations) {
        const auto gap = [&](std::size_t i) { return stations[i + 1].height - stations[i - 1].height; };
        std::size_t closest = 1;
        for (std::size_t i = 2; i + 1 < stations.size(); ++i)
            closest = gap(i) < gap(closest) ? i : closest;
        stations.erase(stations.begin() + static_cast<std::ptrdiff_t>(closest));
    }
    return stations;
}

SurfaceModel::SurfaceModel(const Character& character, const BodySurface& surface)
    : character_(character), surface_(surface), scale_(bodyScale(character)),
      fields_(std::make_unique<EnumArray<BodyPart, ShellField>>()) {
    for (const BodyPart part : allOf<BodyPart>())
        (*fields_)[part] = ShellField(surface.parts[part]);
    stations_[BodyPart::Trunk] = trunkStations(character, surface.parts[BodyPart::Trunk]);
    stations_[BodyPart::Head] = {{headCarrier(character)}};
    for (const Capsule capsule : allOf<Capsule>())
        stations_[partOf(capsule)] = {{character.roles[capsuleRoles(capsule).from]}};
    for (const Limb limb : allOf<Limb>())
        middles_[limb] =
            ringProbe(character, carrier(limbParts[limb].lower), surface.parts[limbParts[limb].lower], Shell::capRings);
    for (const Side side : allOf<Side>()) {
        hands_[side] = handProbes(character, surface, side);
        soles_[side] = soleProbes(character, surface.soles[side], side);
    }
}

[[gnu::flatten]] PosedSurface::PosedSurface(const SurfaceModel& model, const WorldPose& pose) {
    for (const BodyPart part : allOf<BodyPart>())
        parts_[static_cast<std::size_t>(part)].place(model.field(part), model.stations(part), [&](JointIndex joint) {
            return RigidMotion::of(model.character().carrier(joint, pose));
        });
}

} // namespace understudy
