#include "core/io/amc/amc.h"

#include "core/base/parallel.h"
#include "core/base/user_settings.h"
#include "core/math/rotation.h"

#include <fmt/format.h>
#include <map>

namespace understudy {
namespace {

/// An AMC seldom states its rate. This is that of the CMU database, but for a few of its subjects at 60.
constexpr double usualAmcFps = 120;

/// Every bone's numbers, a row for each frame.
struct AmcTable {
    std::vector<std::size_t> columns; ///< Where each joint's numbers start in a row, and lastly the row's length.
    std::vector<float> values;
    int frames = 0;
    bool degrees = true;
    std::optional<double> fps;
};

class AmcParser {
public:
    AmcParser(const AsfSkeleton& asf, const std::filesystem::path& file, Diagnostics& diagnostics)
        : asf_(asf), file_(file), diagnostics_(diagnostics), lastFrameOf_(asf.bones.size()),
          successors_(asf.bones.size()) {
        table_.degrees = asf.degrees;
        table_.columns.push_back(0);
        for (JointIndex joint = 0; joint < asf.skeleton.size(); ++joint) {
            joints_[lowerCase(asf.skeleton[joint].name)] = joint;
            table_.columns.push_back(table_.columns.back() + asf.bones[joint].freedoms.size());
        }
    }

