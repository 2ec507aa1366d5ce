#pragma once

#include "core/project/results.h"
#include "core/project/step_cache.h"
#include "core/quality/skin.h"

// How the pipeline puts a result before core/quality. `steps` keeps the steps of a clip.
namespace understudy {

/// `edited` has the character of `source` or `target`, but edits may have changed its rig. Where they have not, a mesh
/// is made ready once for all clips.
std::optional<Skin> performersSkin(const StepCache& steps, const Take& edited, const Loaded& source);
std::optional<Skin> charactersSkin(const StepCache& steps, const Take& edited, const Loaded& target);
/// Makes the skin of `target` ready ahead of qualityOf().
void prepareSkin(const StepCache& steps, const Loaded& target);

/// What copying rotations makes of the performer, were they alone: placed, timed and joined as `output` is, but without
/// the user's corrections to its poses. Null when that fails, or `output` was not retargeted.
ResultPtr ghostOf(const StepCache& steps, const Result& output, const Progress& progress);

/// Measures `output` as it is after its edits. Empty for a body with no skin, or when the edits have left no humanoid.
std::optional<QualityReport> qualityOf(const StepCache& steps, const Result& output, bool afterOnly,
                                       const Progress& progress);

/// A value for each frame of an edited take, through its map of time and on its sides. `read` gives a result's track in
/// the frames of its retarget; it is asked for `output`'s, and for those of the clips that are joined to it.
template <class Value, class Read>
std::vector<Value> carried(const Result& output, const TimeMap& time, const Read& read) {
    if (time.isIdentity())
        return read(output);
    std::vector<Value> moved(time.frameCount());
    const auto fill = [&](int clip, const std::vector<Value>& track) {
        for (int frame = 0; frame < time.frameCount() && !track.empty(); ++frame)
            if (const Moment moment = time[frame]; moment.clip == clip) {
                const Value& value = track[moment.nearest(static_cast<int>(track.size()))];
                moved[frame] = moment.mirrored ? mirrored(value) : value;
            }
    };
    fill(Moment::ownClip, read(output));
    for (int entry = 0; entry < std::ssize(output.edits); ++entry)
        if (const ResultPtr& joined = output.edits[entry].joined; joined && joined->retargeted)
            fill(entry, carried<Value>(*joined, joined->time, read));
    return moved;
}

} // namespace understudy
