#include "core/edit/posing.h"
#include "ui/document/text.h"
#include "ui/viewport/draw_figure.h"
#include "ui/viewport/tools/key_tabs.h"

namespace understudy::ui {
namespace {

/// The selected joint's last path that a drag can go into, or else the place for a new one.
std::size_t pathEntry(const EditList& list, const Figure& figure) {
    for (std::size_t entry = list.size(); entry-- > 0;) {
        const auto* path = std::get_if<edits::MotionPath>(&list[entry].edit);
        if (path != nullptr && namesJoint(figure.character(), path->joint, figure.selected) &&
            editableInView(list, entry))
            return entry;
    }
    return list.size();
}

Drag pathDrag(const ToolContext& context, const Figure& figure, int frame, const Vec2& press) {
    const std::string joint = figure.skeleton()[figure.selected].name;
    return {QObject::tr("Drag the path of %1").arg(toQt(joint)),
            [=, entry = pathEntry(context.project().clip().edits, figure), point = trailPoint(figure, frame),
             camera = context.camera, falloff = context.options().pathFalloff](Project& project, const Vec2& pixel) {
                if (entry == project.clip().edits.size())
                    project.clip().edits.push_back({edits::MotionPath{joint}});
                dragPath(std::get<edits::MotionPath>(project.clip().edits[entry].edit), frame,
                         camera.moveFor(point, pixel - press), falloff);
            }};
}

Grip pointGrip(const ToolContext& context, const Figure& figure, int frame, bool keyed) {
    const Colour plain = frame < figure.frame() ? context.theme.past : context.theme.future;
    const bool now = frame == figure.frame();
    const Colour special = keyed ? context.theme.highlighted : context.theme.selected;
    return {.handle = {Handle::Kind::TrailPoint, frame},
            .points = {trailPoint(figure, frame)},
            .colour = keyed || now ? special : plain,
            .width = keyed || now ? 9.0F : 4.0F,
            .tip = QObject::tr("Frame %1").arg(frame),
            .start = [context, &figure, frame](const Vec2& press) { return pathDrag(context, figure, frame, press); }};
}

} // namespace

std::vector<Grip> pathGrips(const ToolContext& context) {
    constexpr double pointSeconds = 1.0 / 30;
    const Figure* figure = context.output();
    if (figure == nullptr || figure->selected == noJoint)
        return {};
    const EditList& list = context.project().clip().edits;
    const std::size_t entry = pathEntry(list, *figure);
    std::span<const edits::PathKey> keys;
    if (entry < list.size())
        keys = std::get<edits::MotionPath>(list[entry].edit).keys;

    std::vector<Grip> grips;
    const FrameRange frames = trailFrames(*figure);
    const int stride =
        static_cast<int>(std::clamp(std::round(pointSeconds / figure->take->clip.frameTime()), 1.0, 16.0));
    for (int frame = frames.begin; frame < frames.end; ++frame) {
        const bool keyed = std::ranges::count(keys, frame, &edits::PathKey::frame) > 0;
        if (keyed || frame % stride == 0 || frame == figure->frame())
            grips.push_back(pointGrip(context, *figure, frame, keyed));
    }
    for (std::size_t key = 0; key < keys.size(); ++key)
        addKeyTab(grips, context, *figure, {entry, key, keys[key].frame});
    std::ranges::stable_sort(grips, {}, &Grip::width);
    return grips;
}

} // namespace understudy::ui
