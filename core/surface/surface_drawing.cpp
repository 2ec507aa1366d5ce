#include "core/surface/surface_drawing.h"

#include "core/surface/proportions.h"
#include "core/surface/surface_model.h"

namespace understudy {
namespace {

template <class Carry>
PartDrawing drawShell(const Shell& shell, Carry carry) {
    PartDrawing drawing;
    const ShellAxis axis(shell);
    forEachNode([&](int ring, int sector) {
        drawing.positions.push_back(carry(axis.ray(ring, sector).at(shell.radii[ring][sector])));
        const auto node = [](int r, int s) {
            return static_cast<std::uint32_t>(r * Shell::sectors + s % Shell::sectors);
        };
        if (ring > 0 && ring < Shell::rings - 1) {
            drawing.triangles.push_back({node(ring, sector), node(ring, sector + 1), node(ring + 1, sector)});
            drawing.triangles.push_back({node(ring, sector + 1), node(ring, sector), node(ring - 1, sector + 1)});
        }
    });
    return drawing;
}

/// A flat oval around the palm.
Shell palmShell(const Palm& palm) {
    const float half = palm.thickness / 2;
    const Vec3 centre = palm.centre + Vec3(0, half, 0);
    const Vec3 along(palm.length * 0.15F, 0, 0);
    Shell shell{centre - along, centre + along, {}};
    const ShellAxis axis(shell);
    forEachNode([&](int ring, int sector) {
        const Vec3 radii(palm.length * 0.12F, half, palm.halfWidth);
        shell.radii[ring][sector] = 1 / axis.ray(ring, sector).direction.cwiseQuotient(radii).norm();
    });
    return shell;
}

} // namespace

SurfaceDrawing drawSurface(const Character& character, const BodySurface& surface, const WorldPose& pose) {
    const SurfaceModel model(character, surface);
    const PosedSurface posed(model, pose);
    SurfaceDrawing drawing;
    for (const BodyPart part : allOf<BodyPart>()) {
        drawing.parts.push_back(
            drawShell(surface.parts[part], [&](const Vec3& point) { return posed[part].motionAt(point) * point; }));
        drawing.parts.back().part = part;
    }
    for (const Side side : allOf<Side>()) {
        const Transform hand = character.carrier(character.roles[onSide(Role::LeftHand, side)], pose);
        drawing.parts.push_back(
            drawShell(palmShell(surface.palms[side]), [&](const Vec3& point) { return hand * point; }));
    }
    for (const Landmark landmark : allOf<Landmark>()) {
        const Vec3& point = surface.landmarks[landmark];
        const RigidMotion motion = posed[partOf(landmark)].motionAt(point);
        const Quat turn = Quat(motion.turn).normalized();
        drawing.landmarks[landmark] = motion * point;
        drawing.landmarkCarriers[landmark] = {turn, motion * point - turn * point};
    }
    for (const Capsule capsule : allOf<Capsule>()) {
        const Shell& shell = surface.parts[partOf(capsule)];
        const ShellRay ray = ShellAxis(shell).ray(Shell::rings / 2, 0);
        const RigidMotion motion = posed[partOf(capsule)].motionAt(ray.origin);
        drawing.radii[capsule] = {motion * ray.origin, motion * ray.at(meanRadius(shell))};
    }
    return drawing;
}

} // namespace understudy
