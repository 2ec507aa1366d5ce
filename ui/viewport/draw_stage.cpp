#include "ui/viewport/draw_stage.h"

#include "core/solve/displacements.h"
#include "core/surface/surface_drawing.h"
#include "ui/viewport/draw_figure.h"
#include "ui/viewport/draw_mapping.h"
#include "ui/viewport/draw_routes.h"
#include "ui/viewport/draw_trace.h"
#include "ui/viewport/ensemble_view.h"
#include "ui/viewport/thing_view.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

using Overlays = EnumArray<Overlay, bool>;

void drawBodySurface(Scene& scene, const Figure& figure, const Overlays& overlays) {
    if (!overlays[Overlay::Shells] && !overlays[Overlay::Capsules] && !overlays[Overlay::Landmarks])
        return;
    const SurfaceDrawing drawing = drawSurface(figure.character(), *figure.surface, figure.pose);
    const float lift = 0.015F * figure.shape->height;
    for (const PartDrawing& part : drawing.parts) {
        const bool shell = part.part == BodyPart::Trunk || part.part == BodyPart::Head;
        if (!overlays[shell ? Overlay::Shells : Overlay::Capsules])
            continue;
        const Colour colour = (shell ? scene.theme.shell : scene.theme.capsule).faded(0.36F);
        for (const Triangle& triangle : part.triangles)
            for (const std::uint32_t corner : triangle)
                scene.facets.push_back({part.positions[corner], lift, colour});
    }
    if (overlays[Overlay::Landmarks])
        for (const Vec3& landmark : drawing.landmarks)
            scene.ball(landmark, 0.008F * figure.shape->height, scene.theme.selected);
}

void drawDisplacements(Scene& scene, const Figure& figure) {
    const Vec3 shift = figure.shiftAt(figure.seconds);
    const Body body{figure.character(), figure.surface.get()};
    for (const Displacement& vector : displacements(body, shifted(figure.pose, -shift))) {
        const Colour colour = scene.theme.past.toward(scene.theme.highlighted, vector.weight)
                                  .faded(std::min(0.3F + 1.5F * vector.weight, 1.0F));
        const Vec3 onSkin = vector.fromSkin + shift;
        scene.lineOnTop(onSkin, vector.toPoint + shift, 1 + 3 * vector.weight, colour);
        scene.lineOnTop(onSkin, onSkin, 4 + 4 * vector.weight, colour);
    }
}

void drawGoals(Scene& scene, const Figure& figure, const Result& output) {
    constexpr float noticedShortfall = 0.005F;
    const RetargetResult& result = *output.retargeted;
    const Moment moment = output.time.at(figure.seconds / output.take->clip.frameTime());
    if (result.goals.empty() || moment.clip != Moment::ownClip)
        return;
    const double place = std::clamp(moment.frame, 0.0, std::ssize(result.goals) - 1.0);
    const auto before = static_cast<std::size_t>(place);
    const auto share = static_cast<float>(place - std::floor(place));
    const Vec3 shift = figure.shiftAt(figure.seconds);
    for (const Limb limb : allOf<Limb>()) {
        const LimbGoal& goal = result.goals[before][limb];
        const LimbGoal& next = result.goals[std::min(before + 1, result.goals.size() - 1)][limb];
        const Vec3 end = goal.end + (next.end - goal.end) * share + shift;
        const Colour colour = goal.shortfall > noticedShortfall ? scene.theme.highlighted : scene.theme.goal;
        if (const JointIndex joint = figure.character().roles[limbRoles[limb].end]; joint != noJoint)
            scene.lineOnTop(end, figure.pose.position(joint), 1.5F, colour);
        scene.marker(end, 10, colour);
        scene.marker(goal.middle + (next.middle - goal.middle) * share + shift, 6, scene.theme.goal);
    }
}

/// The ghost is on the skeleton that was loaded, whatever edits have done to the figure's.
void drawCopiedRotations(Scene& scene, const Stage& stage, const Figure& figure) {
    const std::shared_ptr<const Analysis> analysis = stage.document().analysis();
    const std::shared_ptr<const Take> loaded = stage.document().loaded(figure.id)->take;
    if (!analysis || !analysis->ghost || analysis->ghost->empty() || !loaded ||
        analysis->ghost->jointCount() != loaded->character.skeleton.size())
        return;
    const Figure ghost{.take = loaded, .shape = figure.loadedShape};
    LocalPose local(ghost.skeleton().size());
    sample(*analysis->ghost, figure.seconds, local);
    // Set back a little, so that it shows only where it differs and never flickers where it agrees.
    const Vec3 setBack =
        scene.camera.ray(scene.camera.project(figure.pose.position(figure.shape->hips)).value_or(scene.camera.size / 2))
            .direction *
        (0.012F * figure.shape->height);
    drawGhost(scene, ghost, shifted(toWorld(ghost.skeleton(), local), figure.shiftAt(figure.seconds) + setBack),
              stage.view().display(), scene.theme.highlighted.faded(0.42F));
}

