#include "ui/viewport/frame_sink.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "ui/widgets/text.h"

#include <QBuffer>
#include <QFile>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <fmt/format.h>
#include <future>

namespace understudy::ui {
namespace {

namespace fs = std::filesystem;

constexpr int momentMs = 15;

class PictureSequence : public FrameSink {
public:
    PictureSequence(fs::path folder, std::string stem) : folder_(std::move(folder)), stem_(std::move(stem)) {
        std::error_code failure;
        if (!folder_.empty())
            fs::create_directories(folder_, failure);
        if (failure)
            throw Error({folder_}, "cannot make this folder for the pictures: " + failure.message());
    }

    bool ready() override {
        if (writing_.valid() && writing_.wait_for(std::chrono::milliseconds(momentMs)) == std::future_status::ready)
            writing_.get();
        return !writing_.valid();
    }

    void write(const QImage& picture, int frame) override {
        const fs::path file = folder_ / pathFromUtf8(fmt::format("{}_{:04}.png", stem_, frame));
        writing_ = std::async(std::launch::async, [picture, file] {
            constexpr int quickCompression = 70;
            QBuffer png;
            if (!png.open(QIODevice::WriteOnly) || !picture.save(&png, "PNG", quickCompression))
                throw Error({file}, "the picture could not be encoded");
            writeFile(file, {png.data().constData(), static_cast<std::size_t>(png.size())});
        });
    }

    bool finish() override { return ready(); }

private:
    fs::path folder_;
    std::string stem_;
    std::future<void> writing_;
};

QStringList encoderOptions(const QString& ending) {
    // Players want even sides and 4:2:0 colour.
    QStringList options{"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p"};
    return options + (ending == ".webm" ? QStringList{"-crf", "28", "-b:v", "0"} : QStringList{"-crf", "17"});
}

/// ffmpeg writes into a temporary folder, and the video takes its place only when it is whole.
class Video : public FrameSink {
public:
    Video(fs::path output, const QString& ending, double framesPerSecond)
        : output_(std::move(output)), ending_(ending), framesPerSecond_(framesPerSecond) {
        if (ffmpegProgram().isEmpty())
            throw Error({output_}, "a video needs ffmpeg, which is not installed. Install it, or name a folder or a "
                                   ".png file to record pictures");
        checkWritable(output_);
        if (!folder_.isValid())
            throw Error({output_}, "no temporary folder for the video: " + folder_.errorString().toStdString());
    }

    ~Video() override {
        encoder_.kill();
        encoder_.waitForFinished();
    }

    bool ready() override {
        if (started_ && encoder_.state() == QProcess::NotRunning)
            fail();
        if (encoder_.bytesToWrite() > 0)
            encoder_.waitForBytesWritten(momentMs);
        return encoder_.bytesToWrite() == 0;
    }

    void write(const QImage& picture, int /*frame*/) override {
        if (!std::exchange(started_, true))
            start(picture.size());
        const QImage bytes = picture.convertToFormat(QImage::Format_RGBX8888);
        encoder_.write(reinterpret_cast<const char*>(bytes.constBits()), bytes.sizeInBytes());
    }

    bool finish() override {
        encoder_.closeWriteChannel();
        if (encoder_.state() != QProcess::NotRunning && !encoder_.waitForFinished(momentMs))
            return false;
        if (encoder_.exitStatus() != QProcess::NormalExit || encoder_.exitCode() != 0)
            fail();
        if (ending_ == ".gif" && !std::exchange(colouring_, true)) {
            run({"-i", folder_.filePath("frames.mov"), "-i", folder_.filePath("palette.png"), "-lavfi", "paletteuse",
                 draft()});
            return false;
        }
        QFile video(draft());
        if (!video.open(QFile::ReadOnly))
            fail();
        const QByteArray bytes = video.readAll();
        writeFile(output_, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
        return true;
    }

private:
    QString draft() const { return folder_.filePath("video" + ending_); }

    void start(QSize size) {
        const QString input = QString("-f rawvideo -pixel_format rgb0 -video_size %1x%2 -framerate %3 -i -")
                                  .arg(size.width())
                                  .arg(size.height())
                                  .arg(framesPerSecond_);
        run(input.split(' ') + (ending_ == ".gif" ? gifFramesAndPalette() : encoderOptions(ending_) << draft()));
    }

    /// A GIF's palette is known only after its last frame. Until then its frames wait on disk, and not in memory.
    QStringList gifFramesAndPalette() const {
        const QString rate = QString("fps=%1").arg(std::min(framesPerSecond_, 25.0));
        return QStringList{"-vf", rate, "-c:v", "qtrle", folder_.filePath("frames.mov")} +
               QStringList{"-vf", rate + ",palettegen", folder_.filePath("palette.png")};
    }

    void run(const QStringList& arguments) {
        encoder_.start(ffmpegProgram(), QStringList{"-loglevel", "error"} + arguments);
        if (!encoder_.waitForStarted())
            fail();
    }

    [[noreturn]] void fail() {
        const QString complaint = QString::fromUtf8(encoder_.readAllStandardError()).trimmed();
        throw Error({output_},
                    "ffmpeg failed: " + (complaint.isEmpty() ? encoder_.errorString() : complaint).toStdString());
    }

    fs::path output_;
    QString ending_;
    double framesPerSecond_;
    QTemporaryDir folder_;
    QProcess encoder_;
    bool started_ = false;
    bool colouring_ = false; ///< A GIF's second pass has begun.
};

} // namespace

QString ffmpegProgram() {
    return QStandardPaths::findExecutable("ffmpeg");
}

std::unique_ptr<FrameSink> openFrameSink(const fs::path& output, double framesPerSecond) {
    const QString ending = pathText(output.extension()).toLower();
    if (QStringList{".mp4", ".mov", ".mkv", ".webm", ".gif", ".avi"}.contains(ending))
        return std::make_unique<Video>(output, ending, framesPerSecond);
    if (ending == ".png")
        return std::make_unique<PictureSequence>(output.parent_path(), toUtf8(output.stem()));
    return std::make_unique<PictureSequence>(output, "frame");
}

} // namespace understudy::ui
