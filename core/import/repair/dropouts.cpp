#include "core/import/repair/dropouts.h"

#include "core/anim/frame_runs.h"
#include "core/base/parallel.h"
#include "core/math/rotation.h"
#include "core/math/statistics.h"

#include <mutex>

// A fault is a run of frames that is entered and left by jumps far larger than the steps around it. Fast motion has
// large steps too, but takes more than one of them; a cut between two shots has one jump, and does not come back. An
// animator may snap to a pose and back on purpose, so keyed motion has a fault only where nobody could see a pose.
namespace understudy {
namespace {

/// The least that counts as a jump: a size, and a speed, so that a slow frame rate's steps are none.
struct LeastJump {
    float size;
    float speed;
};
constexpr LeastJump leastTurn{radians(25), radians(700)}; ///< Radians, and radians a second.
constexpr LeastJump leastShift{0.06F, 4};                 ///< Leg lengths, and leg lengths a second.
constexpr float leastJumpOfPose = radians(30);            ///< Summed over all joints.
constexpr float leastCatchUp = radians(2); ///< Likewise. Slow motion in rounded numbers repeats its frames too.
constexpr float jumpOverSteps = 4;         ///< How many of the steps around it a jump exceeds.
/// Times the least speed of a jump. A pitcher's elbow reaches 2,400 degrees a second.
constexpr float beyondAnyLimb = 4;
constexpr double longestFlickerSeconds = 0.051;
constexpr double longestSpikeSeconds = 0.15;
constexpr double longestLossSeconds = 2; ///< Of a joint that stands at one value meanwhile.
constexpr double longestStallSeconds = 0.5;

enum class Track : std::uint8_t { Rotation, Translation };

struct Fault {
    FrameRange frames;
    JointIndex joint = noJoint;
    Track track = Track::Rotation;
};

/// Close to the angle, and much quicker to find: the chord between unit quaternions is about half of it.
float turnBetween(const Quat& a, const Quat& b) {
    return 2 * std::sqrt(std::min((a.coeffs() - b.coeffs()).squaredNorm(), (a.coeffs() + b.coeffs()).squaredNorm()));
}

int framesLasting(double seconds, const Clip& clip) {
    return static_cast<int>(std::clamp(seconds / clip.frameTime(), 2.0, 1e4));
}

/// The larger of the median steps before and after `run`. `distance` compares two frames.
template <class Distance>
float stepAround(FrameRange run, const Clip& clip, Distance distance) {
    float largest = 0;
    for (const int first : {run.begin - 4, run.end}) {
        std::vector<float> steps;
        for (int frame = std::max(first, 0); frame < std::min(first + 3, clip.frameCount() - 1); ++frame)
            steps.push_back(distance(frame, frame + 1));
        largest = std::max(largest, quantile(steps, steps.size() == 2 ? 0 : 0.5F)); // The lesser of two.
    }
    return largest;
}

/// From the frame before the run to the one after it; held where the clip has only one of them.
void bridge(const Fault& fault, Clip& clip) {
    const int before = fault.frames.begin > 0 ? fault.frames.begin - 1 : fault.frames.end;
    const int after = fault.frames.end < clip.frameCount() ? fault.frames.end : before;
    for (int frame = fault.frames.begin; frame < fault.frames.end; ++frame) {
        const float t =
            static_cast<float>(frame - fault.frames.begin + 1) / static_cast<float>(fault.frames.size() + 1);
        const Transform between = interpolate(clip.frame(before)[fault.joint], clip.frame(after)[fault.joint], t);
        Transform& local = clip.frame(frame)[fault.joint];
        if (fault.track == Track::Rotation)
            local.rotation = between.rotation;
        else
            local.translation = between.translation;
    }
}

class FaultFinder {
public:
    FaultFinder(const Skeleton& skeleton, float size, bool keyed, const Clip& clip)
        : skeleton_(skeleton), size_(size), keyed_(keyed), clip_(clip) {}

    /// Frames in which no joint is turned. Many takes begin with one on purpose, or with several at standing height.
    std::vector<FrameRange> zeroRows() const {
        std::vector<FrameRange> runs = runsWhere(clip_.frameCount(), [&](int frame) { return isZeroRow(frame); });
        std::erase_if(runs, [&](FrameRange run) {
            const float least = std::max(leastJumpOfPose, stepOfPoseAround(run) * jumpOverSteps / 2);
            const bool jumpsIn = run.begin == 0 || poseDistance(run.begin - 1, run.begin) > least;
            const bool jumpsOut = run.end == clip_.frameCount() || poseDistance(run.end - 1, run.end) > least;
            const bool atAnEnd = run.begin == 0 || run.end == clip_.frameCount();
            const auto isAtOrigin = [&](int frame) { return clip_.frame(frame)[0].translation.isZero(); };
            const bool losesPlace = isAtOrigin(run.begin) && (atAnEnd || !isAtOrigin(run.begin - 1));
            const bool isHeldKey = (keyed_ || stepOfPoseAround(run) == 0) && !isFlicker(run);
            const bool meant = run.end == 1 || ((atAnEnd || isHeldKey) && !losesPlace);
            return !jumpsIn || !jumpsOut || meant || run.size() == clip_.frameCount();
        });
        return runs;
    }