void drawSolve(Scene& scene, const Stage& stage, const Figure& figure) {
    Overlays overlays = stage.view().display().overlays;
    if (&figure == surfaceFigure(stage)) {
        overlays[Overlay::Shells] = overlays[Overlay::Capsules] = true;
        overlays[Overlay::Landmarks] = false; // The tool's handles stand in for them.
    }
    if (figure.surface)
        drawBodySurface(scene, figure, overlays);
    if (!figure.moves() || stage.view().live())
        return;
    if (figure.surface && overlays[Overlay::Displacements])
        drawDisplacements(scene, figure);
    const std::shared_ptr<const Result> result = stage.document().result(figure.id);
    if (overlays[Overlay::Goals] && result && result->take && result->retargeted)
        drawGoals(scene, figure, *result);
    if (overlays[Overlay::Ghost] && figure.id == stage.document().target())
        drawCopiedRotations(scene, stage, figure);
}

/// With a joint selected, only its figure has a trail. The tools that show keys on the output's always draw it.
void drawTrails(Scene& scene, const Stage& stage, const Figure& figure) {
    const ViewState& view = stage.view();
    const bool selected = figure.selected != noJoint;
    const bool forTool = figure.id == stage.document().output() &&
                         (view.tool() == Tool::Trail || (view.tool() == Tool::Pose && selected));
    const bool asked = view.display().overlays[Overlay::Trails] && (selected || view.selection().joint == noJoint);
    if (figure.moves() && (forTool || asked))
        for (const JointIndex joint : trailJoints(figure))
            drawTrail(scene, figure, joint, forTool && selected);
}

void drawCaption(Scene& scene, const Stage& stage, const Figure& figure) {
    const QString name = toQt(itemOf(stage.document().project(), figure.id).asset.label());
    const QString text = figure.id == stage.document().source() ? QObject::tr("Source: %1") : QObject::tr("Target: %1");
    const bool overlaid = stage.view().display().arrangement == Arrangement::Overlaid;
    if (!overlaid || stage.mapping())
        scene.labels.push_back(
            {across(figure.pose.position(figure.shape->hips), Vec3::UnitY()), text.arg(name), scene.theme.ink, true});
}

/// Seen exactly from the side the floor has no area, so a line stands for it.
void drawHorizon(Scene& scene) {
    const Camera& camera = scene.camera;
    if (!scene.floor || !camera.orthographic || std::abs(camera.pitch) > radians(1))
        return;
    const Vec3 middle = across(camera.target, Vec3::UnitY()) - camera.axes().col(2) * camera.distance;
    const Vec3 half = camera.moveFor(middle, {camera.size.x(), 0});
    scene.line(middle - half, middle + half, 1.5F, scene.theme.ink.faded(0.4F));
}

/// Half a metre for people; a power of ten more or less for giants and insects.
float floorSquareFor(float height) {
    return 0.5F * std::pow(10.0F, std::round(std::log10(height / 1.5F)));
}

} // namespace

const Figure* surfaceFigure(const Stage& stage) {
    if (stage.view().tool() != Tool::Surface)
        return nullptr;
    const bool ofSource = stage.view().toolOptions().surfaceOf == ItemKind::Take;
    const Figure* figure = stage.find(ofSource ? stage.document().source() : stage.document().target());
    return figure != nullptr && figure->surface ? figure : nullptr;
}

Scene drawStage(const Stage& stage, const Camera& camera, const Theme& theme) {
    const DisplayOptions& display = stage.view().display();
    const Tool tool = stage.view().tool();
    Scene scene{.camera = camera,
                .theme = theme,
                .anaglyph = stage.anaglyph(),
                .floor = display.overlays[Overlay::Floor],
                .floorSquare = floorSquareFor(stage.height())};
    if (const Trace* trace = stage.trace()) {
        drawTrace(scene, *trace);
        return scene;
    }
    drawHorizon(scene);
    if (stage.mapping()) {
        drawMapping(scene, stage);
        for (const Figure& figure : stage.figures())
            drawCaption(scene, stage, figure);
        return scene;
    }
    if (stage.view().live()) {
        for (const Figure& figure : stage.figures()) {
            drawFigure(scene, figure, display, false);
            drawSolve(scene, stage, figure);
        }
        return scene;
    }
    drawRoutes(scene, stage);
    const bool overTarget =
        display.arrangement == Arrangement::Overlaid && stage.find(stage.document().target()) != nullptr;
    for (const Figure& figure : stage.figures()) {
        drawTrails(scene, stage, figure);
        if (overTarget && figure.id.kind == ItemKind::Take)
            drawThrough(scene, figure);
        else
            drawFigure(scene, figure, display, tool == Tool::ReferencePose);
        drawSolve(scene, stage, figure);
        if (figure.inReferencePose)
            drawCaption(scene, stage, figure);
    }
    drawEnsemble(scene, stage);
    drawThings(scene, stage);
    return scene;
}

} // namespace understudy::ui
