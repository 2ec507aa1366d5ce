#include "core/io/csv/row_clock.h"

#include "core/base/limits.h"
#include "core/base/user_settings.h"

#include <fmt/format.h>
#include <numeric>

namespace understudy {
namespace {

using ClockField = double RowClock::*;

/// In usual steps. A longer step has lost a frame, and a camera's jitter stays below it.
constexpr double longestStep = 1.6;

bool everyRowHas(const std::vector<RowClock>& rows, ClockField field) {
    return std::ranges::all_of(rows, [&](const RowClock& row) { return std::isfinite(row.*field); });
}

/// A row that lacks a value which most rows have gets it from the line through the two nearest that do.
void fillClock(std::vector<RowClock>& rows, ClockField field) {
    std::vector<std::size_t> known;
    for (std::size_t row = 0; row < rows.size(); ++row)
        if (std::isfinite(rows[row].*field))
            known.push_back(row);
    if (known.size() < 2 || 2 * known.size() < rows.size())
        return;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (std::isfinite(rows[row].*field))
            continue;
        const auto after = std::lower_bound(known.begin() + 1, known.end() - 1, row);
        const std::size_t before = *(after - 1);
        const double share =
            (static_cast<double>(row) - static_cast<double>(before)) / static_cast<double>(*after - before);
        rows[row].*field = std::lerp(rows[before].*field, rows[*after].*field, share);
    }
}

/// The mean of the steps that have lost no frame, which averages out the rounding of the times.
double usualStep(const std::vector<RowClock>& rows, ClockField field, const std::filesystem::path& file) {
    std::vector<double> steps;
    for (std::size_t row = 1; row < rows.size(); ++row) {
        steps.push_back(rows[row].*field - rows[row - 1].*field);
        if (!(steps.back() > 0))
            throw Error({file, rows[row].line},
                        fmt::format("the {} is {} here, after {}; give one person's rows, in order",
                                    field == &RowClock::frame ? "frame" : "time", rows[row].*field,
                                    rows[row - 1].*field));
    }
    std::ranges::sort(steps);
    const double median = steps[(steps.size() - 1) / 2];
    std::erase_if(steps, [&](double step) { return step > longestStep * median; });
    return std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
}

/// `places` has each row's place in frames, from 0.
void resampleRows(PointTake& take, const std::vector<double>& places) {
    constexpr double sameMoment = 0.01;
    const auto frames = static_cast<std::size_t>(std::round(places.back())) + 1;
    for (PointTrack& track : take.tracks) {
        PointTrack even(frames, unseenPoint());
        for (std::size_t row = 1; row < places.size(); ++row) {
            const double step = places[row] - places[row - 1];
            const auto last = std::min(static_cast<std::size_t>(places[row]), frames - 1);
            for (auto frame = static_cast<std::size_t>(std::ceil(places[row - 1]));
                 frame <= last && step <= longestStep; ++frame)
                even[frame] =
                    track[row - 1] + (track[row] - track[row - 1]) *
                                         static_cast<float>((static_cast<double>(frame) - places[row - 1]) / step);
        }
        for (std::size_t row = 0; row < places.size(); ++row)
            if (Vec3& nearest = even[static_cast<std::size_t>(std::round(places[row]))];
                !isSeen(nearest) || std::abs(places[row] - std::round(places[row])) < sameMoment)
                nearest = track[row];
        track = std::move(even);
    }
}

void spaceEvenly(PointTake& take, const std::vector<RowClock>& rows, ClockField field,
                 const std::filesystem::path& file) {
    constexpr double mostJitter = 0.25;     // Frames. Less is taken for the rounding of the times.
    constexpr double mostFramesPerRow = 20; // Keeps memory in proportion to the file.
    const double step = usualStep(rows, field, file);
    std::vector<double> places;
    bool even = true;
    for (const RowClock& row : rows) {
        const double place = (row.*field - rows.front().*field) / step;
        even = even && std::abs(place - static_cast<double>(places.size())) < mostJitter;
        if (!(place < std::min<double>(mostFramesPerRow * static_cast<double>(rows.size()), limits::frames)))
            throw Error({file, row.line}, "this row comes so long after the others that most frames would be missing");
        places.push_back(place);
    }
    if (!even)
        resampleRows(take, places);
}

double frameTimeOf(const std::vector<RowClock>& rows, int frames, std::optional<double> secondsPerTimeUnit,
                   const std::filesystem::path& file, Diagnostics& diagnostics) {
    constexpr double fewestMilliseconds = 4; // 250 frames a second. Nobody takes a frame every 4 seconds.
    const double step = (rows.back().time - rows.front().time) / std::max(frames - 1, 1);
    if (!secondsPerTimeUnit && step >= fewestMilliseconds) {
        diagnostics.warn({file}, fmt::format("its rows are {:.4g} apart in time, which is taken as milliseconds", step),
                         {{"give the rate outright", UserSetting::FrameRate}});
        secondsPerTimeUnit = 0.001;
    }
    const double seconds = step * secondsPerTimeUnit.value_or(1);
    if (!(seconds >= limits::shortestFrameTime && seconds <= limits::longestFrameTime))
        throw Error({file, rows.back().line}, "its times give no usable frame rate",
                    {{"give one", UserSetting::FrameRate}});
    // Times are written to a microsecond at best.
    const double whole = 1 / std::max(std::round(1 / seconds), 1.0);
    return std::abs(whole - seconds) * (frames - 1) < 2e-6 ? whole : seconds;
}

} // namespace

void followClock(PointTake& take, std::vector<RowClock> rows, std::optional<double> secondsPerTimeUnit,
                 const std::filesystem::path& file, Diagnostics& diagnostics) {
    if (rows.size() < 2)
        return;
    fillClock(rows, &RowClock::frame);
    fillClock(rows, &RowClock::time);
    const bool useTimes = everyRowHas(rows, &RowClock::time) && !take.frameTime;
    if (everyRowHas(rows, &RowClock::frame))
        spaceEvenly(take, rows, &RowClock::frame, file);
    else if (useTimes)
        spaceEvenly(take, rows, &RowClock::time, file);
    if (useTimes)
        take.frameTime = frameTimeOf(rows, take.frameCount(), secondsPerTimeUnit, file, diagnostics);
}

} // namespace understudy
