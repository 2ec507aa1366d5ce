#include "core/vision/frames.h"

#include <chrono>
#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

namespace understudy::vision {
namespace {

/// OpenCV 4.6 alone gives a video's rotation anticlockwise.
constexpr double degreesInQuarterTurn = CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR == 6 ? -90 : 90;

class VideoFile : public Frames {
public:
    /// FFmpeg takes a relative name with a colon for an address.
    explicit VideoFile(const std::filesystem::path& file)
        : capture_(std::filesystem::absolute(file).string(), cv::CAP_FFMPEG) {
        if (!capture_.isOpened())
            throw std::runtime_error("it is not a video, or is damaged, or has a format that FFmpeg cannot read");
        capture_.set(cv::CAP_PROP_ORIENTATION_AUTO, 0); // It would turn the picture before its pixels are square.
    }

    cv::Mat next() override {
        cv::Mat bgr;
        if (!capture_.read(bgr))
            return {};
        const double aspect = capture_.get(cv::CAP_PROP_SAR_NUM) / capture_.get(cv::CAP_PROP_SAR_DEN);
        if (aspect > 0.25 && aspect < 4 && std::abs(aspect - 1) > 1e-3)
            cv::resize(bgr, bgr, {}, aspect, 1);
        const int quarterTurns = cvRound(capture_.get(cv::CAP_PROP_ORIENTATION_META) / degreesInQuarterTurn) & 3;
        if (quarterTurns != 0)
            cv::rotate(bgr, bgr, cv::ROTATE_90_CLOCKWISE + quarterTurns - 1);
        return bgr;
    }

    double seconds() const override { return capture_.get(cv::CAP_PROP_POS_MSEC) / 1000; }
    double statedRate() const override { return capture_.get(cv::CAP_PROP_FPS); }
    int statedFrames() const override { return cv::saturate_cast<int>(capture_.get(cv::CAP_PROP_FRAME_COUNT)); }

private:
    cv::VideoCapture capture_;
};

class LiveCamera : public Frames {
public:
    explicit LiveCamera(int index) : capture_(index, backend) {
        if (!capture_.isOpened())
            throw std::runtime_error("there is no such camera, or another program has it, or you may not use it");
    }

    cv::Mat next() override {
        cv::Mat bgr;
        capture_.read(bgr);
        seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - opened_).count();
        return bgr;
    }

    double seconds() const override { return seconds_; }
    double statedRate() const override { return capture_.get(cv::CAP_PROP_FPS); }

private:
#ifdef __linux__
    static constexpr int backend = cv::CAP_V4L2;
#else
    static constexpr int backend = cv::CAP_ANY;
#endif

    cv::VideoCapture capture_;
    std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();
    double seconds_ = 0;
};

/// Each run of digits is padded, so that "2" comes before "10".
std::string sortingName(const std::filesystem::path& file) {
    constexpr std::size_t width = 20;
    std::string name;
    std::size_t digits = 0;
    for (const char letter : file.filename().string() + '.') {
        const bool isDigit = letter >= '0' && letter <= '9';
        if (!isDigit && digits > 0 && digits < width)
            name.insert(name.size() - digits, width - digits, '0');
        digits = isDigit ? digits + 1 : 0;
        name += letter;
    }
    return name;
}

class PictureFolder : public Frames {
public:
    explicit PictureFolder(const std::filesystem::path& folder) {
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder))
            if (entry.is_regular_file() && cv::haveImageReader(entry.path().string()))
                files_.push_back(entry.path());
        if (files_.empty())
            throw std::runtime_error("this folder holds no pictures");
        std::ranges::sort(files_, {}, [](const auto& file) { return std::pair(sortingName(file), file); });
    }

    cv::Mat next() override {
        if (next_ == files_.size())
            return {};
        const std::filesystem::path& file = files_[next_++];
        cv::Mat bgr = cv::imread(file.string());
        if (bgr.empty())
            throw std::runtime_error(fmt::format("the picture '{}' is damaged", file.filename().string()));
        return bgr;
    }

    int statedFrames() const override { return static_cast<int>(files_.size()); }

private:
    std::vector<std::filesystem::path> files_;
    std::size_t next_ = 0;
};

} // namespace

std::unique_ptr<Frames> openFrames(const VideoSource& source) {
    if (source.isCamera())
        return std::make_unique<LiveCamera>(source.camera);
    if (std::filesystem::is_directory(source.file))
        return std::make_unique<PictureFolder>(source.file);
    return std::make_unique<VideoFile>(source.file);
}

} // namespace understudy::vision
