#include "ui/viewport/draw_markers.h"

#include "core/rig/markers.h"
#include "ui/widgets/text.h"

namespace understudy::ui {

bool drawMarkers(Scene& scene, const Figure& figure, const DisplayOptions& display) {
    const Clip& clip = figure.take->clip;
    const std::vector<ClipMarker> markers = markersOf(figure.skeleton(), figure.character().roles[Role::Hips], clip);
    const bool alone = std::ranges::any_of(markers, &ClipMarker::isJoint);
    if (markers.empty() || !(alone || (figure.moves() && display.overlays[Overlay::Markers])))
        return false;
    const double frame = std::clamp(figure.seconds / clip.frameTime(), 0.0, clip.frameCount() - 1.0);
    for (const ClipMarker& marker : markers) {
        const Vec3 at = figure.pose[marker.joint] * (marker.offsetAt(frame) * figure.shape->scale);
        if (marker.isSeenAt(figure.frame())) {
            scene.marker(at, alone ? 7 : 5, scene.theme.ink);
        } else if (std::ranges::any_of(marker.seen->values, [](float seen) { return seen > 0; })) {
            scene.marker(at, 10, scene.theme.wrong);
            scene.lineOnTop(at, at, 5, scene.theme.background);
        } else {
            continue;
        }
        if (!alone && display.overlays[Overlay::JointNames])
            scene.labels.push_back({at, toQt(marker.name), scene.theme.ink.faded(0.7F)});
    }
    return alone;
}

} // namespace understudy::ui
