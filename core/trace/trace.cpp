#include "core/trace/trace.h"

#include "core/base/user_settings.h"
#include "core/trace/optics_fit.h"
#include "core/trace/smoothing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

double markerSizeOf(const Marker& marker, const TraceScale& scale) {
    return scale.markerSize.value_or(marker.kind == MarkerKind::Card ? usualCardSize : usualSquareSize);
}

/// From poses in the marker's own lengths and the camera's space.
Trace placedTrace(std::vector<Transform> poses, const Marker& marker, const Optics& optics, const TraceScale& scale) {
    const Vec2 stretch(std::sqrt(optics.aspect), 1 / std::sqrt(optics.aspect));
    const float metres = static_cast<float>(markerSizeOf(marker, scale)) / stretch.maxCoeff();
    const Vec3 first = poses.empty() ? Vec3::Zero() : poses.front().translation;
    for (Transform& pose : poses)
        pose.translation = traceStart + (pose.translation - first) * metres;
    const Vec2 sides = marker.extent.sizes().array() + (marker.kind == MarkerKind::Card ? 0.0F : 2.0F);
    return {.poses = std::move(poses), .markerSize = sides.cwiseProduct(stretch) * metres};
}

void reportMarker(const Filmed& filmed, const Trace& trace, const TraceScale& scale, Diagnostics& diagnostics) {
    const Marker& marker = filmed.marker;
    const Vec2 corners = marker.extent.sizes().array() + 1;
    const bool isCard = marker.kind == MarkerKind::Card;
    diagnostics.note({filmed.name},
                     isCard ? fmt::format("marker: a card of colour #{:02x}", fmt::join(marker.colour, ""))
                            : fmt::format("marker: a chessboard of {}x{} inner corners", corners.x(), corners.y()),
                     {{"choose another", UserSetting::MarkerPoint}});
    Cures sizing;
    if (!scale.markerSize)
        sizing.push_back({"give its true size", UserSetting::MarkerSize});
    diagnostics.note(
        {filmed.name},
        isCard ? fmt::format("size: {:.3g} m wide and {:.3g} m high", trace.markerSize.x(), trace.markerSize.y())
               : fmt::format("size: {:.3g} m for each square", markerSizeOf(marker, scale)),
        sizing);
    if (marker.roughness > roughestClearCard)
        diagnostics.warn({filmed.name},
                         "the marker is too small, blurred or ragged for an exact path, and may be no card at all",
                         {{"choose another", UserSetting::MarkerPoint}});
}

void reportOptics(const Filmed& filmed, const FittedOptics& fit, Diagnostics& diagnostics) {
    const Cures cures{{"give the camera's", UserSetting::FieldOfView}};
    if (fit.focalError)
        diagnostics.note({filmed.name},
                         fmt::format("field of view: {:.1f} degrees, from the marker's perspective", fit.fieldOfView),
                         cures);
    else
        diagnostics.warn({filmed.name},
                         fmt::format("the marker tilts too little to show the field of view, so {:.0f} degrees is "
                                     "assumed, and motion toward the camera may be out of scale",
                                     fit.fieldOfView),
                         cures);
}

void reportGaps(const Filmed& filmed, const std::vector<FrameRange>& gaps, Diagnostics& diagnostics) {
    constexpr std::size_t mostListed = 8;
    const auto frames = static_cast<int>(filmed.seconds.size());
    for (const bool atEnd : {false, true}) {
        std::vector<std::string> runs;
        int lost = 0;
        for (const FrameRange& gap : gaps) {
            if ((gap.begin == 0 || gap.end == frames) != atEnd)
                continue;
            lost += gap.size();
            runs.push_back(gap.size() == 1 ? fmt::to_string(gap.begin) : fmt::format("{}-{}", gap.begin, gap.end - 1));
        }
        if (runs.size() > mostListed) {
            runs[mostListed - 1] = fmt::format("and {} more gaps", runs.size() - mostListed + 1);
            runs.resize(mostListed);
        }
        if (lost > 0)
            diagnostics.warn({filmed.name},
                             fmt::format("the marker was {} in {} of {} frames, {}: {}", atEnd ? "not seen" : "lost",
                                         lost, frames, atEnd ? "in which it is held still" : "which are bridged",
                                         fmt::join(runs, ", ")));
    }
}

} // namespace

Trace solveTrace(const Filmed& filmed, const TraceScale& scale, Diagnostics& diagnostics) {
    const FittedOptics fit = fitOptics(filmed.marker, filmed.pictureSize, scale.fieldOfView);
    std::vector<SeenPose> poses = posesOverTime(filmed.marker, fit.optics);
    if (poses.empty())
        throw Error({filmed.name}, "what was taken for the marker is not a flat rectangle",
                    {{"choose another", UserSetting::MarkerPoint}});
    smoothPoses(poses, filmed.seconds, filmed.frameTime, fit.optics);
    Trace trace = placedTrace(evenTrack(poses, filmed.seconds, filmed.frameTime), filmed.marker, fit.optics, scale);
    trace.frameTime = filmed.frameTime;
    reportMarker(filmed, trace, scale, diagnostics);
    if (!scale.fieldOfView)
        reportOptics(filmed, fit, diagnostics);
    reportGaps(filmed, gapsIn(poses, static_cast<int>(filmed.seconds.size())), diagnostics);
    return trace;
}

struct TraceSketch::Fit {
    int marker = 0;
    std::size_t sightings = 0; ///< To which the optics were fitted.
    Optics optics;
    std::vector<Transform> poses;
};

void TraceSketch::update(const Marker& marker, const Vec2& pictureSize, const TraceScale& scale) {
    constexpr std::size_t refittingGrowth = 3;
    const std::size_t count = marker.sightings.size();
    if (!fit_ || fit_->marker != marker.id || count >= refittingGrowth * fit_->sightings)
        fit_ = std::make_shared<Fit>(Fit{marker.id, count, fitOptics(marker, pictureSize, scale.fieldOfView).optics});
    while (fit_->poses.size() < count)
        fit_->poses.push_back(posesOf(marker.sightings[fit_->poses.size()], fit_->optics)[0].transform());
    trace_ = placedTrace(fit_->poses, marker, fit_->optics, scale);
}

} // namespace understudy
