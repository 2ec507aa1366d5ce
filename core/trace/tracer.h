#pragma once

#include "core/trace/trace.h"

namespace understudy {

/// A place on the card, in pixels from the picture's top left.
struct PicturePoint {
    int x = 0;
    int y = 0;
    int frame = 0;
};

struct TracerSettings {
    VideoSource source;
    MarkerChoice choice;
    std::optional<PicturePoint> point; ///< Gives the choice its colour.
    std::optional<double> fps;         ///< The rate at which it was filmed, in place of the source's clock.
    std::optional<double> seconds;     ///< It stops after so long.
};

/// "camera" and "camera:1" are cameras, and all else is a file. Throws UsageError.
VideoSource videoSourceNamed(std::string_view text);

/// The colour about a pixel, which is within the picture.
Rgb colourAround(const Picture& picture, int x, int y);

/// Follows a marker through a video, a frame at a time. Every failure is an Error that names the source.
class Tracer {
public:
    static constexpr int mostFrames = 120'000;

    explicit Tracer(TracerSettings settings);

    /// Takes in the next frame. False at the end.
    bool advance();

    const Footage& footage() const { return *footage_; }
    int frameCount() const { return static_cast<int>(seconds_.size()); }
    /// From the first frame to this one.
    double elapsed() const { return seconds_.empty() ? 0 : seconds_.back() - seconds_.front(); }
    /// 0 where the length is not known.
    float fractionDone() const;

    /// What has been seen so far. Throws Error when that is no marker.
    Filmed filmed(Diagnostics& diagnostics) const;

private:
    double statedFrameTime() const;
    double frameTime() const;
    double timeOfFrame() const;
    Rgb colourAtPoint(const PicturePoint& point) const;

    TracerSettings settings_;
    std::filesystem::path name_;
    std::unique_ptr<Footage> footage_;
    std::vector<double> seconds_;
    bool ranOut_ = false;
};

} // namespace understudy
