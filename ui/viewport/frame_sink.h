#pragma once

#include <QImage>
#include <filesystem>
#include <memory>

namespace understudy::ui {

/// Where a recording goes. Every call may throw Error. Destroying it before it has finished leaves no part of a file.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    /// False while the last frame is still being written. It may wait for a moment, as may finish().
    virtual bool ready() = 0;
    /// Every picture has the first one's size, and is Format_RGB32.
    virtual void write(const QImage& picture, int frame) = 0;
    /// Call until it is true.
    virtual bool finish() = 0;
};

/// A video or numbered pictures, as Viewport::playblast describes.
std::unique_ptr<FrameSink> openFrameSink(const std::filesystem::path& output, double framesPerSecond);

/// Empty when it is not installed.
QString ffmpegProgram();

} // namespace understudy::ui
