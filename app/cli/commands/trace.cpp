#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/interrupt.h"
#include "app/cli/runner.h"
#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/trace/trace_file.h"
#include "core/trace/tracer.h"
#include "lib/options/values.h"

#include <charconv>

namespace understudy::cli {
namespace {

struct TraceJob : Job {
    TracerSettings tracer;
    TraceScale scale;
    std::filesystem::path output;
};

Rgb colourOfFlag(std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
    const char* const end = digits.data() + digits.size();
    std::uint32_t value = 0;
    if (digits.size() != 6 || std::from_chars(digits.data(), end, value, 16).ptr != end)
        throw UsageError(fmt::format("expected six hexadecimal digits, such as 30b050, not {}", excerpt(text)));
    return {static_cast<std::uint8_t>(value >> 16U), static_cast<std::uint8_t>(value >> 8U),
            static_cast<std::uint8_t>(value)};
}

PicturePoint pointOfFlag(std::string_view text) {
    const std::vector<std::string> parts = commaList(text);
    if (parts.size() != 2 && parts.size() != 3)
        throw UsageError(fmt::format("expected X,Y or X,Y,FRAME, not {}", excerpt(text)));
    return {integerIn(parts[0], 0, 100'000), integerIn(parts[1], 0, 100'000),
            parts.size() == 3 ? integerIn(parts[2], 0, Tracer::mostFrames) : 0};
}

std::array<int, 2> boardOfFlag(std::string_view text) {
    const std::size_t times = text.find_first_of("xX");
    if (times == std::string_view::npos)
        throw UsageError(fmt::format("expected the inner corners along each side, such as 9x6, not {}", excerpt(text)));
    return {integerIn(text.substr(0, times), 3, 100), integerIn(text.substr(times + 1), 3, 100)};
}

void checkOneMarker(const TracerSettings& settings) {
    const MarkerChoice& choice = settings.choice;
    if (choice.colour && settings.point)
        throw UsageError("--colour and --point both give the card's colour; give one");
    if ((choice.colour || settings.point || choice.kind == MarkerKind::Card) &&
        (choice.innerCorners || choice.kind == MarkerKind::Chessboard))
        throw UsageError("these options ask for both a card and a chessboard; give those of one");
}

Exit runTrace(TraceJob& job) {
    checkOneMarker(job.tracer);
    checkTraceFileName(job.output);
    checkNotAnInput(job.output, {&job.tracer.source.file, 1});
    checkWritable(job.output);
    Tracer tracer(job.tracer);
    if (job.tracer.source.isCamera()) {
        catchInterrupt();
        if (!job.quiet)
            printMessage("note", "filming; press Ctrl+C to stop and save");
    }
    while (!interrupted() && tracer.advance())
        if (const Marker* marker = tracer.footage().marker(); !job.quiet)
            showStatus(tracer.fractionDone(),
                       fmt::format("seen in {} of {} frames", marker != nullptr ? marker->sightings.size() : 0,
                                   tracer.frameCount()));
    writeTrace(job.output, solveTrace(tracer.filmed(job.diagnostics), job.scale, job.diagnostics), job.diagnostics);
    return Exit::Success;
}

Setter setTraceNumber(std::optional<double>& into, double least, double most) {
    return [&into, least, most](std::string_view text) { into = numberIn(text, least, most); };
}

OptionGroup traceOptions(TraceJob& job) {
    return {"Options",
            {outputOption("FILE", "An .obj for the path, or a .bvh for a track with the marker's turn.", job.output),
             {"marker-size", "M",
              fmt::format("Metres: the card's longer side, {} by default; or the side of one square of the "
                          "chessboard, {} by default.",
                          usualCardSize, usualSquareSize),
              setTraceNumber(job.scale.markerSize, 1e-4, 100)},
             {"fov", "DEGREES", "The field of view across the picture's longer side; by default it is measured.",
              setTraceNumber(job.scale.fieldOfView, 1, 150)},
             {"seconds", "S", "Stop after so long.", setTraceNumber(job.tracer.seconds, 0.1, 86'400)},
             {"fps", "N", "The rate at which it was filmed; by default its own, or 30 for pictures.",
              setTraceNumber(job.tracer.fps, 0.1, 2000)}}};
}

OptionGroup markerOptions(TracerSettings& settings) {
    static constexpr std::array<std::string_view, 2> kinds{"card", "chessboard"};
    MarkerChoice& choice = settings.choice;
    return {"Which marker; by default the one that moves most",
            {choiceOption<MarkerKind>("marker", kinds, "Look for this kind alone.", choice.kind),
             {"colour", "RRGGBB", "The card's colour in the picture.",
              [&](std::string_view text) { choice.colour = colourOfFlag(text); }},
             {"point", "X,Y[,FRAME]", "A pixel of the card, from the top left; in frame 0 by default.",
              [&](std::string_view text) { settings.point = pointOfFlag(text); }},
             {"board", "NxM", "The chessboard's inner corners, which are one fewer than its squares each way.",
              [&](std::string_view text) { choice.innerCorners = boardOfFlag(text); }}}};
}

} // namespace

Command traceCommand() {
    const auto job = std::make_shared<TraceJob>();
    return {"trace",
            "Follow a card or a chessboard through a video",
            "Gives the path in space of a coloured card or a chessboard, for --follow and autowalk, or its track for "
            "--prop. X is to the picture's right, Y up and Z toward the camera. Frames in which it was lost are "
            "bridged and reported. Ctrl+C stops a camera, and saves.",
            {"trace wave.mp4 -o path.obj", "trace camera --seconds 10 --marker-size 0.076 -o track.bvh"},
            {{"VIDEO", "A video, a folder of pictures, camera, or camera:N.",
              [job](std::string_view text) { job->tracer.source = videoSourceNamed(text); }}},
            {traceOptions(*job), markerOptions(job->tracer), generalOptions(*job)},
            runner(job, [job] { return runTrace(*job); })};
}

} // namespace understudy::cli
