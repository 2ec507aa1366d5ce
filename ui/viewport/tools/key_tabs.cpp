#include "ui/viewport/tools/key_tabs.h"

#include "core/edit/posing.h"
#include "ui/viewport/draw_figure.h"

namespace understudy::ui {
namespace {

constexpr float tabPixels = 28;

/// Of the frames whose points are about as near to the pixel, the one nearest in time: a trail may cross itself.
int frameNearest(const Figure& figure, const Camera& camera, const Vec2& pixel, int from) {
    constexpr float pixelsPerSecond = 6;
    const FrameRange frames = trailFrames(figure);
    int best = from;
    double least = std::numeric_limits<double>::max();
    for (int frame = frames.begin; frame < frames.end; ++frame) {
        const std::optional<Vec2> seen = camera.project(trailPoint(figure, frame));
        if (!seen)
            continue;
        const double cost =
            (*seen - pixel).norm() + pixelsPerSecond * std::abs(frame - from) * figure.take->clip.frameTime();
        if (cost < least) {
            least = cost;
            best = frame;
        }
    }
    return best;
}

Drag slideDrag(const Figure& figure, const Camera& camera, const TrailKey& key, const Vec2& press) {
    const Vec2 onTrail = camera.project(trailPoint(figure, key.frame)).value_or(press);
    return {QObject::tr("Slide a key"), [=](Project& project, const Vec2& pixel) {
                const int frame = frameNearest(figure, camera, onTrail + pixel - press, key.frame);
                if (frame == key.frame)
                    return;
                Edit& edit = project.clip().edits[key.entry].edit;
                if (auto* path = std::get_if<edits::MotionPath>(&edit))
                    slideKey(*path, key.key, frame);
                else
                    slideKey(std::get<edits::Layer>(edit), key.key, frame);
            }};
}

} // namespace

Vec3 trailPoint(const Figure& figure, int frame) {
    return figure.jointAt(figure.selected, frame * figure.take->clip.frameTime());
}

void addKeyTab(std::vector<Grip>& grips, const ToolContext& context, const Figure& figure, const TrailKey& key) {
    const FrameRange frames = trailFrames(figure);
    if (key.frame < frames.begin || key.frame >= frames.end)
        return;
    const Vec3 point = trailPoint(figure, key.frame);
    grips.push_back({.handle = {Handle::Kind::TrailKey, key.frame},
                     .points = {point + context.camera.moveFor(point, {0, -tabPixels})},
                     .colour = context.theme.highlighted,
                     .width = 11,
                     .stem = point,
                     .tip = QObject::tr("Key at frame %1").arg(key.frame),
                     .start = [&figure, context, key](const Vec2& press) {
                         return slideDrag(figure, context.camera, key, press);
                     }});
}

} // namespace understudy::ui
