#include "core/trace/tracer.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/math/statistics.h"
#include "core/trace/vision_module.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

constexpr double usualRate = 30;
constexpr double highestRate = 2000;
constexpr double longestPause = 10; ///< Seconds between two frames. A clock that jumps further is wrong.

/// The module's failures say the cause alone.
template <class Work>
auto inNameOfSource(const std::filesystem::path& name, Work work) {
    try {
        return work();
    } catch (const Error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw Error({name}, std::string(trimmed(error.what())));
    }
}

/// Says why a file cannot be read at all, which OpenCV does not.
void checkReadable(const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::is_other(file, ignored))
        throw Error({file}, "it is a device or a pipe; name a file or a folder, or a camera as camera:N");
    if (!std::filesystem::is_directory(file, ignored))
        const InputFile opened(file, std::numeric_limits<std::uint64_t>::max());
}

std::string soughtMarker(const MarkerChoice& choice) {
    if (choice.innerCorners)
        return fmt::format("whole chessboard of {} inner corners", fmt::join(*choice.innerCorners, "x"));
    if (choice.colour)
        return fmt::format("card of colour #{:02x} with four straight sides", fmt::join(*choice.colour, ""));
    if (choice.kind)
        return choice.kind == MarkerKind::Card ? "coloured card" : "chessboard";
    return "coloured card or chessboard";
}

} // namespace

VideoSource videoSourceNamed(std::string_view text) {
    constexpr std::string_view numbered = "camera:";
    constexpr int mostCameras = 64;
    if (text.empty())
        throw UsageError("name a video, a folder of pictures, or camera");
    if (!text.starts_with(numbered))
        return {text == "camera" ? std::filesystem::path() : pathFromUtf8(text)};
    const std::int64_t index = parseInteger(text.substr(numbered.size())).value_or(-1);
    if (index < 0 || index >= mostCameras)
        throw UsageError(
            fmt::format("{} is no camera; they are camera:0 to camera:{}", excerpt(text), mostCameras - 1));
    return {.camera = static_cast<int>(index)};
}

Rgb colourAround(const Picture& picture, int x, int y) {
    constexpr int reach = 3;
    std::vector<Vec3> colours;
    for (int row = std::max(y - reach, 0); row <= std::min(y + reach, picture.height - 1); ++row)
        for (int column = std::max(x - reach, 0); column <= std::min(x + reach, picture.width - 1); ++column) {
            const Rgb& pixel = picture.pixels[row * picture.width + column];
            colours.emplace_back(pixel[0], pixel[1], pixel[2]);
        }
    const auto median = medianVectorOver(colours).cast<std::uint8_t>().eval();
    return {median[0], median[1], median[2]};
}

Tracer::Tracer(TracerSettings settings) : settings_(std::move(settings)), name_(settings_.source.file) {
    if (settings_.source.isCamera())
        name_ = fmt::format("camera:{}", settings_.source.camera);
    else
        checkReadable(name_);
    inNameOfSource(name_, [&] {
        MarkerChoice& choice = settings_.choice;
        if (settings_.point)
            choice.colour = colourAtPoint(*settings_.point);
        if (choice.colour || choice.innerCorners)
            choice.kind = choice.colour ? MarkerKind::Card : MarkerKind::Chessboard;
        footage_ = openFootage(settings_.source, choice);
    });
}

Rgb Tracer::colourAtPoint(const PicturePoint& point) const {
    const std::unique_ptr<Footage> footage = openFootage(settings_.source, {});
    for (int frame = 0; frame <= point.frame; ++frame)
        if (!footage->advance())
            throw Error({name_}, fmt::format("the point is in frame {}, but there are only {} frames, counted from 0",
                                             point.frame, frame));
    const Picture picture = footage->picture();
    if (point.x >= picture.width || point.y >= picture.height)
        throw Error({name_}, fmt::format("the point {},{} is outside its pictures of {}x{} pixels", point.x, point.y,
                                         picture.width, picture.height));
    return colourAround(picture, point.x, point.y);
}

bool Tracer::advance() {
    if (frameCount() == mostFrames ||
        (settings_.seconds && elapsed() + 1.5 * statedFrameTime() > *settings_.seconds && frameCount() > 0))
        return false;
    return inNameOfSource(name_, [&] {
        ranOut_ = !footage_->advance();
        if (!ranOut_) {
            seconds_.push_back(timeOfFrame());
            footage_->findMarkers();
        }
        return !ranOut_;
    });
}

double Tracer::statedFrameTime() const {
    const double rate = footage_->statedRate();
    return 1 / settings_.fps.value_or(rate >= 1 / longestPause && rate <= highestRate ? rate : usualRate);
}

// A phone's video and a camera drop frames, so the source's clock is used wherever it runs.
double Tracer::timeOfFrame() const {
    const double stamp = settings_.fps ? 0 : footage_->seconds();
    if (seconds_.empty())
        return std::isfinite(stamp) ? stamp : 0;
    const double step = stamp - seconds_.back();
    return step > 1 / highestRate && step < longestPause ? stamp : seconds_.back() + statedFrameTime();
}

/// The stated one, unless the frames came at quite another rate.
double Tracer::frameTime() const {
    const double stated = statedFrameTime();
    const double mean = frameCount() > 1 ? elapsed() / (frameCount() - 1) : stated;
    return std::max(stated, mean) < 1.5 * std::min(stated, mean) ? stated : mean;
}

float Tracer::fractionDone() const {
    const int frames = footage_->statedFrames();
    return static_cast<float>(std::max(frames > 0 ? static_cast<double>(frameCount()) / frames : 0,
                                       settings_.seconds ? elapsed() / *settings_.seconds : 0));
}

Filmed Tracer::filmed(Diagnostics& diagnostics) const {
    constexpr std::size_t fewestSightings = 3;
    if (seconds_.empty())
        throw Error({name_}, "no picture could be read from it");
    const Marker* marker = footage_->marker();
    if (marker == nullptr || marker->sightings.size() < std::min(fewestSightings, seconds_.size())) {
        Cures cures;
        if (settings_.choice.kind != MarkerKind::Chessboard)
            cures.push_back({"show the card", UserSetting::MarkerPoint});
        throw Error({name_},
                    fmt::format("no {} was found in its {} frames", soughtMarker(settings_.choice), frameCount()),
                    cures);
    }
    if (frameCount() == 1)
        throw Error({name_}, "it is a single picture; name a video, or a folder of pictures");
    const double statedSeconds = footage_->statedFrames() * statedFrameTime();
    if (ranOut_ && elapsed() + 2 * frameTime() < 0.9 * statedSeconds)
        diagnostics.warn({name_}, fmt::format("only {:.1f} s of its {:.1f} s could be read, so it may be damaged",
                                              elapsed(), statedSeconds));
    if (ranOut_ && settings_.source.isCamera())
        diagnostics.warn({name_}, fmt::format("it stopped giving pictures after {:.1f} s", elapsed()));
    if (frameCount() == mostFrames)
        diagnostics.warn({name_}, fmt::format("tracing stopped at its limit of {} frames", mostFrames));
    if (!settings_.fps && footage_->statedRate() <= 0 && !settings_.source.isCamera())
        diagnostics.note({name_}, fmt::format("rate: {} frames a second, as it states none", usualRate),
                         {{"give another", UserSetting::VideoRate}});
    return {name_, *marker, footage_->pictureSize(), seconds_, frameTime()};
}

} // namespace understudy
