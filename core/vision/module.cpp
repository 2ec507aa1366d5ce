#include "core/vision/frames.h"
#include "core/vision/marker_finder.h"

#include <cstdlib>
#include <fmt/format.h>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgproc.hpp>

namespace understudy::vision {
namespace {

constexpr int largestSide = 8192; ///< Pixels.
/// A picture whose proportions differ from the first one's by less than this share is the same view at another size.
constexpr double shapeTolerance = 0.005;

/// Failures are reported in the user's terms, so the libraries' own messages would only be noise.
[[gnu::constructor]] void silenceLibraries() {
    setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
}

class OpenCvFootage : public Footage {
public:
    OpenCvFootage(const VideoSource& source, const MarkerChoice& choice)
        : frames_(openFrames(source)), finder_(choice) {}

    bool advance() override {
        const cv::Mat next = frames_->next();
        if (next.empty())
            return false;
        if (std::max(next.cols, next.rows) > largestSide)
            throw std::runtime_error(fmt::format("its pictures are {}x{} pixels, and the limit is {} on a side",
                                                 next.cols, next.rows, largestSide));
        if (!bgr_.empty() && std::abs(next.size().aspectRatio() / bgr_.size().aspectRatio() - 1) > shapeTolerance)
            throw std::runtime_error(fmt::format("frame {} is {}x{} pixels, and those before it are {}x{}", count_,
                                                 next.cols, next.rows, bgr_.cols, bgr_.rows));
        if (bgr_.empty() || next.size() == bgr_.size())
            bgr_ = next;
        else
            cv::resize(next, bgr_, bgr_.size());
        ++count_;
        return true;
    }

    void findMarkers() override { finder_.look(bgr_); }

    const Marker* marker() const override {
        const Follower* follower = finder_.likeliest();
        return follower != nullptr ? &follower->marker() : nullptr;
    }

    Picture picture() const override {
        Picture copy{bgr_.cols, bgr_.rows, std::vector<Rgb>(bgr_.total())};
        cv::Mat rgb(bgr_.size(), CV_8UC3, copy.pixels.data());
        cv::cvtColor(bgr_, rgb, cv::COLOR_BGR2RGB);
        return copy;
    }

    Vec2 pictureSize() const override { return {bgr_.cols, bgr_.rows}; }
    double seconds() const override { return frames_->seconds(); }
    double statedRate() const override { return frames_->statedRate(); }
    int statedFrames() const override { return frames_->statedFrames(); }

private:
    std::unique_ptr<Frames> frames_;
    MarkerFinder finder_;
    cv::Mat bgr_;
    int count_ = 0;
};

} // namespace
} // namespace understudy::vision

extern "C" [[gnu::visibility("default")]] understudy::Footage*
understudyOpenFootage(const understudy::VideoSource& source, const understudy::MarkerChoice& choice) {
    return new understudy::vision::OpenCvFootage(source, choice);
}
