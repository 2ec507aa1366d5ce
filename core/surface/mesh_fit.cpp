#include "core/surface/mesh_fit.h"

#include "core/surface/proportions.h"
#include "core/surface/skin_regions.h"

#include <cmath>

namespace understudy {
namespace {

using Box = Eigen::AlignedBox3f;

/// The skin in regions that begin at the neck, the head and each joint of a limb.
class RoleRegions {
public:
    RoleRegions(const Character& character, const Rig& rig)
        : character_(character), rig_(rig), regions_(character, rig, beginnings()) {}

    std::vector<Vec3> points(Role owner) const { return regions_.points(jointOf(owner)); }

    /// Hips stands for the whole trunk.
    std::vector<Facet> facets(std::initializer_list<Role> owners) const {
        std::vector<Facet> all;
        for (const Role owner : owners)
            std::ranges::copy(regions_.facets({jointOf(owner)}), std::back_inserter(all));
        return all;
    }

private:
    JointIndex jointOf(Role role) const {
        if (role == Role::Neck)
            return rig_.neck == rig_.head ? noJoint : rig_.neck;
        return role == Role::Hips ? rig_.pelvis : role == Role::Head ? rig_.head : character_.roles[role];
    }

    std::vector<JointIndex> beginnings() const {
        std::vector<JointIndex> joints{rig_.neck, rig_.head};
        for (const LimbChain& limb : rig_.limbs)
            joints.insert(joints.end(), limb.joints.begin(), limb.joints.end());
        return joints;
    }

