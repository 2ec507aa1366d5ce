#include "core/project/measuring.h"

#include "core/quality/gesture.h"
#include "core/quality/quality.h"
#include "core/quality/sampling.h"

#include <numeric>

namespace understudy {
namespace {

FrameOrigins unmoved(const Clip& clip) {
    FrameOrigins origins(clip.frameCount());
    std::iota(origins.begin(), origins.end(), 0);
    return origins;
}

/// A value for each frame of the retarget, moved to the frames and sides of the edited take.
template <class Value>
std::vector<Value> carried(std::span<const Value> track, const FrameOrigins& origins, const EditScript& script) {
    EditList edits;
    for (const CuedEdit& one : script)
        edits.push_back(one.entry);
    const bool swapped = swapsSides(edits);
    std::vector<Value> moved(origins.size());
    for (std::size_t frame = 0; frame < origins.size(); ++frame)
        if (const int origin = origins[frame]; origin >= 0 && origin < std::ssize(track))
            moved[frame] = swapped ? mirrored(track[origin]) : track[origin];
    return moved;
}

std::vector<Reading> shortfallsOf(const RetargetResult& retargeted) {
    std::vector<Reading> track(retargeted.goals.size());
    for (std::size_t frame = 0; frame < track.size(); ++frame)
        for (const Limb limb : allOf<Limb>())
            track[frame].note({retargeted.goals[frame][limb].shortfall, skinPartsOf(limb).back()});
    return track;
}

} // namespace

FrameOrigins originsOf(const Result& output) {
    FrameOrigins origins;
    if (std::ranges::any_of(output.edits, changesFrames, &CuedEdit::entry))
        editAndTrace({output.target->take->character, output.retargeted->clip}, output.edits, origins);
    return origins;
}

std::optional<Skin> skinOf(const Take& edited, const Loaded& body) {
    if (!body.surface || sameRig(body.take->character.skeleton, edited.character.skeleton))
        return Skin::of(edited.character, body.surface.get());
    if (std::optional<Skin> skin = Skin::of(edited.character); skin || !canHaveSurface(edited.character))
        return skin;
    const BodySurface refitted = makeSurface(edited.character, edited.clip);
    return Skin::of(edited.character, &refitted);
}

std::vector<Intent> intentsOf(const Loaded& source, const Progress& progress) {
    const std::optional<Skin> skin = skinOf(*source.take, source);
    return skin ? readIntents(*skin, source.take->clip, progress) : std::vector<Intent>();
}

Baseline measureBaseline(const Loaded& target, const Clip& copied, const EditScript& placing,
                         std::span<const Intent> intents, const Progress& progress) {
    Baseline baseline;
    baseline.take = editAndTrace({target.take->character, copied}, placing, baseline.origins).take;
    baseline.skin = skinOf(*baseline.take, target);
    const std::optional<Skin>& skin = baseline.skin;
    if (!skin)
        return {};
    const Clip& clip = baseline.take->clip;
    baseline.quality = measureQuality(*skin, clip, carried(intents, baseline.origins, placing), progress);
    baseline.quality[Measure::Snap].measuredFrames = clip.frameCount(); // Snaps are counted from it: it has none.
    return baseline;
}

std::optional<QualityReport> measureResult(const Result& output, const Clip& copied, const Baseline& baseline,
                                           std::span<const Intent> intents, const Progress& progress) {
    const Loaded& target = *output.target;
    const EditScript& edits = output.edits;
    const Character& character = output.take->character;
    const bool sameSkin = sameRig(baseline.take->character.skeleton, character.skeleton);
    const std::optional<Skin> ownSkin = sameSkin ? std::nullopt : skinOf(*output.take, target);
    const std::optional<Skin>& skin = sameSkin ? baseline.skin : ownSkin;
    if (!skin)
        return std::nullopt;
    const Clip& clip = output.take->clip;
    const RetargetResult& retargeted = *output.retargeted;
    FrameOrigins origins = originsOf(output);
    if (origins.empty())
        origins = unmoved(clip);
    const std::vector<Intent> placedIntents = carried(intents, origins, edits);
    // A loop may keep another cycle of the copy than of the result. Then the two are compared before the edits.
    const Clip* placedCopy = origins == baseline.origins && sameSkin ? &baseline.take->clip : nullptr;
    QualityReport report{clip.frameCount(), baseline.quality,
                         measureQuality(*skin, clip, placedIntents, progress, placedCopy), skin->isMesh(),
                         skinStride(clip)};
    const auto carriedFigure = [&](Measure measure, const std::vector<Reading>& track) {
        return figureOf(measure, carried<Reading>(track, origins, edits), skin->scale());
    };
    report.before[Measure::Unreached] = report.after[Measure::Unreached] =
        carriedFigure(Measure::Unreached, shortfallsOf(retargeted));
    if (placedCopy != nullptr)
        report.after[Measure::Snap] = figureOf(Measure::Snap, readSnaps(*skin, clip, *placedCopy), 1);
    else if (const std::optional<Skin> unedited = skinOf(*target.take, target))
        report.after[Measure::Snap] = carriedFigure(Measure::Snap, readSnaps(*unedited, retargeted.clip, copied));
    for (const Measure measure : departures) {
        std::vector<Reading> track = carried<Reading>(
            readDeparture(measure, target.take->character, retargeted.clip, copied, intents), origins, edits);
        // The user's own poses may mend a departure, but are none themselves.
        if (placedCopy != nullptr && !edits.empty())
            std::ranges::transform(track, readDeparture(measure, character, clip, *placedCopy, placedIntents),
                                   track.begin(),
                                   [](const Reading& a, const Reading& b) { return a.value < b.value ? a : b; });
        report.after[measure] = figureOf(measure, track, skin->scale());
        report.before[measure].measuredFrames = report.after[measure].measuredFrames;
    }
    return report;
}

} // namespace understudy
