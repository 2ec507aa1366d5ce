#include "core/edit/time_map.h"

#include "core/anim/frame_runs.h"
#include "core/edit/body_placement.h"

#include <cassert>

namespace understudy {

int Moment::nearest(int frames) const {
    // A half goes with the frame before, so that a doubled rate doubles each range.
    return static_cast<int>(std::clamp(std::ceil(frame - 0.5 - 1e-6), 0.0, std::max(frames - 1.0, 0.0)));
}

Moment TimeMap::operator[](int frame) const {
    return isIdentity() ? Moment{double(frame)} : moments_[std::clamp(frame, 0, frameCount() - 1)];
}

std::optional<double> TimeMap::stepInto(int frame) const {
    if (frame < 1 || frame >= frameCount())
        return std::nullopt;
    const Moment& from = moments_[frame - 1];
    const Moment& to = moments_[frame];
    if (to.cut || to.clip != from.clip || to.mirrored != from.mirrored)
        return std::nullopt;
    return to.frame - from.frame;
}

Moment TimeMap::at(double frame) const {
    if (isIdentity())
        return {frame};
    const int near = Moment{frame}.nearest(frameCount());
    const double past = frame - near;
    const std::optional<double> toward = stepInto(past > 0 ? near + 1 : near);
    Moment moment = moments_[near];
    moment.frame += past * toward.value_or(stepInto(past > 0 ? near : near + 1).value_or(0));
    return moment;
}

TimeMap& TimeMap::cutAt(int frame) {
    if (frame > 0 && frame < frameCount())
        moments_[frame].cut = true;
    return *this;
}

TimeMap TimeMap::then(const TimeMap& later) const {
    if (isIdentity() || later.isIdentity())
        return isIdentity() ? later : *this;
    std::vector<int> cutsSoFar(moments_.size());
    for (int frame = 1; frame < frameCount(); ++frame)
        cutsSoFar[frame] = cutsSoFar[frame - 1] + (stepInto(frame) ? 0 : 1);
    const auto shotOf = [&](int frame) { return cutsSoFar[later[frame].nearest(frameCount())]; };
    std::vector<Moment> moments = later.moments_;
    for (int frame = 0; frame < later.frameCount(); ++frame) {
        Moment& moment = moments[frame];
        if (moment.clip != Moment::ownClip)
            continue;
        const Moment earlier = at(moment.frame);
        moment = {earlier.frame, earlier.clip, earlier.mirrored != moment.mirrored,
                  moment.cut || shotOf(frame) != shotOf(frame - 1)};
    }
    return {inputFrames_, std::move(moments)};
}

std::optional<int> TimeMap::frameShowing(int inputFrame, int clip) const {
    if (isIdentity())
        return clip == Moment::ownClip ? std::optional(inputFrame) : std::nullopt;
    for (int frame = 0; frame < frameCount(); ++frame) {
        // A frame stands for the input up to halfway to each neighbour. At a cut it reaches as far as on its other
        // side.
        const double before = stepInto(frame).value_or(stepInto(frame + 1).value_or(1));
        const double after = stepInto(frame + 1).value_or(before);
        const double off = inputFrame - moments_[frame].frame;
        const double reach = std::max({0.0, -before * std::copysign(0.5, off), after * std::copysign(0.5, off)});
        if (moments_[frame].clip == clip && std::abs(off) <= reach + 1e-6)
            return frame;
    }
    return std::nullopt;
}

std::vector<FrameRange> TimeMap::shown(FrameRange input, bool mirrored, int clip) const {
    if (isIdentity())
        return mirrored || clip != Moment::ownClip ? std::vector<FrameRange>() : std::vector{input};
    std::vector<FrameRange> runs = runsWhere(frameCount(), [&](int frame) {
        const Moment& moment = moments_[frame];
        const int near = moment.nearest(clip == Moment::ownClip ? inputFrames_ : std::numeric_limits<int>::max());
        return moment.clip == clip && moment.mirrored == mirrored && near >= input.begin && near < input.end;
    });
    if (runs.empty() && input.size() > 0) // It may lie between two frames of a faster result.
        if (const auto passing = frameShowing(input.begin, clip); passing && moments_[*passing].mirrored == mirrored)
            runs.push_back({*passing, *passing + 1});
    return runs;
}

FrameRange TimeMap::spanned(FrameRange shown) const {
    if (isIdentity())
        return shown;
    FrameRange span;
    for (int frame = std::max(shown.begin, 0); frame < std::min(shown.end, frameCount()); ++frame)
        if (const int near = moments_[frame].nearest(inputFrames_); moments_[frame].clip == Moment::ownClip)
            span = {span.size() > 0 ? std::min(span.begin, near) : near, std::max(span.end, near + 1)};
    return span;
}

Clip resequenced(const Clip& clip, const TimeMap& time) {
    assert(!clip.empty() && !time.isIdentity());
    Clip result = Clip::uninitialised(clip.jointCount(), time.frameCount(), clip.frameTime());
    edits::forFrames({0, time.frameCount()},
                     [&](int frame) { sampleAtFrame(clip, time[frame].frame, result.frame(frame)); });
    for (const ScalarCurve& curve : clip.curves) {
        std::vector<float> values(time.frameCount());
        for (int frame = 0; frame < time.frameCount(); ++frame)
            values[frame] = curve.at(time[frame].frame);
        result.curves.push_back({curve.name, std::move(values), curve.stepped});
    }
    result.stepped = clip.stepped;
    result.original = clip.original;
    result.name = clip.name;
    result.loops = clip.loops;
    return result;
}

} // namespace understudy
