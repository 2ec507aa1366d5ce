#include "core/project/sequence.h"

#include "core/edit/loops.h"
#include "core/math/statistics.h"
#include "core/project/joining.h"

#include <fmt/format.h>

namespace understudy {
namespace {

template <class Kind>
bool isEnabled(const EditEntry& entry) {
    return entry.enabled && std::holds_alternative<Kind>(entry.edit);
}

/// The entries that hold the first block's span: a Repeat, a Trim, both or neither.
struct SpanEntries {
    std::size_t begin = 0;
    std::size_t end = 0;
    BlockSpan span;
};

SpanEntries firstSpanIn(const EditList& list) {
    const auto firstJoin = static_cast<std::size_t>(std::ranges::find_if(list, isEnabled<edits::Join>) - list.begin());
    SpanEntries found{firstJoin, firstJoin};
    if (found.begin > 0 && isEnabled<edits::Trim>(list[found.begin - 1]))
        found.span.frames = std::get<edits::Trim>(list[--found.begin].edit).frames;
    if (found.begin > 0 && isEnabled<edits::Repeat>(list[found.begin - 1]))
        found.span.repeat = std::get<edits::Repeat>(list[--found.begin].edit).times;
    return found;
}

bool isLoop(const Take& take) {
    return take.clip.loops || endsAsItStarts(take.character, take.clip);
}

/// From the first to the last frame of the result that shows any of `frames`, which are those that an entry gets.
FrameRange shownFrom(const Result& result, std::size_t entry, FrameRange frames) {
    const TimeMap later = timeOf(std::span(result.steps).subspan(entry));
    FrameRange all;
    for (const bool mirrored : {false, true})
        for (const FrameRange run : later.shown(frames, mirrored))
            all = all.size() > 0 ? FrameRange{std::min(all.begin, run.begin), std::max(all.end, run.end)} : run;
    return all;
}

/// Frames of the block's clip in each of the result's, which later edits may have changed.
double frameStepOf(const TimeMap& time, int clip) {
    std::vector<float> steps;
    for (int frame = 1; frame < time.frameCount(); ++frame)
        if (const Moment now = time[frame]; now.clip == clip && time[frame - 1].clip == clip && !now.cut)
            steps.push_back(static_cast<float>(std::abs(now.frame - time[frame - 1].frame)));
    return steps.empty() ? 1 : quantile(steps, 0.5F);
}

Block firstBlock(const Result& result, const EditList& list) {
    const SpanEntries entries = firstSpanIn(list);
    const std::size_t trim = entries.begin + (entries.span.repeat > 1 ? 1 : 0);
    Block block{.span = entries.span, .length = framesBefore(result.steps, trim, result.take->clip.frameCount())};
    const int played = framesBefore(result.steps, entries.end, result.take->clip.frameCount());
    block.shown = shownFrom(result, entries.end, {0, played});
    block.loops = result.source && isLoop(*result.source->take);
    for (const EditEntry& entry : std::span(list).first(entries.begin))
        if (isEnabled<edits::Loop>(entry) || isEnabled<edits::CompleteCycle>(entry) || isEnabled<edits::Repeat>(entry))
            block.loops = true;
        else if (isEnabled<edits::Trim>(entry) || isEnabled<edits::DeleteFrames>(entry))
            block.loops = false;
    block.loops = block.loops || block.span.repeat > 1;
    block.frameStep = frameStepOf(timeOf(std::span(result.steps).subspan(entries.end)), Moment::ownClip);
    return block;
}

} // namespace

std::vector<Block> blocksOf(const Result& result) {
    EditList list;
    for (std::size_t entry = 0; entry < result.steps.size(); ++entry)
        list.push_back(result.edits[entry].entry);
    std::vector<Block> blocks{firstBlock(result, list)};
    for (std::size_t entry = 0; entry < list.size(); ++entry) {
        const EditStep& step = result.steps[entry];
        if (!step.choice.seam)
            continue;
        const Seam& seam = *step.choice.seam;
        const auto& join = std::get<edits::Join>(list[entry].edit);
        if (const FrameRange blend = shownFrom(result, entry + 1, seam.blend());
            blend.size() > 0 && blocks.back().shown.size() > 0)
            blocks.back().shown = {std::min(blocks.back().shown.begin, blend.begin),
                                   std::max(blocks.back().shown.end, blend.end)};
        blocks.push_back({entry,
                          shownFrom(result, entry + 1, {seam.blend().begin, step.time.frameCount()}),
                          {join.repeat, join.frames},
                          step.joinedFrames,
                          join.repeat > 1 || isLoop(*result.edits[entry].joined->take),
                          frameStepOf(result.time, static_cast<int>(entry))});
    }
    return blocks;
}

void addBlock(Project& project, int clip, std::optional<std::size_t> before) {
    const std::string usual = clipName(project, project.clips.at(clip));
    for (int number = 2; clipNamed(project, clipName(project, project.clips[clip])) != clip; ++number)
        project.clips[clip].name = fmt::format("{} {}", usual, number);
    EditList& list = project.clip().edits;
    const auto last = std::find_if(list.rbegin(), list.rend(), isEnabled<edits::Join>);
    const auto place = before                ? list.begin() + static_cast<std::ptrdiff_t>(*before)
                       : last == list.rend() ? list.end()
                                             : last.base();
    list.insert(place, {edits::Join{.clip = clipName(project, project.clips[clip])}});
}

void setBlockSpan(EditList& edits, std::optional<std::size_t> join, const BlockSpan& span) {
    if (join) {
        auto& edit = std::get<edits::Join>(edits.at(*join).edit);
        edit.repeat = span.repeat;
        edit.frames = span.frames;
        return;
    }
    const SpanEntries old = firstSpanIn(edits);
    auto place = edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(old.begin),
                             edits.begin() + static_cast<std::ptrdiff_t>(old.end));
    if (span.frames != edits::wholeClip)
        place = edits.insert(place, {edits::Trim{span.frames}});
    if (span.repeat > 1)
        edits.insert(place, {edits::Repeat{span.repeat}});
}

BlockSpan spanWith(const Block& block, FrameRange frames) {
    // A closed loop has one frame more than its cycles. Played once, it is taken for one, so that no frame is missing.
    const int cycle = std::max(block.length / block.span.repeat, 1);
    BlockSpan span{block.span.repeat};
    int length = block.length;
    if (block.loops && frames.end > length) {
        span.repeat = (frames.end + cycle - 1) / cycle;
        length = span.repeat * (block.span.repeat == 1 ? cycle - 1 : cycle);
    }
    span.frames.begin = std::clamp(frames.begin, 0, length - 1);
    span.frames.end = frames.end >= length ? edits::clipEnd : std::max(frames.end, span.frames.begin + 1);
    return span;
}

void renameClip(Project& project, int clip, const std::string& name) {
    for (ClipRecipe& other : project.clips)
        for (EditList* list : {&other.sourceEdits, &other.edits})
            for (EditEntry& entry : *list)
                if (auto* join = std::get_if<edits::Join>(&entry.edit);
                    join != nullptr && !join->clip.empty() && clipNamed(project, join->clip) == clip)
                    join->clip = name;
    project.clips.at(clip).name = name;
}

} // namespace understudy
