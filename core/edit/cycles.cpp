#include "core/edit/lookup.h"
#include "core/edit/loops.h"
#include "core/edit/mirror.h"
#include "core/edit/operations.h"
#include "core/edit/routes.h"
#include "core/math/rotation.h"
#include "core/rig/chains.h"

#include <fmt/format.h>
#include <numeric>

namespace understudy::edits {
namespace {

/// Frames `first` and `last` show the same moment of the cycle.
struct Cycle {
    int first = 0;
    int last = 0;
};

using PoseFeatures = std::vector<float>;

float squaredGap(const PoseFeatures& a, const PoseFeatures& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus{},
                                 [](float x, float y) { return (x - y) * (x - y); });
}

/// Finds the frames that are most alike, relative to the movement between them, so that standing still scores badly.
class CycleSearch {
public:
    CycleSearch(const Take& take, const BodyPlacement& placement)
        : take_(take), placement_(placement), stride_(std::max(1, int(std::lround(1 / (30 * take.clip.frameTime()))))),
          joints_(jointsToCompare(take.character)) {}

    /// `shortest` is in frames, and fits the clip.
    Cycle best(int shortest) const {
        const int frames = take_.clip.frameCount();
        std::vector<PoseFeatures> samples((frames - 1) / stride_ + 1);
        forFrames({0, int(samples.size())}, [&](int i) { samples[i] = features(i * stride_); });
        std::vector<Candidate> candidates(samples.size());
        forFrames({0, int(samples.size())}, [&](int i) { candidates[i] = bestFrom(samples, i, shortest); });
        const Candidate coarse = *std::ranges::min_element(candidates, {}, &Candidate::cost);
        return coarse.cycle.last == 0 ? Cycle{0, frames - 1} : refined(coarse.cycle, shortest);
    }

private:
    struct Candidate {
        Cycle cycle;
        float cost = std::numeric_limits<float>::max();
    };

    /// Where the joints are, from the ground under the body, and how far they move in a tenth of a second.
    PoseFeatures features(int frame) const {
        const Clip& clip = take_.clip;
        const int before = std::max(frame - stride_, 0);
        const int after = std::min(frame + stride_, clip.frameCount() - 1);
        const auto poseAt = [&](int at) { return toWorld(take_.character.skeleton, clip.frame(at)); };
        const WorldPose early = poseAt(before);
        const WorldPose now = poseAt(frame);
        const WorldPose late = poseAt(after);
        const auto tenth = static_cast<float>(0.1 / ((after - before) * clip.frameTime()));
        PoseFeatures values;
        for (const JointIndex joint : joints_) {
            const Vec3 place = now.position(joint) - onGround(now.position(placement_.body()));
            const Vec3 move = (late.position(joint) - early.position(joint)) * tenth;
            values.insert(values.end(), {place.x(), place.y(), place.z(), move.x(), move.y(), move.z()});
        }
        return values;
    }

    Candidate bestFrom(const std::vector<PoseFeatures>& samples, int first, int shortest) const {
        constexpr int longerBy = 240; // Samples: eight seconds.
        const int least = (shortest + stride_ - 1) / stride_;
        Candidate best;
        float excursion = 0;
        for (int length = 1; length <= least + longerBy && first + length < int(samples.size()); ++length) {
            const float seam = squaredGap(samples[first], samples[first + length]);
            excursion += seam;
            const float cost = (seam + 1e-4F) / (excursion / float(length) + 1e-6F) * std::sqrt(float(length));
            if (length >= least && cost < best.cost)
                best = {{first * stride_, (first + length) * stride_}, cost};
        }
        return best;
    }

    Cycle refined(Cycle coarse, int shortest) const {
        const PoseFeatures start = features(coarse.first);
        Candidate best{coarse};
        const int end = std::min(coarse.last + stride_, take_.clip.frameCount());
        for (int last = std::max(coarse.last - stride_ + 1, coarse.first + shortest); last < end; ++last)
            if (const float seam = squaredGap(start, features(last)); seam < best.cost)
                best = {{coarse.first, last}, seam};
        return best.cycle;
    }

