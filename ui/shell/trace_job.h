#pragma once

#include "core/trace/tracer.h"
#include "ui/jobs/job_runner.h"

#include <atomic>
#include <mutex>

namespace understudy::ui {

/// One frame of a video that is being traced, and the path up to it.
struct TraceMoment {
    Picture picture;
    std::vector<MarkerPoint> points; ///< Empty where the marker is not seen.
    std::shared_ptr<const Trace> sketch;
    double seconds = 0;
};

/// Traces a source no faster than it plays. Its two functions are called on the window's thread.
struct TraceJob {
    TracerSettings settings;
    TraceScale scale;
    std::shared_ptr<std::mutex> source; ///< Held while it is open, as a camera has one user at a time.
    std::function<void(std::shared_ptr<const TraceMoment>)> onMoment;
    std::function<void(std::shared_ptr<const Filmed>, const Diagnostics&)> onFilmed;
    std::atomic<bool> stopped = false;
    std::atomic<bool> momentWaiting = false; ///< The window has yet to take the last one, so it gets no other.
};

void runTraceJob(const std::shared_ptr<TraceJob>& job, const JobContext& context);

} // namespace understudy::ui
