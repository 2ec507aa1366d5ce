#include "core/trace/trace_file.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/io/bvh/bvh_writer.h"

#include <fmt/format.h>

namespace understudy {
namespace {

bool hasEnding(const std::filesystem::path& file, std::string_view ending) {
    return equalsIgnoringCase(toUtf8(file.extension()), ending);
}

std::string polylineText(const Trace& trace) {
    std::string text = fmt::format("# Metres, with Y up; a vertex every {:.6g} s\no trace\n", trace.frameTime);
    for (const Transform& pose : trace.poses)
        text +=
            fmt::format("v {:.6f} {:.6f} {:.6f}\n", pose.translation.x(), pose.translation.y(), pose.translation.z());
    for (std::size_t vertex = 1; vertex < trace.poses.size(); ++vertex)
        text += fmt::format("l {} {}\n", vertex, vertex + 1);
    return text;
}

void writeTrack(const std::filesystem::path& file, const Trace& trace, Diagnostics& diagnostics) {
    const Skeleton skeleton({Joint{.name = "marker", .endSite = Vec3(0, trace.markerSize.y() / 2, 0)}},
                            {.metresPerUnit = 0.01});
    Clip clip = Clip::uninitialised(1, static_cast<int>(trace.poses.size()), trace.frameTime);
    for (std::size_t frame = 0; frame < trace.poses.size(); ++frame)
        clip.frame(frame)[0] = trace.poses[frame];
    writeBvh(file, skeleton, clip, diagnostics, {.precision = 4, .marksCentimetres = true});
}

} // namespace

void checkTraceFileName(const std::filesystem::path& file) {
    if (!hasEnding(file, ".obj") && !hasEnding(file, ".bvh"))
        throw UsageError({file}, "a trace is saved as a path, in an .obj, or as a track with its turn, in a .bvh");
}

void writeTrace(const std::filesystem::path& file, const Trace& trace, Diagnostics& diagnostics) {
    checkTraceFileName(file);
    if (hasEnding(file, ".obj"))
        writeFile(file, polylineText(trace));
    else
        writeTrack(file, trace, diagnostics);
}

} // namespace understudy