    const Take& take_;
    const BodyPlacement& placement_;
    int stride_;
    std::vector<JointIndex> joints_;
};

/// A difference of two local transforms, in the parent's space.
struct Difference {
    Vec3 turn;
    Vec3 move;

    Difference(const Transform& from, const Transform& to, float scale = 1)
        : turn(rotationVector(to.rotation * from.rotation.conjugate()) * scale),
          move((to.translation - from.translation) * scale) {}

    void addTo(Transform& local, float share) const {
        local.rotation = (fromRotationVector(turn * share) * local.rotation).normalized();
        local.translation += move * share;
    }
};

Difference velocityAt(const Clip& clip, JointIndex joint, int frame) {
    const int before = std::max(frame - 1, 0);
    const int after = std::min(frame + 1, clip.frameCount() - 1);
    return {clip.frame(before)[joint], clip.frame(after)[joint], 1 / float(after - before)};
}

/// How each joint must change for `pose` to become `wanted`, leaving out travel over the ground.
std::vector<Difference> poseGap(const Skeleton& skeleton, const BodyPlacement& placement, LocalPoseView pose,
                                LocalPose wanted) {
    placement.move(wanted, {Quat::Identity(), onGround(placement.position(pose) - placement.position(wanted))});
    std::vector<Difference> gaps;
    gaps.reserve(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        gaps.emplace_back(pose[joint], wanted[joint]);
    return gaps;
}

LocalPose poseOf(const Clip& clip, int frame) {
    return {clip.frame(frame).begin(), clip.frame(frame).end()};
}

/// Spreads the gap in pose over the whole cycle, and the gap in velocity over the frames around the seam.
void closeSeam(Take& take, const BodyPlacement& placement, Cycle cycle) {
    Clip& clip = take.clip;
    const std::vector<Difference> gaps =
        poseGap(take.character.skeleton, placement, clip.frame(cycle.last), poseOf(clip, cycle.first));
    const auto length = static_cast<float>(cycle.last - cycle.first);
    const float width = std::min(length / 2, std::max(3.0F, float(0.15 / clip.frameTime())));
    for (JointIndex joint = 0; joint < clip.jointCount(); ++joint) {
        Difference kink = velocityAt(clip, joint, cycle.first);
        const Difference arriving = velocityAt(clip, joint, cycle.last);
        kink.turn -= arriving.turn;
        kink.move -= arriving.move;
        for (int frame = cycle.first; frame <= cycle.last; ++frame) {
            const auto fromSeam = static_cast<float>(std::min(frame - cycle.first, cycle.last - frame));
            const float fade = std::max(1 - fromSeam / width, 0.0F);
            kink.addTo(clip.frame(frame)[joint], -fromSeam * fade * fade / 2);
            gaps[joint].addTo(clip.frame(frame)[joint], float(frame - cycle.first) / length - 0.5F);
        }
    }
    for (ScalarCurve& curve : clip.curves) {
        // A curve is clamped to the range that it had, so that a blink does not overshoot.
        const auto [least, most] = std::ranges::minmax(curve.values);
        const float gap = curve.values[cycle.first] - curve.values[cycle.last];
        for (int frame = cycle.first; frame <= cycle.last; ++frame)
            curve.values[frame] =
                std::clamp(curve.values[frame] + gap * float(frame - cycle.first) / length, least, most);
    }
}

} // namespace

std::vector<JointIndex> jointsToCompare(const Character& character) {
    std::vector<JointIndex> joints;
    for (const Role role : allOf<Role>()) {
        const bool finger = (sideOf(role) == Side::Right ? mirrored(role) : role) > Role::LeftHand;
        if (character.roles.has(role) && !finger)
            joints.push_back(character.roles[role]);
    }
    for (const Chain* leg : legChains(character.chains))
        joints.insert(joints.end(), leg->joints.begin(), leg->joints.end());
    return joints.size() < 10 ? jointsNamed(character, {}) : joints;
}

void perform(const Loop& edit, Editing& editing) {
    Take& take = editing.take;
    requireFrames(take.clip, 3);
    const BodyPlacement placement(take);
    Cycle cycle{0, take.clip.frameCount() - 1};
    if (const std::optional<FrameRange> cued = editing.cue().cycle; cued && cued->end <= take.clip.frameCount()) {
        cycle = {cued->begin, cued->end - 1};
    } else if (edit.search) {
        const double shortest = std::max(2.0, std::round(edit.shortest / take.clip.frameTime()));
        if (shortest > cycle.last)
            throw Error(fmt::format("the clip lasts {:.3g} s, too short for a cycle of {:g} s; allow a shorter one",
                                    take.clip.duration(), edit.shortest));
        cycle = CycleSearch(take, placement).best(static_cast<int>(shortest));
        editing.diagnostics.note({editing.motionFile()},
                                 fmt::format("the loop is frames {}:{}", cycle.first, cycle.last));
    }
    closeSeam(take, placement, cycle);
    keepFrames(editing, {cycle.first, cycle.last});
    take.clip.loops = true;
    editing.step.choice.cycle = FrameRange{cycle.first, cycle.last + 1};
}

void perform(const Repeat& edit, Editing& editing) {
    Take& take = editing.take;
    Clip& clip = take.clip;
    if (edit.times == 1)
        return;
    if (!clip.loops && !endsAsItStarts(take.character, clip))
        perform(loopToRepeat(clip), editing);
    const bool open = clip.loops;
    const int cycle = clip.frameCount() - (open ? 0 : 1);
    const BodyPlacement placement(take);
    const LocalPose closing = open ? closingPose(take.character, clip) : poseOf(clip, cycle);
    const Vec3 travel = onGround(placement.position(closing) - placement.position(clip.frame(0)));
    const auto lapOf = [&](int frame) { return std::min(frame / cycle, edit.times - 1); };
    TimeMap time = TimeMap::of(clip.frameCount(), allowedLength(clip, double(cycle) * edit.times + (open ? 0 : 1)),
                               [&](int frame) { return frame - lapOf(frame) * cycle; });
    for (int lap = 1; lap < edit.times; ++lap)
        time.cutAt(lap * cycle);
    clip = resequenced(clip, time);
    forFrames({cycle, clip.frameCount()}, [&](int frame) {
        placement.move(clip.frame(frame), {Quat::Identity(), travel * float(lapOf(frame))});
    });
    editing.addTime(time);
}

void perform(const CompleteCycle& /*edit*/, Editing& editing) {
    Clip& half = editing.take.clip;
    requireFrames(half, 2);
    const BodyPlacement placement(editing.take);
    const PoseMirror mirror(editing.take.character, placement);
    const int last = half.frameCount() - 1;
    // The mirror stands along the way that the figure faces, midway between its headings at the two ends.
    const Quat turn =
        rotationAbout(Vec3::UnitY(), placement.heading(half.frame(0)) + placement.heading(half.frame(last)));
    LocalPose opposite = poseOf(half, 0);
    mirror.reflect(opposite);
    placement.move(opposite, {turn});
    const std::vector<Difference> gaps =
        poseGap(editing.take.character.skeleton, placement, half.frame(last), opposite);
    const Transform onward{turn, onGround(placement.position(half.frame(last)) - placement.position(opposite))};

    std::vector<Moment> moments(allowedLength(half, 2.0 * last));
    for (int frame = 0; frame < std::ssize(moments); ++frame)
        moments[frame] = {.frame = double(frame % last), .mirrored = frame >= last};
    const TimeMap time(half.frameCount(), std::move(moments));
    Clip whole = resequenced(half, time);
    forFrames({0, last}, [&](int frame) {
        for (JointIndex joint = 0; joint < half.jointCount(); ++joint) {
            Transform local = half.frame(frame)[joint];
            gaps[joint].addTo(local, smoothStep(0, float(last), float(frame)));
            whole.frame(frame)[joint] = whole.frame(last + frame)[joint] = local;
        }
        mirror.reflect(whole.frame(last + frame));
        placement.move(whole.frame(last + frame), onward);
    });
    editing.addTime(time);
    whole.loops = true;
    half = std::move(whole);
}

} // namespace understudy::edits
