#include "core/project/measuring.h"

#include "core/project/retargeting.h"
#include "core/quality/gesture.h"
#include "core/quality/quality.h"
#include "core/quality/robot_quality.h"
#include "core/quality/sampling.h"
#include "core/robot/robot.h"

namespace understudy {
namespace {

using IntentsPtr = std::shared_ptr<const std::vector<Intent>>;

/// The measures of copied rotations (the ghost).
struct Baseline {
    std::optional<Skin> skin;
    Quality quality;
};

/// Before the edits; null when that fails.
std::shared_ptr<const Clip> copiedRotations(const StepCache& steps, const Result& output, const Progress& progress) {
    MadeClip alone{
        {{.source = output.source, .target = output.target, .driving = output.driving, .settings = output.settings}}};
    RetargetSettings& settings = alone.cast.front().settings;
    settings.method = Method::Rotations;
    settings.stages = {};
    settings.corrections.clear();
    const std::shared_ptr<const ShotResult> copied = retargetStep(steps, Step::Copy, alone, progress)->value;
    return copied ? std::shared_ptr<const Clip>(copied, &copied->cast.front().clip) : nullptr;
}

/// One for each frame of the source. Empty for a performer with no skin.
IntentsPtr intentsOf(const StepCache& steps, const Loaded& source, const Progress& progress) {
    return steps.get(Step::Intents, std::tuple(source.take, source.surface), [&] {
        const std::optional<Skin> skin = skinOf(*source.take, source);
        return skin ? readIntents(*skin, source.take->clip, progress) : std::vector<Intent>();
    });
}

std::vector<Reading> shortfallsOf(const Result& output) {
    std::vector<Reading> track(output.retargeted->goals.size());
    for (std::size_t frame = 0; frame < track.size(); ++frame)
        for (const Limb limb : allOf<Limb>())
            track[frame].note({output.retargeted->goals[frame][limb].shortfall, skinPartsOf(limb).back()});
    return track;
}

QualityReport reportOfRobot(const Result& output, const Result& ghost) {
    const auto measured = [&](const Result& motion) {
        const std::vector<StandingLegs> stances = carried<StandingLegs>(output, motion.time, [](const Result& one) {
            return readStances(one.source->take->character, one.source->take->clip);
        });
        return measureRobot(motion.take->character, motion.take->clip, stances);
    };
    return {.frames = output.take->clip.frameCount(),
            .before = measured(ghost),
            .after = measured(output),
            .onShapes = true};
}

/// Measures one result, after its edits, against its ghost.
class Measurer {
public:
    Measurer(const StepCache& steps, const Result& output, ResultPtr ghost)
        : steps_(steps), output_(output), ghost_(std::move(ghost)), clip_(output.take->clip) {}

    std::optional<QualityReport> measure(const Progress& progress) const {
        const Loaded& target = *output_.target;
        const auto baseline = steps_.get(Step::Baseline, std::tuple(ghost_, output_.source->surface, target.surface),
                                         [&] { return measureGhost(progress.part(0, 0.5F)); });
        const bool sameSkin = sameRig(ghost_->take->character.skeleton, output_.take->character.skeleton);
        const std::optional<Skin> ownSkin = sameSkin ? std::nullopt : skinOf(*output_.take, target);
        const std::optional<Skin>& skin = sameSkin ? baseline->skin : ownSkin;
        if (!baseline->skin || !skin)
            return std::nullopt;
        // Along a path the copy may go at another pace than the result. Then the two are compared before the edits.
        const Clip* placedCopy = output_.time == ghost_->time && sameSkin ? &ghost_->take->clip : nullptr;
        const std::vector<Intent> intents = intentsThrough(output_.time);
        QualityReport report{clip_.frameCount(), baseline->quality,
                             measureQuality(*skin, clip_, intents, progress.part(0.5F, 1), placedCopy), skin->isMesh(),
                             skinStride(clip_)};
        report.before[Measure::Unreached] = report.after[Measure::Unreached] =
            figureOf(Measure::Unreached, carried<Reading>(output_, output_.time, shortfallsOf), skin->scale());
        report.after[Measure::Snap] =
            figureOf(Measure::Snap, placedCopy != nullptr ? readSnaps(*skin, clip_, *placedCopy) : uneditedSnaps(), 1);
        for (const Measure measure : departures) {
            report.after[measure] = figureOf(measure, departure(measure, placedCopy, intents), skin->scale());
            report.before[measure].measuredFrames = report.after[measure].measuredFrames;
        }
        return report;
    }

private:
    std::vector<Intent> intentsThrough(const TimeMap& time) const {
        return carried<Intent>(output_, time, [&](const Result& one) { return *intentsOf(steps_, *one.source, {}); });
    }

