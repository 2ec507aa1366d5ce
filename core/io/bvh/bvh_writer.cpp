#include "core/io/bvh/bvh_writer.h"

#include "core/anim/export_space.h"
#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/io/bvh/channel_names.h"
#include "core/io/bvh/header_parser.h"
#include "core/io/bvh/row_writer.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace understudy {
namespace bvh {
namespace {

/// A name cannot be quoted, so what would end it is replaced.
std::string writableName(const Skeleton& skeleton, JointIndex joint) {
    std::string name(trimmed(skeleton[joint].name));
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < ' ' || c == '{' || c == '}'; }, '_');
    return name.empty() || name.size() > limits::nameBytes ? fmt::format("joint_{}", joint) : name;
}

/// Takes off the rounding of a trip through metres, so that 93.9915 does not come back as 93.991501.
double tidyLength(double length, double scale) {
    for (int decimals = 0; decimals < 6; ++decimals) {
        const double step = std::pow(10.0, -decimals);
        if (const double rounded = std::round(length / step) * step; std::abs(rounded - length) <= 2e-7 * scale)
            return rounded;
    }
    return length;
}

class HierarchyPrinter {
public:
    HierarchyPrinter(double unitsPerMetre, int precision) : unitsPerMetre_(unitsPerMetre), format_(precision) {}

    void add(const OutputJoint& joint, std::string_view name) {
        closeDownTo(static_cast<std::size_t>(joint.depth));
        open(fmt::format("{} {}", joint.depth == 0 ? "ROOT" : "JOINT", name), joint.offset, joint.endSite);
        std::string channels = fmt::format("CHANNELS {}", joint.channels.size());
        for (const Channel channel : joint.channels)
            channels.append(" ").append(channelNames[static_cast<int>(channel)]);
        line(channels);
    }

    std::string finish() {
        closeDownTo(0);
        return std::move(text_);
    }

private:
    void line(std::string_view content) { text_.append(endSites_.size(), '\t').append(content).append("\n"); }

    void open(std::string_view title, const Vec3& offset, const std::optional<Vec3>& endSite) {
        line(title);
        line("{");
        endSites_.push_back(endSite);
        const double scale = offset.cwiseAbs().maxCoeff() * unitsPerMetre_;
        const auto part = [&](int axis) { return format_.text(tidyLength(offset[axis] * unitsPerMetre_, scale)); };
        line(fmt::format("OFFSET {} {} {}", part(0), part(1), part(2)));
    }

    void closeDownTo(std::size_t depth) {
        while (endSites_.size() > depth) {
            if (const std::optional<Vec3> tip = std::exchange(endSites_.back(), std::nullopt))
                open("End Site", *tip, std::nullopt);
            endSites_.pop_back();
            line("}");
        }
    }

    double unitsPerMetre_;
    FixedFormat format_;
    std::string text_ = "HIERARCHY\n";
    std::vector<std::optional<Vec3>> endSites_; ///< One for each open brace.
};

std::string hierarchyText(const Skeleton& skeleton, const std::vector<OutputJoint>& joints, HierarchyPrinter printer,
                          const Location& where, Diagnostics& diagnostics) {
    for (const OutputJoint& joint : joints) {
        const std::string name = writableName(skeleton, joint.source);
        if (name != skeleton[joint.source].name)
            diagnostics.warn(where, fmt::format("a BVH cannot hold the name {}, so that joint is called {}",
                                                excerpt(skeleton[joint.source].name), excerpt(name)));
        printer.add(joint, name);
    }
    return printer.finish();
}

std::string frameTimeText(double seconds, bool marksCentimetres) {
    if (!(seconds >= limits::shortestFrameTime && seconds <= limits::longestFrameTime))
        throw UsageError(fmt::format("the frame time is {:g}; choose {:f} to {:g} seconds", seconds,
                                     limits::shortestFrameTime, limits::longestFrameTime));
    std::string text = fmt::format("{:.{}f}", seconds, frameTimeDecimals);
    if (marksCentimetres)
        return text.append(centimetreMark);
    text.resize(std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
    return text;
}

void writeText(const Skeleton& skeleton, const Clip& clip, const BvhWriteOptions& options, const TextSink& sink,
               const Location& where, Diagnostics& diagnostics, const Progress& progress) {
    if (skeleton.size() == 0)
        throw Error(where, "there is no skeleton to write");
    const Clip still(restPose(skeleton), 1, clip.frameTime());
    const Clip& motion = clip.empty() ? still : clip;
    const OutputFrames frames{motion, framesToExport(motion, options.frames),
                              options.leadingPose ? LocalPoseView(*options.leadingPose) : LocalPoseView()};
    if (motion.jointCount() != skeleton.size() ||
        (options.leadingPose && std::ssize(frames.leading) != skeleton.size()))
        throw Error(where, "the motion belongs to another skeleton");
    const FixedFormat format(options.precision);
    const ExportSpace space(skeleton.space(), options.metresPerUnit);
    const std::string frameTime = frameTimeText(options.frameTime.value_or(clip.frameTime()), options.marksCentimetres);

    const std::vector<OutputJoint> joints = planOutput(skeleton, frames, options, where, diagnostics);
    sink(hierarchyText(skeleton, joints, {space.unitsPerMetre, std::max(options.precision, 6)}, where, diagnostics));
    sink(fmt::format("MOTION\nFrames: {}\nFrame Time: {}\n", frames.size(), frameTime));
    writeRows(joints, frames, space.unitsPerMetre, format, sink, progress);
}

} // namespace
} // namespace bvh

void writeBvh(const std::filesystem::path& file, const Skeleton& skeleton, const Clip& clip, Diagnostics& diagnostics,
              const BvhWriteOptions& options, const Progress& progress) {
    AtomicFile output(file);
    const bvh::TextSink sink = [&](std::string_view text) { output.write(text); };
    bvh::writeText(skeleton, clip, options, sink, {file}, diagnostics, progress);
    output.commit();
}

std::string formatBvh(const Skeleton& skeleton, const Clip& clip, Diagnostics& diagnostics,
                      const BvhWriteOptions& options) {
    std::string all;
    const bvh::TextSink sink = [&](std::string_view text) { all += text; };
    bvh::writeText(skeleton, clip, options, sink, {}, diagnostics, {});
    return all;
}

} // namespace understudy