    const Character& character_;
    const Rig& rig_;
    SkinRegions regions_;
};

Box boxOf(const std::vector<Vec3>& points) {
    Box box;
    for (const Vec3& point : points)
        box.extend(point);
    return box;
}

/// The first and last crossing of a line with the skin, as distances along it.
struct Crossing {
    float entry;
    float exit;
};

std::optional<Crossing> crossing(const ShellRay& line, std::span<const Facet> facets) {
    Crossing both{1e9F, -1e9F};
    for (const Facet& facet : facets)
        if (const std::optional<float> distance = hitDistance(line, facet))
            both = {std::min(both.entry, *distance), std::max(both.exit, *distance)};
    return both.exit > both.entry + 1e-4F ? std::optional(both) : std::nullopt;
}

/// Rays from a cap run on down a leg, a neck or the next segment. Keeps the cap within a dome of the given depth.
void limitCap(Shell& shell, int rim, int step, float depth) {
    for (int k = 1; k <= Shell::capRings; ++k) {
        const float rise = pi / 2 * static_cast<float>(k) / Shell::capRings;
        for (int sector = 0; sector < Shell::sectors; ++sector) {
            const float dome = 1 / std::hypot(std::cos(rise) / shell.radii[rim][sector], std::sin(rise) / depth);
            float& radius = shell.radii[rim + k * step][sector];
            radius = std::min(radius, dome * (1 + 0.25F * std::sin(2 * rise)));
        }
    }
    closePoles(shell);
}

constexpr int startRim = Shell::capRings;
constexpr int endRim = Shell::capRings + Shell::sideRings;

void fitTrunk(Shell& trunk, const RoleRegions& skin) {
    const std::vector<Facet> facets = skin.facets({Role::Hips, Role::Neck, Role::LeftUpperLeg, Role::RightUpperLeg});
    Shell fitted = trunk;
    const Vec3 aboveCrotch = trunk.start + (trunk.end - trunk.start) * 0.1F;
    if (const auto through = crossing({aboveCrotch, Vec3::UnitZ()}, facets))
        fitted.start.z() = aboveCrotch.z() + (through->entry + through->exit) / 2;
    if (const auto through = crossing({trunk.end, Vec3::UnitZ()}, facets))
        fitted.end.z() += (through->entry + through->exit) / 2;
    if (!wrapShell(fitted, facets))
        return;
    limitCap(fitted, startRim, -1, std::max(trunk.radii.front()[0], 0.65F * ringRadius(fitted, startRim)));
    limitCap(fitted, endRim, 1, std::max(trunk.radii.back()[0] * 1.2F, ringRadius(fitted, endRim)));
    trunk = fitted;
}

void fitHead(Shell& head, const RoleRegions& skin) {
    const std::vector<Vec3> points = skin.points(Role::Head);
    if (points.size() < 4)
        return;
    // The nape may be weighted to the head and the nose may be long: the face gives the height, the skull the depth.
    const Box whole = boxOf(points);
    Box face;
    for (const Vec3& point : points)
        if (point.z() >= whole.min().z() + 0.7F * whole.sizes().z())
            face.extend(point);
    const float height = whole.max().y() - face.min().y();
    if (height < 1e-3F)
        return;
    Vec3 centre(whole.center().x(), whole.max().y() - height / 2, whole.center().z());
    const std::vector<Facet> facets = skin.facets({Role::Head});
    if (const auto through = crossing({centre + Vec3(0, 0.12F * height, 0), Vec3::UnitZ()}, facets))
        centre.z() += (through->entry + through->exit) / 2;
    head = averageHead(centre, height);
    const float neckLength = 1.4F * head.radii[0][0];
    if (!wrapShell(head, skin.facets({Role::Head, Role::Neck})))
        return;
    for (int ring = 0; ring < startRim / 2; ++ring)
        for (float& radius : head.radii[ring])
            radius = std::min(radius, neckLength / std::cos(pi / 2 * static_cast<float>(ring) / Shell::capRings));
}

void fitCapsule(Shell& shell, Capsule capsule, const RoleRegions& skin) {
    if (!wrapShell(shell, skin.facets({capsuleRoles(capsule).from})))
        return;
    // At the joints, rays run along a shoulder, a buttock or a foot.
    const float widest = 1.7F * meanRadius(shell);
    forEachNode([&](int ring, int sector) { shell.radii[ring][sector] = std::min(shell.radii[ring][sector], widest); });
    limitCap(shell, startRim, -1, ringRadius(shell, startRim));
    limitCap(shell, endRim, 1, ringRadius(shell, endRim));
}

void fitPalm(Palm& palm, const Character& character, Side side, const RoleRegions& skin) {
    const LimbRoles& arm = limbRoles[armOf(side)];
    if (skin.points(arm.end).size() < 4)
        return;
    const Vec3& wrist = character.referencePosition(arm.end);
    const Box box = boxOf(skin.points(arm.end));
    const float length = side == Side::Left ? box.max().x() - wrist.x() : wrist.x() - box.min().x();
    if (length < 0.2F * palm.length)
        return;
    palm.length = length;
    if (!character.roles.has(arm.tip))
        palm.centre.x() = wrist.x() + sideSign(side) * 0.32F * length;
    const std::vector<Facet> facets = skin.facets({arm.end});
    if (const auto through = crossing({palm.centre, Vec3::UnitY()}, facets)) {
        palm.centre.y() += through->entry;
        palm.thickness = through->exit - through->entry;
    }
    palm.halfWidth = std::max(0.22F * length, palm.thickness / 2);
}

void fitSole(Sole& sole, const std::vector<Vec3>& foot) {
    const Box whole = boxOf(foot);
    Box underside;
    for (const Vec3& point : foot)
        if (point.y() <= whole.min().y() + 0.3F * whole.sizes().y())
            underside.extend(point);
    if (underside.isEmpty() || underside.sizes().z() < 1e-3F)
        return;
    // Heels and toes are round, so they bear weight a little way in from their ends.
    const float length = underside.sizes().z();
    sole.heel.z() = underside.min().z() + 0.1F * length;
    sole.tip.z() = underside.max().z() - 0.04F * length;
    sole.ball.z() = std::clamp(sole.ball.z(), underside.center().z(), sole.tip.z());
    sole.halfWidth = 0.35F * underside.sizes().x();
}

} // namespace

BodySurface fitSurface(const Character& character) {
    BodySurface surface = proportionalSurface(character);
    surface.evidence = SurfaceEvidence::Mesh;
    const Rig rig = rigOf(character).value();
    const RoleRegions skin(character, rig);
    fitTrunk(surface.parts[BodyPart::Trunk], skin);
    fitHead(surface.parts[BodyPart::Head], skin);
    for (const Capsule capsule : allOf<Capsule>())
        fitCapsule(surface.parts[partOf(capsule)], capsule, skin);
    for (const Side side : allOf<Side>()) {
        fitPalm(surface.palms[side], character, side, skin);
        fitSole(surface.soles[side], skin.points(limbRoles[legOf(side)].end));
    }
    placeLandmarks(surface);
    surface.proxy = collisionProxyOfMesh(character, rig, &surface);
    return surface;
}

} // namespace understudy