    AmcTable parse(std::string_view text, const Progress& progress) {
        constexpr std::size_t linesPerReport = 65536;
        LineReader lines(text);
        while (const std::optional<Line> line = lines.next()) {
            line_ = *line;
            const std::string_view word = takeAcclaimWord(line_.text);
            const bool isLast = std::ranges::all_of(lines.rest(), isSpace);
            if (word.starts_with(':'))
                readKeyword(word);
            else if (!word.empty() && !readEntry(word, isLast))
                break;
            if (line_.number % linesPerReport == 0)
                progress.report(1 - static_cast<float>(lines.rest().size()) / static_cast<float>(text.size()));
        }
        finish();
        return std::move(table_);
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const { throw Error({file_, line_.number}, cause); }

    void readKeyword(std::string_view word) {
        if (equalsIgnoringCase(word, ":degrees") || equalsIgnoringCase(word, ":radians"))
            table_.degrees = equalsIgnoringCase(word, ":degrees");
        if (!equalsIgnoringCase(word, ":samples-per-second"))
            return;
        table_.fps = acclaimNumber(takeAcclaimWord(line_.text), file_, line_.number);
        if (*table_.fps * limits::longestFrameTime < 1 || *table_.fps * limits::shortestFrameTime > 1)
            refuse(fmt::format("{} samples a second is no usable rate", *table_.fps));
    }

    /// A frame's number, or a bone's. Returns false for a last line that is cut short.
    bool readEntry(std::string_view word, bool isLast) {
        // Every frame lists its bones in one order, so the one that followed last time is tried first.
        JointIndex joint = successors_[previous_];
        if (word != asf_.skeleton[joint].name) {
            const auto found = joints_.find(lowerCase(word));
            joint = found == joints_.end() ? noJoint : found->second;
        }
        if (joint != noJoint) {
            previous_ = successors_[previous_] = joint;
            return readNumbers(joint, isLast);
        }
        std::string_view rest = line_.text;
        if (const std::optional<std::int64_t> number = parseInteger(word); number && takeAcclaimWord(rest).empty())
            startFrame(*number, isLast);
        else if (table_.frames == 0)
            refuse(fmt::format("this is no AMC motion: expected a frame's number, not {}", excerpt(word)));
        else if (!isLast || table_.frames == 1)
            throw Error({file_, line_.number}, fmt::format("its skeleton has no bone {}", excerpt(word)),
                        {{"name the right ASF", UserSetting::Skeleton}});
        return true;
    }

    /// A bone that a frame leaves out keeps its numbers.
    void startFrame(std::int64_t number, bool isLast) {
        if (table_.frames > 0 && !isLast &&
            (number == std::numeric_limits<std::int64_t>::min() || number - 1 != number_) &&
            !std::exchange(warnedOfNumbers_, true))
            diagnostics_.warn({file_, line_.number}, fmt::format("frame {} follows frame {}; the frames are played in "
                                                                 "the file's order, one after the other",
                                                                 number, number_));
        number_ = number;
        const std::int64_t transforms = std::int64_t{table_.frames + 1} * asf_.skeleton.size();
        if (table_.frames == limits::frames || transforms > limits::transforms)
            refuse(fmt::format("there are more than {} frames, or {} of frames times bones", limits::frames,
                               limits::transforms));
        if (table_.frames > 0 && bonesInFrame_ == 0)
            refuse("the frame before this one has no bones");
        if (table_.frames == 1)
            bonesInFirstFrame_ = bonesInFrame_;
        else if (table_.frames > 1 && bonesInFrame_ < bonesInFirstFrame_ && !std::exchange(warnedOfBones_, true))
            diagnostics_.warn({file_, line_.number},
                              "the frame before this one lacks some bones, which keep their last pose");
        const std::size_t row = table_.columns.back();
        table_.values.resize(table_.values.size() + row);
        if (table_.frames++ > 0)
            std::copy_n(table_.values.end() - 2 * row, row, table_.values.end() - row);
        bonesInFrame_ = 0;
    }

    bool readNumbers(JointIndex joint, bool isLast) {
        const std::string& name = asf_.skeleton[joint].name;
        if (table_.frames == 0 || lastFrameOf_[joint] == table_.frames)
            refuse(fmt::format("expected a frame's number before this {}", excerpt(name)));
        const std::size_t wanted = asf_.bones[joint].freedoms.size();
        const std::size_t start = table_.values.size() - table_.columns.back() + table_.columns[joint];
        std::size_t count = 0;
        for (std::string_view word = takeAcclaimWord(line_.text); !word.empty(); word = takeAcclaimWord(line_.text))
            if (count++ < wanted)
                table_.values[start + count - 1] = acclaimNumber(word, file_, line_.number);
        if (count < wanted && isLast && table_.frames > 1)
            return false;
        if (count != wanted)
            refuse(fmt::format("{} has {} numbers here, and {} in its skeleton", excerpt(name), count, wanted));
        lastFrameOf_[joint] = table_.frames;
        ++bonesInFrame_;
        return true;
    }

    void finish() {
        if (table_.frames > 1 && bonesInFrame_ < bonesInFirstFrame_ && (!warnedOfBones_ || bonesInFrame_ == 0)) {
            --table_.frames;
            diagnostics_.warn({file_, line_.number}, "the file ends within a frame, which is left out");
        } else if (table_.frames == 0 || bonesInFrame_ == 0) {
            throw Error({file_}, "this is no AMC motion: it has no frames");
        }
        for (JointIndex joint = 0; joint < asf_.skeleton.size(); ++joint)
            if (lastFrameOf_[joint] == 0 && !asf_.bones[joint].freedoms.empty())
                return diagnostics_.warn({file_}, fmt::format("no frame moves {}, which its skeleton lets move; it "
                                                              "stays at rest, as do any others like it",
                                                              excerpt(asf_.skeleton[joint].name)));
    }

    const AsfSkeleton& asf_;
    const std::filesystem::path& file_;
    Diagnostics& diagnostics_;
    std::map<std::string, JointIndex> joints_; ///< By name, in lower case.
    std::vector<int> lastFrameOf_;             ///< Counted from 1.
    std::vector<JointIndex> successors_;
    JointIndex previous_ = 0;
    AmcTable table_;
    Line line_; ///< What is left of it.
    std::int64_t number_ = 0;
    int bonesInFrame_ = 0;
    int bonesInFirstFrame_ = 0;
    bool warnedOfNumbers_ = false;
    bool warnedOfBones_ = false;
};

/// A bone's numbers are a motion M in its own axes C, so in the world's axes it moves by C M inv(C). The root's
/// C is its `orientation`, which turns the whole motion about its `position`.
void poseBone(const AsfSkeleton& asf, JointIndex joint, const float* numbers, bool degrees, LocalPoseRef pose) {
    const AsfBone& bone = asf.bones[joint];
    Transform motion;
    for (const Freedom freedom : bone.freedoms) {
        const float value = *numbers++;
        const int axis = static_cast<int>(freedom) % 3;
        if (freedom <= Freedom::TZ)
            motion.translation[axis] = value;
        else if (freedom <= Freedom::RZ)
            motion.rotation = rotationAbout(Vec3::Unit(axis), degrees ? radians(value) : value) * motion.rotation;
        else
            for (const JointIndex child : asf.skeleton.children(joint))
                pose[child].translation += bone.direction * value;
    }
    pose[joint].rotation =
        (bone.axes * motion.rotation * (joint == 0 ? Quat::Identity() : bone.axes.conjugate())).normalized();
    pose[joint].translation += bone.axes * motion.translation;
}

} // namespace

Clip parseAmc(std::string_view text, const AsfSkeleton& asf, const std::filesystem::path& file,
              std::optional<double> fps, Diagnostics& diagnostics, const Progress& progress) {
    const AmcTable table = AmcParser(asf, file, diagnostics).parse(text, progress);
    if (!fps && !table.fps)
        diagnostics.note({file},
                         fmt::format("frame rate: {} frames a second, as is usual for an AMC, which states "
                                     "none",
                                     usualAmcFps),
                         {{"give another", UserSetting::FrameRate}});
    Clip clip(restPose(asf.skeleton), table.frames, 1 / fps.value_or(table.fps.value_or(usualAmcFps)));
    constexpr std::size_t framesPerRun = 512;
    parallelFor(table.frames, framesPerRun, [&](std::size_t begin, std::size_t end) {
        for (std::size_t frame = begin; frame < end; ++frame)
            for (JointIndex joint = 0; joint < asf.skeleton.size(); ++joint)
                poseBone(asf, joint, table.values.data() + frame * table.columns.back() + table.columns[joint],
                         table.degrees, clip.frame(frame));
    });
    return clip;
}

} // namespace understudy
