#include "core/live/growing_bvh.h"

#include "core/io/bvh/bvh_writer.h"

#include <cerrno>
#include <fmt/format.h>

namespace understudy {

GrowingBvh::GrowingBvh(std::filesystem::path file, const Skeleton& skeleton, double frameTime)
    : file_(std::move(file)), skeleton_(skeleton.joints(), {.metresPerUnit = 0.01}), frameTime_(frameTime) {}

void GrowingBvh::append(std::span<const LocalPose> poses) {
    constexpr std::string_view countLabel = "\nFrames: ";
    if (poses.empty())
        return;
    Clip clip = Clip::uninitialised(skeleton_.size(), static_cast<int>(poses.size()), frameTime_);
    for (std::size_t frame = 0; frame < poses.size(); ++frame)
        std::ranges::copy(poses[frame], clip.frame(frame).begin());
    Diagnostics unheard;
    const std::string whole = formatBvh(
        skeleton_, clip, unheard, {.precision = 4, .rotationOrder = RotationOrder::ZXY, .marksCentimetres = true});
    const std::string_view text = whole;
    const std::size_t count = text.find(countLabel) + countLabel.size();
    const std::size_t countEnd = text.find('\n', count);
    const std::size_t rows = text.find('\n', countEnd + 1) + 1;
    const auto writeCount = [this] { stream_ << fmt::format("{:<10}", frames_); };
    if (frames_ == 0) {
        stream_.open(file_, std::ios::binary);
        stream_ << text.substr(0, count);
        countPlace_ = static_cast<std::streamoff>(count);
        writeCount();
        stream_ << text.substr(countEnd, rows - countEnd);
    }
    frames_ += poses.size();
    stream_ << text.substr(rows);
    stream_.seekp(countPlace_);
    writeCount();
    if (!stream_.seekp(0, std::ios::end).flush())
        throw Error({file_}, fmt::format("cannot write the recording: {}", std::generic_category().message(errno)));
}

} // namespace understudy
