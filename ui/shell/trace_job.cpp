#include "ui/shell/trace_job.h"

#include <thread>

namespace understudy::ui {
namespace {

std::shared_ptr<const TraceMoment> momentOf(const Tracer& tracer, const TraceScale& scale, TraceSketch& sketch) {
    const Footage& footage = tracer.footage();
    auto moment = std::make_shared<TraceMoment>();
    if (const Marker* marker = footage.marker()) {
        sketch.update(*marker, footage.pictureSize(), scale);
        if (marker->sightings.back().frame == tracer.frameCount() - 1)
            moment->points = marker->sightings.back().points;
    }
    moment->picture = footage.picture();
    moment->sketch = std::make_shared<Trace>(sketch.trace());
    moment->seconds = tracer.elapsed();
    return moment;
}

} // namespace

void runTraceJob(const std::shared_ptr<TraceJob>& job, const JobContext& context) {
    using Seconds = std::chrono::duration<double>;
    constexpr Seconds longestWait(0.2);
    const std::scoped_lock lock(*job->source);
    Tracer tracer(job->settings);
    TraceSketch sketch;
    const auto start = std::chrono::steady_clock::now();
    const auto show = [&] {
        context.deliver([job, moment = momentOf(tracer, job->scale, sketch)] {
            job->onMoment(moment);
            job->momentWaiting = false;
        });
    };
    while (!job->stopped && tracer.advance()) {
        context.progress().report(tracer.fractionDone());
        if (!job->momentWaiting.exchange(true))
            show();
        const Seconds ahead = Seconds(tracer.elapsed()) - (std::chrono::steady_clock::now() - start);
        if (!job->settings.source.isCamera())
            std::this_thread::sleep_for(std::min(ahead, longestWait));
    }
    if (tracer.frameCount() > 0)
        show();
    Diagnostics diagnostics;
    auto filmed = std::make_shared<const Filmed>(tracer.filmed(diagnostics));
    context.deliver([job, filmed, diagnostics] { job->onFilmed(filmed, diagnostics); });
}

} // namespace understudy::ui
