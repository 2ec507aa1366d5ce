#include "core/surface/surface_drawing.h"
#include "ui/viewport/draw_stage.h"
#include "ui/viewport/tools/gizmo.h"
#include "ui/widgets/text.h"

#include <QRegularExpression>

namespace understudy::ui {
namespace {

/// "rightChest" as "right chest".
QString spacedName(std::string_view name) {
    static const QRegularExpression capital("([A-Z])");
    return toQt(name).replace(capital, " \\1").toLower();
}

void placeLandmark(Landmarks& edits, Landmark landmark, const Vec3& from, Vec3 to, bool symmetric) {
    const Landmark opposite = mirrored(landmark);
    if (symmetric && opposite == landmark)
        to.x() = from.x();
    else if (symmetric)
        edits.points[opposite] = Vec3(-to.x(), to.y(), to.z());
    edits.points[landmark] = to;
}

/// True for a landmark on the side of the head or trunk that is turned away.
bool facesAway(const SurfaceDrawing& drawing, Landmark landmark, const Camera& camera) {
    Eigen::AlignedBox3f part;
    for (const Landmark other : allOf<Landmark>())
        if (isOnHead(other) == isOnHead(landmark))
            part.extend(drawing.landmarks[other]);
    const Vec3 outward = (drawing.landmarks[landmark] - part.center()).normalized();
    return outward.dot(camera.axes().col(2)) < -0.2F;
}

Grip landmarkGrip(const ToolContext& context, const Figure& figure, const SurfaceDrawing& drawing, Landmark landmark) {
    const Vec3 world = drawing.landmarks[landmark];
    const Transform toReference = drawing.landmarkCarriers[landmark].inverse();
    const QString name = spacedName(landmarkName(landmark));
    const bool behind = facesAway(drawing, landmark, context.camera);
    const auto start = [=, camera = context.camera, id = figure.id,
                        symmetric = context.options().symmetric](const Vec2& press) {
        return Drag{QObject::tr("Move the %1 landmark").arg(name), [=](Project& project, const Vec2& pixel) {
                        placeLandmark(itemOf(project, id).surface.edits, landmark, toReference * world,
                                      toReference * (world + camera.moveFor(world, pixel - press)), symmetric);
                    }};
    };
    return {.handle = {Handle::Kind::Landmark, static_cast<int>(landmark)},
            .points = {world},
            .colour = context.theme.selected.faded(behind ? 0.4F : 1),
            .width = behind ? 5.0F : 7.0F,
            .tip = name,
            .start = start};
}

/// The handle is kept on the limb's outline, where it can be dragged from any view.
Grip radiusGrip(const ToolContext& context, const Figure& figure, const RadiusHandle& handle, Capsule capsule,
                float radius) {
    const auto place = [&](Role role) { return figure.pose.position(figure.character().roles[role]); };
    const CapsuleRoles roles = capsuleRoles(capsule);
    const Mat3 view = context.camera.axes();
    Vec3 out = directionOr((place(roles.to) - place(roles.from)).cross(view.col(2)), view.col(0));
    if (out.dot(handle.onAxis - place(Role::Hips)) < 0)
        out = -out;
    const Vec3 onSkin = handle.onAxis + out * (handle.onSkin - handle.onAxis).norm();
    const QString name = spacedName(capsuleName(capsule));
    const auto start = [=, camera = context.camera, id = figure.id, height = figure.shape->height,
                        symmetric = context.options().symmetric](const Vec2& press) {
        return Drag{QObject::tr("Change the %1 radius").arg(name), [=](Project& project, const Vec2& pixel) {
                        const float wanted = radius + distanceAlong(camera, onSkin, out, pixel - press);
                        Landmarks& edits = itemOf(project, id).surface.edits;
                        edits.radii[capsule] = std::clamp(wanted, 0.005F * height, 0.2F * height);
                        if (symmetric)
                            edits.radii[mirrored(capsule)] = edits.radii[capsule];
                    }};
    };
    return {.handle = {Handle::Kind::Radius, static_cast<int>(capsule)},
            .points = {onSkin},
            .colour = context.theme.capsule,
            .width = 9,
            .stem = handle.onAxis,
            .tip = QObject::tr("%1: %2 cm").arg(name).arg(100 * radius, 0, 'f', 1),
            .start = start};
}

} // namespace

std::vector<Grip> surfaceGrips(const ToolContext& context) {
    const Figure* figure = surfaceFigure(context.stage);
    if (figure == nullptr)
        return {};
    const SurfaceDrawing drawing = drawSurface(figure->character(), *figure->surface, figure->pose);
    const Landmarks measured = landmarksOf(*figure->surface);
    std::vector<Grip> grips;
    for (const Landmark landmark : allOf<Landmark>())
        grips.push_back(landmarkGrip(context, *figure, drawing, landmark));
    for (const Capsule capsule : allOf<Capsule>())
        if (const std::optional<float>& radius = measured.radii[capsule])
            grips.push_back(radiusGrip(context, *figure, drawing.radii[capsule], capsule, *radius));
    std::ranges::sort(grips, std::greater(), [&](const Grip& grip) { return context.camera.depth(grip.points[0]); });
    return grips;
}

} // namespace understudy::ui
