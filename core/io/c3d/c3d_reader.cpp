#include "core/io/c3d/c3d_reader.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/import/fit/marker_take.h"
#include "core/io/c3d/c3d_file.h"

#include <fmt/format.h>
#include <set>

namespace understudy {
namespace {

/// Offsets in the header, in bytes.
enum C3dHeaderField : std::uint8_t {
    PointCount = 2,
    AnalogCount = 4,
    FirstFrame = 6,
    LastFrame = 8,
    PointScale = 12,
    DataBlock = 16,
    AnalogSamples = 18,
    PointRate = 20
};

constexpr double largestWord = 65535;

/// A frame has x, y, z and a residual for each point, and then its analog samples.
struct C3dFrames {
    std::size_t points = 0;
    float scale = 0; ///< Of integers. It is negative where the numbers are floats.
    std::size_t start = 0;
    std::size_t frameBytes = 0;

    std::size_t numberBytes() const { return scale < 0 ? 4 : 2; }
};

/// The header repeats these parameters. Where the two differ, the header is the one that was written with the data.
C3dFrames framesLayout(const C3dFile& c3d, const Location& where) {
    C3dFrames frames{c3d.word(PointCount), c3d.real(PointScale)};
    if (frames.points == 0)
        throw Error(where, "it has no markers; analog channels, such as forces and EMG, are not read");
    if (!std::isnormal(frames.scale))
        frames.scale = static_cast<float>(c3d.number("point:scale").value_or(0));
    if (!std::isnormal(frames.scale))
        throw Error(where, "its POINT:SCALE is zero or missing, so its numbers cannot be read");
    const double block = c3d.word(DataBlock) > 1 ? c3d.word(DataBlock) : c3d.number("point:data_start").value_or(0);
    if (block < 2 || block > largestWord)
        throw Error(where, "its POINT:DATA_START does not say where the frames are");
    frames.start = (static_cast<std::size_t>(block) - 1) * C3dFile::blockBytes;
    // The header counts all of a frame's analog samples. Some programs write the channels alone, and 16 bits may wrap.
    const auto channels = static_cast<std::size_t>(std::clamp(c3d.number("analog:used").value_or(0), 0.0, largestWord));
    const std::size_t samples = channels * c3d.word(AnalogSamples);
    const bool miscounted = samples > 0 && (c3d.word(AnalogCount) == channels ||
                                            c3d.word(AnalogCount) == static_cast<std::uint16_t>(samples));
    frames.frameBytes = (4 * frames.points + (miscounted ? samples : c3d.word(AnalogCount))) * frames.numberBytes();
    return frames;
}

/// The header's 16 bits stop or wrap at 65,535, and makers differ in where they put a longer count. Empty for a count
/// that stopped and is nowhere else.
std::optional<double> statedFrameCount(const C3dFile& c3d) {
    const auto longNumber = [&](const std::string& name) {
        return c3d.number(name).value_or(0) + (largestWord + 1) * c3d.number(name, 1).value_or(0);
    };
    const double end = longNumber("trial:actual_end_field");
    if (end >= largestWord && end >= longNumber("trial:actual_start_field"))
        return end - std::max(longNumber("trial:actual_start_field"), 1.0) + 1;
    for (const char* name : {"point:long_frames", "point:frames"})
        if (const double count = c3d.number(name).value_or(0); count > largestWord)
            return count;
    if (c3d.word(LastFrame) == largestWord)
        return std::nullopt;
    const int count = c3d.word(LastFrame) - c3d.word(FirstFrame) + 1;
    return count > 0 ? count : c3d.number("point:frames").value_or(0);
}

std::size_t framesToRead(const C3dFile& c3d, const C3dFrames& frames, const Location& where, Diagnostics& diagnostics) {
    std::size_t held = (c3d.size() - std::min(frames.start, c3d.size())) / frames.frameBytes;
    const std::optional<double> stated = statedFrameCount(c3d);
    const auto isPadding = [&](std::size_t frame) { // Zeros fill the last block.
        const std::size_t start = frames.start + frame * frames.frameBytes;
        bool zeros = start + C3dFile::blockBytes >= c3d.size();
        for (std::size_t offset = 0; zeros && offset < frames.frameBytes; offset += 2)
            zeros = c3d.word(start + offset) == 0;
        return zeros;
    };
    while (!stated && held > 0 && isPadding(held - 1))
        --held;
    const auto count =
        static_cast<std::size_t>(std::min(stated.value_or(static_cast<double>(held)), static_cast<double>(held)));
    if (count == 0)
        throw Error(where, "it has no frames, or is cut short before the first");
    if (stated > static_cast<double>(held))
        diagnostics.warn(where,
                         fmt::format("it is cut short: it says that it has {} frames, and has {}", *stated, held));
    return count;
}

Vec3 c3dPointAt(const C3dFile& c3d, const C3dFrames& frames, std::size_t offset) {
    const auto number = [&](std::size_t index) {
        return frames.scale < 0 ? c3d.real(offset + 4 * index)
                                : static_cast<float>(static_cast<std::int16_t>(c3d.word(offset + 2 * index)));
    };
    const Vec3 point = Vec3(number(0), number(1), number(2)) * (frames.scale < 0 ? 1 : frames.scale);
    return number(3) < 0 || !(point.cwiseAbs().sum() <= limits::magnitude) ? unseenPoint() : point;
}

/// A gait model stores its angles, forces and the like as if they were points.
std::set<std::string> labelsOfNoPlaces(const C3dFile& c3d) {
    std::set<std::string> labels;
    for (const char* kind : {"angles", "forces", "moments", "powers", "scalars", "reactions"})
        for (const std::string& label : c3d.texts(fmt::format("point:{}", kind)))
            labels.insert(label);
    labels.erase("");
    return labels;
}

double c3dFrameTime(const C3dFile& c3d, const Location& where) {
    for (const double rate : {static_cast<double>(c3d.real(PointRate)), c3d.number("point:rate").value_or(0)})
        if (rate * limits::longestFrameTime >= 1 && rate * limits::shortestFrameTime <= 1)
            return 1 / rate;
    throw Error(where, "its POINT:RATE is no usable frame rate", {{"give one", UserSetting::FrameRate}});
}

} // namespace

Asset parseC3d(std::string_view bytes, const std::filesystem::path& file, const ReadOptions& options,
               Diagnostics& diagnostics) {
    const Location where{file};
    const C3dFile c3d(bytes, where);
    const C3dFrames frames = framesLayout(c3d, where);
    const std::size_t count = framesToRead(c3d, frames, where, diagnostics);
    checkPointCounts(count, frames.points, where);
    PointTake take{.frameTime = options.fps ? 1 / *options.fps : c3dFrameTime(c3d, where),
                   .layout = options.layout,
                   .usualUp = equalsIgnoringCase(c3d.text("point:y_screen"), "+Y") ? UpAxis::Y : UpAxis::Z};

    std::vector<std::string> labels = c3d.texts("point:labels");
    labels.resize(frames.points);
    const std::set<std::string> others = labelsOfNoPlaces(c3d);
    std::vector<std::size_t> offsets;
    for (std::size_t point = 0; point < frames.points; ++point)
        if (!others.contains(labels[point])) {
            take.names.push_back(labels[point]);
            offsets.push_back(frames.start + 4 * point * frames.numberBytes());
        }
    if (offsets.empty())
        throw Error(where, "it has no markers, but only a model's angles, forces and the like");
    if (offsets.size() < frames.points)
        diagnostics.note(where, fmt::format("markers: {} points are a model's angles, forces and the like, and are "
                                            "left out",
                                            frames.points - offsets.size()));

    take.tracks.assign(offsets.size(), PointTrack(count));
    constexpr std::size_t framesPerRun = 1024;
    parallelFor(count, framesPerRun, [&](std::size_t begin, std::size_t end) {
        for (std::size_t marker = 0; marker < offsets.size(); ++marker)
            for (std::size_t frame = begin; frame < end; ++frame)
                take.tracks[marker][frame] = c3dPointAt(c3d, frames, offsets[marker] + frame * frames.frameBytes);
    });
    return markerAsset(std::move(take), c3d.text("point:units"), where, diagnostics);
}

Asset readC3d(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics) {
    return parseC3d(readBytes(file), file, options, diagnostics);
}

} // namespace understudy
