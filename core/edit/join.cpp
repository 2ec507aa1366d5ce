#include "core/anim/frame_runs.h"
#include "core/edit/lookup.h"
#include "core/edit/operations.h"
#include "core/edit/seam.h"
#include "core/math/rotation.h"
#include "core/rig/posing.h"

#include <fmt/format.h>

namespace understudy::edits {
namespace {

constexpr double solvedSeconds = 0.3; ///< Solved poses are used this long beside a blend.
constexpr double fadedSeconds = 0.4;  ///< Then they fade into the clips' own over this long.

/// The clip that follows, as far as it is played, at our rate and on our floor.
Editing secondClip(const Join& edit, Editing& editing) {
    if ((edit.file.empty() && edit.clip.empty()) || !editing.context.joinedTake)
        throw Error("name the file whose clip is to follow");
    const Take& first = editing.take;
    JoinedTake joined = editing.context.joinedTake(edit, editing.entry, first);
    static const EditContext alone;
    Editing second{std::move(joined.take), editing.diagnostics, alone, std::move(joined.markers)};
    try {
        requireFrames(second.take.clip);
        perform(Repeat{edit.repeat}, second);
        editing.step.joinedFrames = second.take.clip.frameCount();
        perform(Trim{edit.frames}, second);
    } catch (const Error& error) {
        throw Error({edit.file}, error.cause(), error.cures());
    }
    second.take.clip.loops = false;
    perform(Resample{1 / first.clip.frameTime()}, second);
    const Vec3 rise(0, first.character.floor - second.take.character.floor, 0);
    second.take.character = first.character;
    BodyPlacement(second.take).move(second.take.clip, {Quat::Identity(), rise});
    return second;
}

Seam seamOf(const Join& edit, const SeamSide& first, const SeamSide& second, const Editing& editing) {
    const Clip& clip = first.take.clip;
    const int most = std::min(clip.frameCount(), second.take.clip.frameCount());
    if (std::round(edit.blend / clip.frameTime()) > most)
        throw Error(fmt::format("a blend of {:g} s is longer than the shorter clip; use 0 to {:.3g}", edit.blend,
                                (most - 1) * clip.frameTime()));
    const auto frames = static_cast<int>(std::lround(edit.blend / clip.frameTime()));
    if (const std::optional<Seam> cued = editing.cue().seam;
        cued && cued->leave <= clip.frameCount() && cued->enter <= second.take.clip.frameCount())
        return *cued;
    const int earliest = std::min(std::max(editing.joinedUntil, 1), clip.frameCount() - frames);
    Seam seam = edit.match && edit.align ? matchingSeam(first, second, frames, earliest)
                                         : Seam{clip.frameCount() - frames, frames, frames};
    seam.handover = handoverOf(first, second, seam);
    editing.diagnostics.note({editing.motionFile()},
                             fmt::format("the join's blend is frames {}:{}", seam.blend().begin, seam.blend().end));
    return seam;
}

/// Every frame of the two clips together. The share is 0 before the blend and 1 after it.
std::vector<SeamFrame> scheduleOf(const Seam& seam, const Clip& second) {
    std::vector<SeamFrame> frames;
    frames.reserve(allowedLength(second, double(seam.blend().end) + seam.tail + second.frameCount() - seam.enter));
    for (int frame = 0; frame < seam.leave; ++frame)
        frames.push_back({double(frame), 0, 0});
    std::ranges::copy(framesOf(seam), std::back_inserter(frames));
    for (int frame = seam.enter; frame < second.frameCount(); ++frame)
        frames.push_back({0, double(frame), 1});
    return frames;
}

/// A curve that one of the clips lacks is zero there.
std::vector<ScalarCurve> blendedCurves(const Clip& first, const Clip& second, const std::vector<SeamFrame>& schedule) {
    std::vector<ScalarCurve> blended;
    for (const Clip* clip : {&first, &second})
        for (const ScalarCurve& curve : clip->curves) {
            auto into = std::ranges::find(blended, curve.name, &ScalarCurve::name);
            if (into == blended.end())
                into = blended.insert(into, {curve.name, std::vector<float>(schedule.size()), curve.stepped});
            for (std::size_t frame = 0; frame < schedule.size(); ++frame) {
                const SeamFrame& mix = schedule[frame];
                into->values[frame] +=
                    clip == &first ? curve.at(mix.first) * (1 - mix.share) : curve.at(mix.second) * mix.share;
            }
        }
    return blended;
}

Clip blended(const SeamSide& first, const Clip& second, const std::vector<SeamFrame>& schedule) {
    const Skeleton& skeleton = first.take.character.skeleton;
    const JointIndex body = first.placement.body();
    Clip clip = Clip::uninitialised(second.jointCount(), int(schedule.size()), second.frameTime());
    if (first.take.clip.stepped == second.stepped)
        clip.stepped = second.stepped;
    forFrames({0, clip.frameCount()}, [&](int frame) {
        const SeamFrame& mix = schedule[frame];
        const LocalPoseRef pose = clip.frame(frame);
        sampleAtFrame(mix.share < 1 ? first.take.clip : second, mix.share < 1 ? mix.first : mix.second, pose);
        if (mix.share == 0 || mix.share == 1)
            return;
        LocalPose next(pose.size());
        sampleAtFrame(second, mix.second, next);
        // One clip may travel by its root and the other by its hips, so the body is blended in the world.
        const Transform bodyWorld =
            interpolate(worldTransform(skeleton, pose, body), worldTransform(skeleton, next, body), mix.share);
        for (std::size_t joint = 0; joint < pose.size(); ++joint)
            pose[joint] = interpolate(pose[joint], next[joint], mix.share);
        setWorld(skeleton, pose, body, bodyWorld);
    });
    clip.curves = blendedCurves(first.take.clip, second, schedule);
    return clip;
}

TimeMap joinedTime(const std::vector<SeamFrame>& schedule, const Seam& seam, const Editing& first,
                   const Editing& second) {
    std::vector<Moment> moments;
    moments.reserve(schedule.size());
    for (const SeamFrame& mix : schedule) {
        const bool own = std::ssize(moments) < seam.blend().begin + seam.handover;
        moments.push_back(own ? Moment{mix.first} : second.step.time.at(mix.second));
        moments.back().clip = own ? Moment::ownClip : static_cast<int>(first.entry);
    }
    return {first.take.clip.frameCount(), std::move(moments)};
}

/// Has the solver hold each foot still while it stands in the clips that make up the frames around the seam.
void plantFeet(Editing& editing, const SeamSide& first, const SeamSide& second, const std::vector<SeamFrame>& schedule,
               const Seam& seam, Clip& joined) {
    const auto framesIn = [&](double seconds) { return static_cast<float>(seconds / joined.frameTime()); };
    const float reach = framesIn(solvedSeconds + fadedSeconds);
    const FrameRange blend = seam.blend();
    const FrameRange window{int(std::max(float(blend.begin) - reach, 0.0F)),
                            int(std::min(float(blend.end) + reach, float(joined.frameCount())))};
    std::vector<ContactCorrection> plants;
    for (const int leg : first.legs) {
        const auto stands = [&](int frame) { return standsInSeam(first, second, leg, schedule[window.begin + frame]); };
        for (const FrameRange run : runsWhere(window.size(), stands))
            plants.push_back({ContactKind::Plant, Site::endOf(leg), run});
    }
    if (plants.empty())
        return;
    const TimeMap part = TimeMap::of(joined.frameCount(), window.size(), [&](int i) { return window.begin + i; });
    const Clip solved =
        editing.context.solvePlants(editing.entry, {first.take.character, resequenced(joined, part)}, plants);
    for (int frame = window.begin; frame < window.end && !solved.empty(); ++frame) {
        const auto away = static_cast<float>(std::max(blend.begin - frame, frame - blend.end));
        const float share = smoothStep(reach, framesIn(solvedSeconds), away);
        for (JointIndex joint = 0; joint < joined.jointCount(); ++joint)
            joined.frame(frame)[joint] =
                interpolate(joined.frame(frame)[joint], solved.frame(frame - window.begin)[joint], share);
    }
}

} // namespace

void perform(const Join& edit, Editing& editing) {
    requireFrames(editing.take.clip);
    Editing next = secondClip(edit, editing);
    const SeamSide first(editing.take);
    const SeamSide second(next.take);
    const Seam seam = seamOf(edit, first, second, editing);
    if (edit.align)
        second.placement.move(next.take.clip, alignment(first, second, seam));
    const std::vector<SeamFrame> schedule = scheduleOf(seam, next.take.clip);
    Clip joined = blended(first, next.take.clip, schedule);
    // Under a clip that is played in place the ground slides by, at another speed for each.
    const bool onStillGround = first.plants.groundVelocity.isZero() && second.plants.groundVelocity.isZero();
    if (edit.align && seam.frames > 0 && onStillGround && editing.context.solvePlants)
        plantFeet(editing, first, second, schedule, seam, joined);

    editing.addTime(joinedTime(schedule, seam, editing, next));
    editing.step.choice.seam = seam;
    editing.joinedMarks = std::move(next.marks);
    editing.take.clip = std::move(joined);
}

} // namespace understudy::edits