    /// Frames that repeat the one before, after which the motion is where it would have been without them. A clip
    /// that has many is animated in steps.
    std::vector<FrameRange> stalls() const {
        std::vector<FrameRange> runs = runsWhere(clip_.frameCount(), [&](int frame) { return repeats(frame); });
        if (10 * std::ssize(runs) > clip_.frameCount())
            return {};
        std::erase_if(runs, [&](FrameRange run) {
            if (run.begin < 2 || run.end + 1 >= clip_.frameCount() ||
                run.size() > framesLasting(longestStallSeconds, clip_))
                return true;
            const float before = poseDistance(run.begin - 2, run.begin - 1);
            const float after = poseDistance(run.end, run.end + 1);
            // A pause is left by a step like the next. A dropout is left by a longer one, though by less than its
            // frames' worth where the motion turns back.
            const float step = std::min(before, after);
            const float least =
                std::max({leastCatchUp, 1.1F * after, std::min(0.5F * float(run.size()), jumpOverSteps) * step});
            // A hold that ends in a cut is left by far more.
            const float most = 1.5F * float(run.size() + 1) * std::max(before, after);
            const float leaving = poseDistance(run.end - 1, run.end);
            return step <= 0.25F * std::max(before, after) || leaving < least || leaving > most;
        });
        return runs;
    }

    /// In order of their first frames.
    std::vector<Fault> spikes() const {
        std::vector<Fault> all;
        std::mutex mutex;
        const std::array least{leastJump(Track::Rotation), leastJump(Track::Translation)};
        parallelFor(clip_.frameCount(), 4096, [&](std::size_t begin, std::size_t end) {
            for (int frame = std::max(static_cast<int>(begin), 1); frame < static_cast<int>(end); ++frame)
                for (JointIndex joint = nextToJump(frame, 0, least); joint < skeleton_.size();
                     joint = nextToJump(frame, joint + 1, least))
                    for (const Track track : {Track::Rotation, Track::Translation})
                        if (distance(joint, track, frame - 1, frame) > least[static_cast<int>(track)])
                            if (const std::optional<Fault> fault = spikeFrom(frame, joint, track)) {
                                const std::scoped_lock lock(mutex);
                                all.push_back(*fault);
                            }
        });
        std::ranges::sort(all, {}, [](const Fault& one) { return std::tuple(one.joint, one.track, one.frames.begin); });
        // The good frames between two spikes are entered and left by jumps too.
        std::vector<Fault> kept;
        for (const Fault& fault : all)
            if (kept.empty() || kept.back().joint != fault.joint || kept.back().track != fault.track ||
                kept.back().frames.end < fault.frames.begin)
                kept.push_back(fault);
        return kept;
    }

private:
    bool isFlicker(FrameRange run) const { return run.size() * clip_.frameTime() < longestFlickerSeconds; }

    float leastJump(Track track) const {
        const LeastJump& least = track == Track::Rotation ? leastTurn : leastShift;
        return std::max(least.size, least.speed * static_cast<float>(clip_.frameTime()));
    }

    float distance(JointIndex joint, Track track, int a, int b) const {
        const Transform& from = clip_.frame(a)[joint];
        const Transform& to = clip_.frame(b)[joint];
        return track == Track::Rotation ? turnBetween(from.rotation, to.rotation)
                                        : (from.translation - to.translation).norm() / size_;
    }

    /// The first from `joint` on whose step into the frame is more than half of the least jump, or the number of
    /// joints.
    [[gnu::flatten]] JointIndex nextToJump(int frame, JointIndex joint, const std::array<float, 2>& least) const {
        const LocalPoseView from = clip_.frame(frame - 1);
        const LocalPoseView to = clip_.frame(frame);
        const float chord = least[0] / 4;
        const float shift = least[1] * size_ / 2;
        while (joint < skeleton_.size() &&
               (from[joint].rotation.coeffs() - to[joint].rotation.coeffs()).squaredNorm() < chord * chord &&
               (from[joint].translation - to[joint].translation).squaredNorm() < shift * shift)
            ++joint;
        return joint;
    }

    float poseDistance(int a, int b) const {
        float sum = 0;
        for (JointIndex joint = 0; joint < skeleton_.size(); ++joint)
            sum += distance(joint, Track::Rotation, a, b) + distance(joint, Track::Translation, a, b);
        return sum;
    }

    float stepOfPoseAround(FrameRange run) const {
        return stepAround(run, clip_, [&](int a, int b) { return poseDistance(a, b); });
    }