    Baseline measureGhost(const Progress& progress) const {
        Baseline baseline{skinOf(*ghost_->take, *output_.target)};
        if (!baseline.skin)
            return baseline;
        const Clip& clip = ghost_->take->clip;
        baseline.quality = measureQuality(*baseline.skin, clip, intentsThrough(ghost_->time), progress);
        baseline.quality[Measure::Snap].measuredFrames = clip.frameCount(); // Snaps are counted from it: it has none.
        return baseline;
    }

    std::vector<Reading> uneditedSnaps() const {
        return carried<Reading>(output_, output_.time, [&](const Result& one) {
            const std::optional<Skin> skin = skinOf(*one.target->take, *one.target);
            const auto copied = copiedRotations(steps_, one, {});
            return skin && copied ? readSnaps(*skin, one.retargeted->clip, *copied) : std::vector<Reading>();
        });
    }

    std::vector<Reading> departure(Measure measure, const Clip* placedCopy, std::span<const Intent> intents) const {
        std::vector<Reading> track = carried<Reading>(output_, output_.time, [&](const Result& one) {
            const auto copied = copiedRotations(steps_, one, {});
            const IntentsPtr own = intentsOf(steps_, *one.source, {});
            if (!copied || own->empty())
                return std::vector<Reading>();
            return readDeparture(measure, one.target->take->character, one.retargeted->clip, *copied, *own);
        });
        // The user's own posing can correct a departure from the copy, but never counts as one.
        if (placedCopy != nullptr && !output_.edits.empty())
            std::ranges::transform(track, readDeparture(measure, output_.take->character, clip_, *placedCopy, intents),
                                   track.begin(),
                                   [](const Reading& a, const Reading& b) { return a.value < b.value ? a : b; });
        return track;
    }

    const StepCache& steps_;
    const Result& output_;
    ResultPtr ghost_;
    const Clip& clip_;
};

} // namespace

std::optional<Skin> skinOf(const Take& edited, const Loaded& body) {
    if (!body.surface || sameRig(body.take->character.skeleton, edited.character.skeleton))
        return Skin::of(edited.character, body.surface.get());
    if (std::optional<Skin> skin = Skin::of(edited.character); skin || !canHaveSurface(edited.character))
        return skin;
    const BodySurface refitted = makeSurface(edited.character, edited.clip);
    return Skin::of(edited.character, &refitted);
}

ResultPtr ghostOf(const StepCache& steps, const Result& output, const Progress& progress) {
    const auto copied = output.retargeted ? copiedRotations(steps, output, progress) : nullptr;
    if (!copied)
        return nullptr;
    EditScript placing = output.edits;
    placing.resize(output.steps.size());
    for (std::size_t i = 0; i < placing.size(); ++i) {
        placing[i].choice = output.steps[i].choice;
        if (const ResultPtr ghost = placing[i].joined ? ghostOf(steps, *placing[i].joined, progress) : nullptr)
            placing[i].joined = ghost;
    }
    placing = editsWhere(std::move(placing), [](const Edit& edit) { return kindOf(edit).group != EditGroup::Posing; });
    return steps.get(Step::Ghost, std::tuple(copied, placing), [&] {
        Edited edited = attemptEdits({output.target->take->character, *copied}, placing);
        return Result{
            .settings = {.method = Method::Rotations}, .take = std::move(edited.take), .time = timeOf(edited.steps)};
    });
}

std::optional<QualityReport> qualityOf(const StepCache& steps, const Result& output, const Progress& progress) {
    ResultPtr ghost = ghostOf(steps, output, progress.part(0, 0));
    if (ghost && robotOf(output.take->character) != nullptr && robotOf(ghost->take->character) != nullptr)
        return reportOfRobot(output, *ghost);
    if (!ghost || intentsOf(steps, *output.source, progress.part(0, 0.2F))->empty())
        return std::nullopt;
    return Measurer(steps, output, std::move(ghost)).measure(progress.part(0.2F, 1));
}

} // namespace understudy
