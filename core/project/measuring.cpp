#include "core/project/measuring.h"

#include "core/project/retargeting.h"
#include "core/project/skin_key.h"
#include "core/quality/gesture.h"
#include "core/quality/quality.h"
#include "core/quality/robot_quality.h"
#include "core/quality/sampling.h"
#include "core/robot/robot.h"

namespace understudy {
namespace {

using IntentsPtr = std::shared_ptr<const std::vector<Intent>>;

/// Before the edits; null when that fails.
TakePtr copiedRotations(const StepCache& steps, const Result& output, const Progress& progress) {
    RetargetSettings settings = output.settings;
    settings.method = Method::Rotations;
    settings.stages = {};
    settings.corrections.clear();
    // The key has takes and not their Loaded, so that copied rotations outlast a change of a surface.
    return *steps.get(Step::Copy, std::tuple(output.source->take, output.target->take, settings, output.driving), [&] {
        Attempt<ShotResult> shot = retargetCast(
            {{{.source = output.source, .target = output.target, .driving = output.driving, .settings = settings}}},
            progress);
        if (!shot.value)
            return TakePtr();
        ShotResult copied = usedUp(std::move(shot.value));
        return TakePtr(std::make_shared<Take>(Take{output.target->take->character, std::move(copied.cast[0].clip)}));
    });
}

/// The motion before the edits.
const Clip& solvedClip(const Result& output) {
    return output.retargeted->clip.empty() ? output.take->clip : output.retargeted->clip;
}

/// True when edits have changed nothing that a skin is made from, but perhaps the floor.
bool hasSameSkin(const Character& a, const Character& b) {
    const auto isSame = [](const Transform& one, const Transform& other) {
        return one.rotation == other.rotation && one.translation == other.translation;
    };
    return a.mesh == b.mesh && sameRig(a.skeleton, b.skeleton) &&
           std::ranges::equal(a.roles.bindings, b.roles.bindings, {}, &RoleBinding::joint, &RoleBinding::joint) &&
           std::ranges::equal(a.reference.local, b.reference.local, isSame);
}

std::optional<Skin> newSkin(const Take& edited, const Loaded& body) {
    if (!body.surface || sameRig(body.take->character.skeleton, edited.character.skeleton))
        return Skin::of(edited.character, body.surface.get());
    if (std::optional<Skin> skin = Skin::of(edited.character); skin || !canHaveSurface(edited.character))
        return skin;
    const BodySurface refitted = makeSurface(edited.character, edited.clip);
    return Skin::of(edited.character, &refitted);
}

std::optional<Skin> onFloorOf(const Take& take, const std::optional<Skin>& skin) {
    return skin ? std::optional(skin->onFloor(take.character.floor)) : std::nullopt;
}

/// One for each frame of the source. Empty for a performer with no skin.
IntentsPtr intentsOf(const StepCache& steps, const Loaded& source, const Progress& progress) {
    return steps.get(Step::Intents, std::tuple(source.take, source.surface), [&] {
        const std::optional<Skin> skin = performersSkin(steps, *source.take, source);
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

QualityReport reportOfRobot(const Result& output, const Result& ghost, bool afterOnly) {
    const auto measured = [&](const Result& motion) {
        const std::vector<StandingLegs> stances = carried<StandingLegs>(output, motion.time, [](const Result& one) {
            return readStances(one.source->take->character, one.source->take->clip);
        });
        return measureRobot(motion.take->character, motion.take->clip, stances);
    };
    return {.frames = output.take->clip.frameCount(),
            .before = afterOnly ? Quality() : measured(ghost),
            .after = measured(output),
            .onShapes = true};
}

/// Measures one result, after its edits, against its ghost.
class Measurer {
public:
    Measurer(const StepCache& steps, const Result& output, ResultPtr ghost)
        : steps_(steps), output_(output), ghost_(std::move(ghost)), clip_(output.take->clip) {}

    std::optional<QualityReport> measure(bool afterOnly, const Progress& progress) const {
        const Loaded& target = *output_.target;
        const std::optional<Skin> ghostsSkin = charactersSkin(steps_, *ghost_->take, target);
        const bool sameSkin = sameRig(ghost_->take->character.skeleton, output_.take->character.skeleton);
        const std::optional<Skin> skin = sameSkin ? ghostsSkin : newSkin(*output_.take, target);
        if (!ghostsSkin || !skin)
            return std::nullopt;
        // Along a path the copy may go at another pace than the result. Then the two are compared before the edits.
        const Clip* placedCopy = output_.time == ghost_->time && sameSkin ? &ghost_->take->clip : nullptr;
        const std::vector<Intent> intents = intentsThrough(output_.time);
        QualityReport report{.frames = clip_.frameCount(),
                             .after = measureQuality(*skin, clip_, intents, progress.part(0, 0.5F), placedCopy),
                             .onMesh = skin->isMesh(),
                             .skinStride = skinStride(clip_)};
        report.after[Measure::Unreached] =
            figureOf(Measure::Unreached, carried<Reading>(output_, output_.time, shortfallsOf), skin->scale());
        report.after[Measure::Snap] =
            figureOf(Measure::Snap, placedCopy != nullptr ? readSnaps(*skin, clip_, *placedCopy) : uneditedSnaps(), 1);
        for (const Measure measure : departures)
            report.after[measure] = figureOf(measure, departure(measure, placedCopy, intents), skin->scale());
        if (!afterOnly)
            report.before = baseline(*ghostsSkin, report.after, progress.part(0.5F, 1));
        return report;
    }

private:
    std::vector<Intent> intentsThrough(const TimeMap& time) const {
        return carried<Intent>(output_, time, [&](const Result& one) { return *intentsOf(steps_, *one.source, {}); });
    }

    /// The measures of the ghost. Snaps and departures are counted from it, so it has none.
    Quality baseline(const Skin& skin, const Quality& after, const Progress& progress) const {
        const Clip& clip = ghost_->take->clip;
        Quality before =
            *steps_.get(Step::Baseline, std::tuple(ghost_, output_.source->surface, output_.target->surface),
                        [&] { return measureQuality(skin, clip, intentsThrough(ghost_->time), progress); });
        before[Measure::Unreached] = after[Measure::Unreached];
        before[Measure::Snap].measuredFrames = clip.frameCount();
        for (const Measure measure : departures)
            before[measure].measuredFrames = after[measure].measuredFrames;
        return before;
    }

    std::vector<Reading> uneditedSnaps() const {
        return carried<Reading>(output_, output_.time, [&](const Result& one) {
            const std::optional<Skin> skin = charactersSkin(steps_, *one.target->take, *one.target);
            const auto copied = copiedRotations(steps_, one, {});
            return skin && copied ? readSnaps(*skin, solvedClip(one), copied->clip) : std::vector<Reading>();
        });
    }

    std::vector<Reading> departure(Measure measure, const Clip* placedCopy, std::span<const Intent> intents) const {
        std::vector<Reading> track = carried<Reading>(output_, output_.time, [&](const Result& one) {
            const auto copied = copiedRotations(steps_, one, {});
            const IntentsPtr own = intentsOf(steps_, *one.source, {});
            if (!copied || own->empty())
                return std::vector<Reading>();
            return readDeparture(measure, one.target->take->character, solvedClip(one), copied->clip, *own);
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

std::optional<Skin> performersSkin(const StepCache& steps, const Take& edited, const Loaded& source) {
    const Character& character = edited.character;
    if (character.mesh) // The clips of a file share it.
        if (const auto skin = steps.get(Step::PerformerSkin, skinKeyOf(character), [&] { return Skin::of(character); });
            *skin)
            return onFloorOf(edited, *skin);
    return newSkin(edited, source);
}

std::optional<Skin> charactersSkin(const StepCache& steps, const Take& edited, const Loaded& target) {
    if (!hasSameSkin(edited.character, target.take->character))
        return newSkin(edited, target);
    return onFloorOf(edited, *steps.get(Step::CharacterSkin, std::tuple(target.take, target.surface),
                                        [&] { return newSkin(*target.take, target); }));
}

void prepareSkin(const StepCache& steps, const Loaded& target) {
    if (target.take && robotOf(target.take->character) == nullptr)
        if (const std::optional<Skin> skin = charactersSkin(steps, *target.take, target))
            skin->prepare();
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
        Edited edited = placing.empty() ? Edited{.take = copied} : attemptEdits(*copied, placing);
        return Result{
            .settings = {.method = Method::Rotations}, .take = std::move(edited.take), .time = timeOf(edited.steps)};
    });
}

std::optional<QualityReport> qualityOf(const StepCache& steps, const Result& output, bool afterOnly,
                                       const Progress& progress) {
    ResultPtr ghost = ghostOf(steps, output, progress.part(0, 0));
    if (ghost && robotOf(output.take->character) != nullptr && robotOf(ghost->take->character) != nullptr)
        return reportOfRobot(output, *ghost, afterOnly);
    if (!ghost || intentsOf(steps, *output.source, progress.part(0, 0.2F))->empty())
        return std::nullopt;
    return Measurer(steps, output, std::move(ghost)).measure(afterOnly, progress.part(0.2F, 1));
}

} // namespace understudy