    bool isZeroRow(int frame) const {
        for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
            const Quat& turn = clip_.frame(frame)[joint].rotation;
            if (turnBetween(turn, skeleton_[joint].rest.rotation) > 1e-5F && !turn.vec().isZero())
                return false;
        }
        return true;
    }

    bool repeats(int frame) const {
        return frame > 0 && std::ranges::equal(
                                clip_.frame(frame - 1), clip_.frame(frame), [](const Transform& a, const Transform& b) {
                                    return a.rotation.coeffs() == b.rotation.coeffs() && a.translation == b.translation;
                                });
    }

    /// True when neither a body nor an animator would make these two jumps. `step` is the usual one around them.
    bool isNoMotion(const Fault& fault, float jump, float step) const {
        const auto apart = [&](int a, int b) {
            return distance(fault.joint, fault.track, std::max(a, 0), std::min(b, clip_.frameCount() - 1));
        };
        const int begin = fault.frames.begin;
        const int end = fault.frames.end;
        for (const int edge : {begin, end})
            if (std::max(apart(edge - 2, edge), apart(edge - 1, edge + 1)) > 1.4F * apart(edge - 1, edge))
                return false; // It goes on the same way for a second frame.
        float within = 0;
        for (int frame = begin + 1; frame < end; ++frame)
            within = std::max(within, apart(frame - 1, frame));
        const float speed = jump / static_cast<float>(clip_.frameTime()) /
                            (fault.track == Track::Rotation ? leastTurn : leastShift).speed;
        // No captured joint is ever quite still.
        if (constexpr float still = 1e-5F; keyed_ || step < still)
            return isFlicker(fault.frames) ? speed > beyondAnyLimb : speed > 2 * beyondAnyLimb && within > still;
        return speed > beyondAnyLimb || 3 * std::max({apart(begin - 2, begin - 1), within, apart(end, end + 1)}) < jump;
    }

    std::optional<Fault> spikeFrom(int begin, JointIndex joint, Track track) const {
        const auto apart = [&](int a, int b) { return distance(joint, track, a, b); };
        const int last = std::min(begin + framesLasting(longestLossSeconds, clip_), clip_.frameCount() - 1);
        const bool atZero = track == Track::Rotation ? clip_.frame(begin)[joint].rotation.vec().isZero() ||
                                                           turnBetween(clip_.frame(begin)[joint].rotation,
                                                                       skeleton_[joint].rest.rotation) < 1e-5F
                                                     : clip_.frame(begin)[joint].translation.isZero();
        for (int end = begin + 1; end <= last; ++end) {
            const bool lost = atZero && apart(begin, end - 1) == 0;
            if (end - begin > framesLasting(longestSpikeSeconds, clip_) && !lost)
                break;
            const float jump = std::min(apart(begin - 1, begin), apart(end - 1, end));
            if (jump < 0.7F * leastJump(track))
                continue;
            const float step = stepAround({begin, end}, clip_, apart);
            const float travel = 1.5F * step * static_cast<float>(end - begin + 1);
            const bool comesBack = apart(begin - 1, end) < 0.3F * jump + travel;
            if (jump > jumpOverSteps * step && comesBack && isNoMotion({{begin, end}, joint, track}, jump, step))
                return Fault{{begin, end}, joint, track};
        }
        return std::nullopt;
    }

    const Skeleton& skeleton_;
    float size_;
    bool keyed_;
    const Clip& clip_;
};

std::vector<FrameRange> mergedRanges(std::vector<FrameRange> ranges) {
    std::ranges::sort(ranges, {}, &FrameRange::begin);
    std::vector<FrameRange> merged;
    for (const FrameRange& range : ranges) {
        if (merged.empty() || merged.back().end < range.begin)
            merged.push_back(range);
        merged.back().end = std::max(merged.back().end, range.end);
    }
    return merged;
}

} // namespace

std::vector<FrameRange> bridgeDropouts(Asset& asset, float size, std::optional<int> spared) {
    const Skeleton& skeleton = asset.skeleton;
    Clip& clip = asset.clip;
    if (clip.frameCount() < 3 || size <= 0)
        return {};
    std::vector<FrameRange> changed;
    const auto mend = [&](const Fault& fault) {
        if (spared >= fault.frames.begin && spared < fault.frames.end)
            return;
        bridge(fault, clip);
        changed.push_back(fault.frames);
    };
    const auto mendPoses = [&](const std::vector<FrameRange>& runs) {
        for (const FrameRange& run : runs)
            for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
                for (const Track track : {Track::Rotation, Track::Translation})
                    mend({run, joint, track});
    };
    const FaultFinder finder(skeleton, size, asset.inCoreSpace, clip);
    mendPoses(finder.zeroRows());
    mendPoses(finder.stalls());
    std::ranges::for_each(finder.spikes(), mend);
    return mergedRanges(std::move(changed));
}

} // namespace understudy
