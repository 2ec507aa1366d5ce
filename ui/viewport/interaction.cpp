#include "ui/viewport/interaction.h"

#include "ui/document/map_faults.h"
#include "ui/viewport/picking.h"
#include "ui/widgets/text.h"

#include <QMouseEvent>
#include <QScopedValueRollback>
#include <QUndoStack>

namespace understudy::ui {
namespace {

constexpr float clickSlop = 3; // Pixels that the pointer may move in a click.
constexpr int dragMergeKey = 0x76696577;

float distanceToGrip(const Grip& grip, const Camera& camera, const Vec2& pixel) {
    float least = std::numeric_limits<float>::max();
    std::optional<Vec2> previous;
    for (const Vec3& point : grip.points) {
        const std::optional<Vec2> to = camera.project(point);
        if (to) {
            const Vec2 from = previous.value_or(*to);
            least = std::min(least, (from + (*to - from) * nearestShare(from, *to, pixel) - pixel).norm());
        }
        previous = to;
    }
    return least;
}

/// Measured from the grip's edge, so that a large one wins over small ones beneath it. Null for none.
const Grip* gripAt(const std::vector<Grip>& grips, const Camera& camera, const Vec2& pixel) {
    const Grip* best = nullptr;
    float least = 0.6F * pickReach;
    for (const Grip& grip : grips)
        if (const float distance = distanceToGrip(grip, camera, pixel) - grip.width / 2; distance <= least) {
            least = distance;
            best = &grip;
        }
    return best;
}

void drawGrip(Scene& scene, const Grip& grip, bool active) {
    const Colour colour = active ? grip.colour.toward({1, 1, 1}, 0.45F) : grip.colour;
    const float width = grip.width + (active ? 2.5F : 0);
    if (grip.stem)
        scene.lineOnTop(*grip.stem, grip.points.front(), 1.8F, colour);
    if (grip.points.size() == 1)
        scene.marker(grip.points.front(), width, colour);
    for (std::size_t i = 1; i < grip.points.size(); ++i)
        scene.lineOnTop(grip.points[i - 1], grip.points[i], width, colour);
    if (active)
        scene.labels.insert(scene.labels.begin(), {grip.points[grip.points.size() / 2], grip.tip, scene.theme.ink});
}

} // namespace

Vec2 pixelOf(const QPointF& position) {
    return {static_cast<float>(position.x()), static_cast<float>(position.y())};
}

void Interaction::press(const QMouseEvent& event) {
    // A second button gives up a drag. The same one again means that its release went elsewhere.
    if (pressed() && (event.buttons() & ~event.button()) != Qt::NoButton) {
        cancelDrag();
        return;
    }
    endDrag();
    button_ = event.button();
    press_ = pointer_ = pixelOf(event.position());
    moved_ = false;
    hoveredJoint_ = {};
    hoveredHandle_.reset();
    if (event.modifiers().testFlag(Qt::ControlModifier))
        gesture_ = Gesture::Zoom;
    else if (button_ != Qt::LeftButton || event.modifiers().testFlag(Qt::ShiftModifier))
        gesture_ = Gesture::Pan;
    else
        gesture_ = startDrag() ? Gesture::None : Gesture::Orbit;
}

bool Interaction::startDrag() {
    const std::vector<Grip> all = grips();
    const Grip* grip = gripAt(all, rig_.camera(), press_);
    if (grip == nullptr)
        return false;
    drag_ = {grip->start(press_), grip->handle, grip->points.front(), stage_.document().project()};
    stage_.document().endMerge();
    stage_.view().setPlaying(false);
    if (grip->selects)
        stage_.view().select(*grip->selects);
    return true;
}

void Interaction::move(const Vec2& pixel) {
    if (!pressed() || (!moved_ && (pixel - press_).norm() < clickSlop))
        return;
    moved_ = true;
    const Vec2 step = pixel - std::exchange(pointer_, pixel);
    if (gesture_ == Gesture::Orbit)
        rig_.steer().orbit(step);
    else if (gesture_ == Gesture::Pan)
        rig_.steer().pan(step);
    else if (gesture_ == Gesture::Zoom)
        rig_.steer().zoom(std::exp(0.005F * step.y()));
    if (!drag_)
        return;
    if (drag_->drag.preview)
        drag_->drag.preview(stage_, pointer_);
    applyDrag(*drag_);
}

void Interaction::resultsArrived() {
    if (!drag_ && stage_.document().previewCurrent())
        stage_.endPreview();
}

void Interaction::applyDrag(const ActiveDrag& active) {
    const QScopedValueRollback guard(applying_, true);
    const auto redo = [&](Project& project) {
        project = active.before;
        active.drag.apply(project, pointer_);
    };
    if (!active.drag.note.isEmpty())
        stage_.document().showStatus(active.drag.note);
    stage_.document().change(active.drag.label, redo, dragMergeKey);
}

void Interaction::endDrag() {
    if (!drag_)
        return;
    drag_.reset();
    stage_.document().endMerge();
    resultsArrived();
}

void Interaction::cancelDrag() {
    if (!drag_)
        return;
    const bool changed = drag_->before != stage_.document().project();
    endDrag();
    stage_.endPreview();
    if (changed)
        stage_.document().undoStack().undo();
}

void Interaction::projectChanged() {
    if (applying_)
        return;
    endDrag();
    stage_.endPreview();
}

void Interaction::release(const QMouseEvent& event) {
    if (event.button() != button_)
        return;
    move(pixelOf(event.position()));
    const auto finish = drag_ && moved_ ? drag_->drag.finish : nullptr;
    const bool onJointHandle = drag_ && drag_->handle.kind == Handle::Kind::Joint;
    const Drag held = drag_ ? drag_->drag : Drag();
    endDrag();
    if (finish)
        finish(stage_.view());
    if (!moved_ && held.click)
        stage_.document().change(held.clickLabel, [&](Project& project) { held.click(project, press_); });
    else if (!moved_ && button_ == Qt::LeftButton && !onJointHandle)
        click();
    button_ = Qt::NoButton;
    gesture_ = Gesture::None;
}

void Interaction::click() {
    ViewState& view = stage_.view();
    if (placesByClick(view.tool())) {
        const ToolContext context{stage_, rig_.camera(), theme_};
        const std::optional<Drag> add = view.tool() == Tool::Route   ? routeClick(context)
                                        : view.tool() == Tool::Crowd ? crowdClick(context)
                                                                     : touchClick(context, press_);
        if (!add || gesture_ != Gesture::Orbit)
            return;
        stage_.document().change(add->label, [&](Project& project) { add->apply(project, press_); });
        if (add->finish)
            add->finish(view);
        return;
    }
    const bool picking = view.tool() == Tool::PickJoint;
    const JointRef joint = pickJoint(stage_, rig_.camera(), press_, picking ? JointRef{} : view.selection());
    const bool onGrip = gesture_ == Gesture::None;
    if (picking)
        view.pickJoint(joint);
    else if (joint.joint != noJoint || !onGrip)
        view.select(joint);
}

bool Interaction::hover(std::optional<Vec2> pixel) {
    std::optional<Handle> handle;
    JointRef joint;
    if (pixel && !stage_.view().playing()) {
        const std::vector<Grip> all = grips();
        if (const Grip* grip = gripAt(all, rig_.camera(), *pixel))
            handle = grip->handle;
        else if (!placesByClick(stage_.view().tool()))
            joint = pickJoint(stage_, rig_.camera(), *pixel);
    }
    const bool changed = handle != hoveredHandle_ || joint != hoveredJoint_;
    hoveredHandle_ = handle;
    hoveredJoint_ = joint;
    if (changed && stage_.mapping()) {
        const Figure* figure = stage_.find(joint.item);
        stage_.view().setHovered(
            figure == nullptr ? MapPart()
                              : partWith(figure->character(), stage_.jointIn(*figure, joint), stage_.mapsChains()));
    }
    return changed;
}

Qt::CursorShape Interaction::cursor() const {
    if (drag_)
        return Qt::ClosedHandCursor;
    if (hoveredHandle_)
        return Qt::OpenHandCursor;
    const Tool tool = stage_.view().tool();
    return tool == Tool::PickJoint || placesByClick(tool) ? Qt::CrossCursor : Qt::ArrowCursor;
}

std::optional<Vec2> Interaction::handlePosition(Handle handle) const {
    const std::vector<Grip> all = grips();
    const auto grip = std::ranges::find(all, handle, &Grip::handle);
    if (grip == all.end())
        return {};
    // Rings cross, so the point of this one that is furthest from the others is given.
    std::optional<Vec2> best;
    float widest = -1;
    for (const Vec3& point : grip->points) {
        const std::optional<Vec2> pixel = rig_.camera().project(point);
        if (!pixel)
            continue;
        float room = std::numeric_limits<float>::max();
        for (const Grip& other : all)
            if (&other != &*grip)
                room = std::min(room, distanceToGrip(other, rig_.camera(), *pixel));
        if (room > widest) {
            widest = room;
            best = pixel;
        }
    }
    return best;
}

void Interaction::draw(Scene& scene) const {
    const bool still = !stage_.view().playing();
    const std::optional<Handle> active = drag_ ? drag_->handle : hoveredHandle_;
    drawFalloff(scene, {stage_, rig_.camera(), theme_});
    for (const Grip& grip : grips())
        drawGrip(scene, grip, still && grip.handle == active);

    const bool onAxis = active && (active->kind == Handle::Kind::Ring || active->kind == Handle::Kind::Arrow);
    if (drag_ && moved_ && !onAxis && !placesByClick(stage_.view().tool())) {
        const Vec3 wanted = drag_->grabbed + scene.camera.moveFor(drag_->grabbed, pointer_ - press_);
        scene.lineOnTop(drag_->grabbed, wanted, 1, theme_.ink.faded(0.6F));
        scene.marker(wanted, 4, theme_.ink);
    }
    const Figure* figure = stage_.find(hoveredJoint_.item);
    const JointIndex joint = figure != nullptr && still ? stage_.jointIn(*figure, hoveredJoint_) : noJoint;
    if (joint != noJoint && joint != figure->selected) {
        const Vec3& place = figure->pose.position(joint);
        scene.marker(place, 7, theme_.ink);
        scene.labels.insert(scene.labels.begin(), {place, toQt(figure->skeleton()[joint].name), theme_.ink});
    }
}

} // namespace understudy::ui
