#include "core/live/take_recorder.h"

#include "core/base/atomic_file.h"
#include "core/live/expression_log.h"
#include "core/live/growing_bvh.h"
#include "core/math/rotation.h"
#include "core/project/export.h"
#include "core/project/load.h"

#include <fmt/format.h>

namespace understudy {
namespace {

constexpr double settlingSeconds = 0.5; ///< The frames of this long give a take its rate and its skeleton.
constexpr std::size_t mostSettlingFrames = 256;
constexpr double writingInterval = 0.25; ///< Seconds.
constexpr std::size_t mostUnwrittenFrames = 128;

/// That of the common rate that is nearest.
double usualFrameTime(double measured) {
    constexpr std::array rates{15.0, 20.0, 24.0, 25.0, 30.0, 40.0, 50.0, 60.0, 72.0, 90.0, 100.0, 120.0};
    return 1 / std::ranges::min(rates, {}, [&](double rate) { return std::abs(std::log(rate * measured)); });
}

std::filesystem::path withSuffix(std::filesystem::path file, const std::string& suffix) {
    return file.replace_extension() += pathFromUtf8(suffix);
}

bool isBvh(const std::filesystem::path& file) {
    return &formatOfFile(file) == &defaultFormat();
}

} // namespace

std::filesystem::path unusedFileName(const std::filesystem::path& file) {
    std::filesystem::path name = file;
    std::error_code ignored;
    for (int number = 2; std::filesystem::exists(name, ignored); ++number)
        name = withSuffix(file, fmt::format("-{}{}", number, toUtf8(file.extension())));
    return name;
}

/// The frames of one skeleton.
class TakeRecorder::Part {
public:
    Part(std::filesystem::path journal, double now) : journal_(std::move(journal)), writtenAt_(now) {}

    const std::filesystem::path& journal() const { return journal_; }
    bool accepts(const StreamBody* body) const { return !settled_ || body == body_.get(); }

    void add(const VmcFrame& frame, const std::shared_ptr<const StreamBody>& body) {
        body_ = body;
        if (settled_)
            return resample(frame);
        first_.push_back(frame);
        if (first_.size() == mostSettlingFrames)
            settle();
    }

    void keepUp(double now) {
        if (now - writtenAt_ < (settled_ ? writingInterval : settlingSeconds) &&
            unwritten_.size() < mostUnwrittenFrames)
            return;
        writtenAt_ = now;
        write();
    }

    /// It then holds little more than its file's name.
    void close() {
        if (!body_)
            return;
        write();
        bvh_.reset();
        body_.reset();
        last_ = {};
        unwritten_.shrink_to_fit();
    }

    /// Makes a file of another format of the journal, which it then removes.
    void convert(const std::filesystem::path& file, Diagnostics& diagnostics) {
        Diagnostics guesses;
        Take take = loadTake({.asset = {.file = journal_}, .overrides = {.up = UpAxis::Y}}, guesses);
        take.clip.curves = expressions_.curves(take.clip.frameCount());
        exportTake(std::move(take), {.file = file, .format = &formatOfFile(file)}, diagnostics);
        std::error_code ignored;
        std::filesystem::remove(journal_, ignored);
    }

    bool hasExpressions() const { return !expressions_.empty(); }

private:
    void settle() {
        double seconds = 0;
        int gaps = 0;
        for (std::size_t i = 1; i < first_.size(); ++i)
            if (const double gap = first_[i].seconds - first_[i - 1].seconds; gap <= longestStreamPause) {
                seconds += gap;
                ++gaps;
            }
        if (seconds > 0)
            frameTime_ = usualFrameTime(seconds / gaps);
        settled_ = true;
        bvh_.emplace(journal_, body_->character().skeleton, frameTime_);
        for (const VmcFrame& frame : std::exchange(first_, {}))
            resample(frame);
    }

    /// Adds the take's frames that lie between the last one received and this.
    void resample(const VmcFrame& frame) {
        constexpr double nearEnough = 0.05; // Frames. A sender's time is a float, and may be just short.
        LocalPose pose = body_->localPose(frame.pose);
        const double gap = frame.seconds - std::exchange(lastSeconds_, frame.seconds);
        const bool follows = !last_.empty() && gap <= longestStreamPause;
        const double from = position_;
        position_ = follows ? position_ + gap / frameTime_ : frames_;
        for (; frames_ <= position_ + nearEnough; ++frames_) {
            LocalPose& row = unwritten_.emplace_back(pose);
            if (follows && frames_ < position_ - nearEnough)
                for (std::size_t joint = 0; joint < row.size(); ++joint) {
                    const Transform between = interpolate(last_[joint], pose[joint],
                                                          static_cast<float>((frames_ - from) / (position_ - from)));
                    row[joint] = {between.rotation, joint == 0 ? between.translation : pose[joint].translation};
                }
            expressions_.add(frames_, frame.expressions);
        }
        last_ = std::move(pose);
    }

    void write() {
        if (!settled_)
            settle();
        if (bvh_)
            bvh_->append(std::exchange(unwritten_, {}));
    }

    std::filesystem::path journal_;
    std::shared_ptr<const StreamBody> body_;
    std::vector<VmcFrame> first_; ///< Until it is settled.
    bool settled_ = false;
    double frameTime_ = 1.0 / 60;
    std::optional<GrowingBvh> bvh_;
    ExpressionLog expressions_;
    LocalPose last_;
    double lastSeconds_ = 0;
    double position_ = 0; ///< Of `last_`, in the take's frames.
    int frames_ = 0;
    std::vector<LocalPose> unwritten_;
    double writtenAt_;
};

TakeRecorder::TakeRecorder(std::filesystem::path file) : file_(std::move(file)) {
    formatOfFile(file_);
    checkWritable(file_);
}

TakeRecorder::~TakeRecorder() = default;

void TakeRecorder::add(const VmcFrame& frame, const std::shared_ptr<const StreamBody>& body, double now) {
    if (parts_.empty() || !parts_.back()->accepts(body.get())) {
        if (!parts_.empty())
            parts_.back()->close();
        const std::filesystem::path journal = isBvh(file_) ? file_ : withSuffix(file_, ".recording.bvh");
        parts_.push_back(std::make_unique<Part>(parts_.empty() && isBvh(file_) ? file_ : unusedFileName(journal), now));
    }
    parts_.back()->add(frame, body);
}

void TakeRecorder::keepUp(double now) {
    if (!parts_.empty())
        parts_.back()->keepUp(now);
}

std::vector<std::filesystem::path> TakeRecorder::finish(Diagnostics& diagnostics) {
    std::vector<std::filesystem::path> takes;
    for (const std::unique_ptr<Part>& part : std::exchange(parts_, {})) {
        std::filesystem::path take = part->journal();
        try {
            part->close();
            if (!isBvh(file_)) {
                const std::filesystem::path file = takes.empty() ? file_ : unusedFileName(file_);
                part->convert(file, diagnostics);
                take = file;
            } else if (part->hasExpressions()) {
                diagnostics.warn({take},
                                 "a BVH cannot hold the expressions, so they are left out; VRMA, glb and FBX can");
            }
        } catch (const Error& error) {
            diagnostics.warn(error.where(), error.cause());
        }
        if (std::error_code ignored; std::filesystem::is_regular_file(take, ignored))
            takes.push_back(std::move(take));
    }
    return takes;
}

} // namespace understudy
