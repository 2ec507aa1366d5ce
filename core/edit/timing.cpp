#include "core/edit/body_placement.h"
#include "core/edit/lookup.h"
#include "core/edit/loops.h"
#include "core/edit/operations.h"
#include "core/edit/warp.h"

namespace understudy::edits {
namespace {

bool covers(FrameRange range, int frame) {
    return frame >= range.begin && frame < range.end;
}

template <class Place>
TimeMap mapOf(const Clip& clip, double length, Place place) {
    return TimeMap::of(clip.frameCount(), allowedLength(clip, length), place);
}

/// Gives the clip the map's frames. After its last frame, an open loop runs on into its first.
void play(Editing& editing, const TimeMap& time) {
    Clip& clip = editing.take.clip;
    const bool loops = clip.loops;
    if (loops && time[time.frameCount() - 1].frame > clip.frameCount() - 1)
        clip = closedWith(clip, closingPose(editing.take.character, clip));
    clip = resequenced(clip, time);
    clip.loops = loops;
    editing.addTime(time);
}

/// The same, with no second copy of the clip, for a map that only leaves whole frames out.
void shorten(Editing& editing, const TimeMap& time) {
    Clip& clip = editing.take.clip;
    if (time.frameCount() == clip.frameCount())
        return;
    for (int frame = 0; frame < time.frameCount(); ++frame)
        if (const int from = time[frame].nearest(clip.frameCount()); from != frame) {
            std::ranges::copy(clip.frame(from), clip.frame(frame).begin());
            for (ScalarCurve& curve : clip.curves)
                curve.values[frame] = curve.values[from];
        }
    clip.truncate(time.frameCount());
    clip.loops = false;
    editing.addTime(time);
}

/// From frame `begin` to the end, `step` frames at a time. A loop of either form is stretched by up to half a frame, so
/// that its cycle is a whole number of them. Any other clip ends on the last step that overshoots by at most `slack`.
TimeMap steppedFrom(const Take& take, int begin, double step, double slack) {
    const Clip& clip = take.clip;
    const double length = clip.frameCount() - (clip.loops ? 0 : 1) - begin;
    const bool cycle = clip.loops || (length / step >= 0.5 && endsAsItStarts(take.character, clip));
    const double steps = cycle ? std::max(std::round(length / step), 1.0) : std::floor(length / step + slack);
    const double even = cycle ? length / steps : step;
    return mapOf(clip, begin + steps + (clip.loops ? 0 : 1),
                 [&](int frame) { return frame < begin ? frame : begin + (frame - begin) * even; });
}

} // namespace

void keepFrames(Editing& editing, FrameRange frames) {
    shorten(editing, mapOf(editing.take.clip, frames.size(), [&](int frame) { return frames.begin + frame; }));
}

void perform(const Trim& edit, Editing& editing) {
    keepFrames(editing, rangeIn(editing.take.clip, edit.frames));
}

void perform(const InsertFrames& edit, Editing& editing) {
    const Clip& clip = editing.take.clip;
    const int at = frameIn(clip, edit.frame);
    play(editing, mapOf(clip, double(clip.frameCount()) + edit.count, [&](int frame) -> double {
             if (covers({at, at + edit.count}, frame))
                 return std::max(at - 1 + (frame - at + 1.0) / (edit.count + 1), 0.0);
             return frame < at ? frame : frame - edit.count;
         }));
}

void perform(const HoldFrame& edit, Editing& editing) {
    const Clip& clip = editing.take.clip;
    const int at = frameIn(clip, edit.frame);
    play(editing, mapOf(clip, double(clip.frameCount()) + edit.count,
                        [&](int frame) { return frame <= at ? frame : std::max(at, frame - edit.count); }));
}

void perform(const DeleteFrames& edit, Editing& editing) {
    const Clip& clip = editing.take.clip;
    const FrameRange range = rangeIn(clip, edit.frames);
    if (range.size() == clip.frameCount())
        throw Error("that would delete the whole clip; leave at least one frame");
    const auto place = [&](int frame) { return frame < range.begin ? frame : frame + range.size(); };
    shorten(editing, mapOf(clip, clip.frameCount() - range.size(), place).cutAt(range.begin));
}

void perform(const Reverse& edit, Editing& editing) {
    Clip& clip = editing.take.clip;
    const FrameRange range = rangeIn(clip, edit.frames);
    const auto place = [&](int frame) { return covers(range, frame) ? range.begin + range.end - 1 - frame : frame; };
    clip.loops = clip.loops && range.size() == clip.frameCount();
    play(editing, mapOf(clip, clip.frameCount(), place).cutAt(range.begin).cutAt(range.end));
}

void perform(const Retime& edit, Editing& editing) {
    const Clip& clip = editing.take.clip;
    const FrameRange range = rangeIn(clip, edit.frames);
    if (range.end == clip.frameCount()) {
        play(editing, steppedFrom(editing.take, range.begin, edit.speed, 1e-6));
        return;
    }
    const double steps = std::max(std::round(range.size() / edit.speed), 1.0);
    play(editing, mapOf(clip, clip.frameCount() - range.size() + steps, [&](int frame) {
             const double into = std::clamp(double(frame - range.begin), 0.0, steps);
             return frame - into + into * range.size() / steps;
         }));
}

void perform(const Warp& edit, Editing& editing) {
    Clip& clip = editing.take.clip;
    requireFrames(clip);
    if (edit.pairs.empty())
        return;
    allowedLength(clip, double(edit.pairs.back().to) + clip.frameCount() - edit.pairs.back().from);
    const TimeMap time = warpedTime(edit, clip.frameCount());
    clip.loops = clip.loops && time[0].frame == 0;
    play(editing, time);
}

void perform(const Resample& edit, Editing& editing) {
    Clip& clip = editing.take.clip;
    if (!clip.empty())
        play(editing, steppedFrom(editing.take, 0, 1 / (edit.fps * clip.frameTime()), 0.5));
    clip.setFrameTime(1 / edit.fps);
}

void perform(const SetRate& edit, Editing& editing) {
    editing.take.clip.setFrameTime(1 / edit.fps);
}

void perform(const Marker& edit, Editing& editing) {
    editing.mark(FrameMark::Kind::Marker, frameIn(editing.take.clip, edit.frame), edit.name);
}

} // namespace understudy::edits
