#include "ui/viewport/draw_trace.h"

namespace understudy::ui {
namespace {

constexpr std::size_t mostTraceStrokes = 4000;
constexpr int traceGridSquares = 8;

void drawTraceGrid(Scene& scene, const Eigen::AlignedBox3f& bounds) {
    const Vec3 size = bounds.sizes();
    for (int i = 0; i <= traceGridSquares; ++i)
        for (const auto& [along, other] : {std::pair(0, 2), std::pair(2, 0)}) {
            const Vec3 from =
                bounds.min() + Vec3::Unit(other) * (size[other] * static_cast<float>(i) / traceGridSquares);
            scene.line(from, from + Vec3::Unit(along) * size[along], 1, scene.theme.ink.faded(0.16F));
        }
}

void drawTracedMarker(Scene& scene, const Transform& pose, const Vec2& size, float ground) {
    const std::array corners{Vec2(-1, -1), Vec2(1, -1), Vec2(1, 1), Vec2(-1, 1)};
    const auto placed = [&](std::size_t i) {
        const Vec2 corner = corners[i % 4].cwiseProduct(size) / 2;
        return pose * Vec3(corner.x(), corner.y(), 0);
    };
    const Colour colour = scene.anaglyph ? scene.theme.ink : scene.theme.selected;
    for (std::size_t i = 0; i < corners.size(); ++i)
        scene.line(placed(i), placed(i + 1), 2, colour);
    const Vec3& centre = pose.translation;
    scene.line(centre, {centre.x(), ground, centre.z()}, 1, scene.theme.ink.faded(0.4F));
    scene.marker(centre, 8, colour);
}

} // namespace

Eigen::AlignedBox3f traceBounds(const Trace& trace) {
    Eigen::AlignedBox3f bounds(traceStart);
    for (const Transform& pose : trace.poses)
        bounds.extend(pose.translation);
    const Vec3 room = Vec3::Constant(trace.poses.empty() ? 0.1F : 0.6F * trace.markerSize.norm());
    return {bounds.min() - room, bounds.max() + room};
}

void drawTrace(Scene& scene, const Trace& trace) {
    const Eigen::AlignedBox3f bounds = traceBounds(trace);
    const float ground = bounds.min().y();
    scene.floor = false;
    drawTraceGrid(scene, bounds);
    if (trace.poses.empty())
        return;
    // In anaglyph, only grey reaches both eyes.
    const Colour colour = scene.anaglyph ? scene.theme.ink : scene.theme.future;
    const std::size_t last = trace.poses.size() - 1;
    const std::size_t stride = last / mostTraceStrokes + 1;
    for (std::size_t i = 0; i < last; i += stride) {
        const Vec3& from = trace.poses[i].translation;
        const Vec3& to = trace.poses[std::min(i + stride, last)].translation;
        scene.line({from.x(), ground, from.z()}, {to.x(), ground, to.z()}, 1.5F,
                   scene.theme.background.toward(scene.theme.ink, 0.35F));
        scene.line(from, to, 3, colour);
    }
    drawTracedMarker(scene, trace.poses.back(), trace.markerSize, ground);
}

} // namespace understudy::ui
