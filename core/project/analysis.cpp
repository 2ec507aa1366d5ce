#include "core/project/measuring.h"
#include "core/project/pipeline.h"
#include "core/project/retargeting.h"
#include "core/quality/company.h"

#include <deque>

namespace understudy {
namespace {

using ClipPtr = std::shared_ptr<const Clip>;

EditScript withoutPosing(const EditScript& edits) {
    return editsWhere(edits, [](const Edit& edit) { return kindOf(edit).group != EditGroup::Posing; });
}

/// What copying rotations makes of the performer, were they alone; null when that fails.
ClipPtr copiedRotations(const StepCache& steps, const Result& output, const Progress& progress) {
    MadeClip alone{
        {{.source = output.source, .target = output.target, .driving = output.driving, .settings = output.settings}}};
    RetargetSettings& settings = alone.cast.front().settings;
    settings.method = Method::Rotations;
    settings.stages = {};
    settings.corrections.clear();
    const std::shared_ptr<const ShotResult> copied = retargetStep(steps, Step::Copy, alone, progress)->value;
    return copied ? ClipPtr(copied, &copied->cast.front().clip) : nullptr;
}

/// Placed and timed as the output is, but without the user's corrections to its poses.
ClipPtr ghostOf(const Result& output, const ClipPtr& copied, const Progress& progress) {
    const EditScript placing = withoutPosing(output.edits);
    if (placing.empty())
        return copied;
    const TakePtr ghost = attemptEdits({output.target->take->character, *copied}, placing, {.progress = progress}).take;
    if (ghost->character.skeleton.size() != output.take->character.skeleton.size())
        return nullptr;
    return {ghost, &ghost->clip};
}

/// The performer's, which the solve kept, where frames and sides are still the performer's; otherwise found in the
/// output itself.
ContactTrack contactsOf(const Result& output, const Progress& progress) {
    const Loaded& body = output.played();
    const auto outdates = [](const EditEntry& entry) {
        return changesFrames(entry) || (entry.enabled && std::holds_alternative<edits::Mirror>(entry.edit));
    };
    if (output.retargeted && !output.retargeted->contacts.empty() &&
        std::ranges::none_of(output.edits, outdates, &CuedEdit::entry))
        return output.retargeted->contacts;
    const Take& take = *output.take;
    if (!body.surface || take.clip.empty() || !canHaveSurface(take.character))
        return detectFootPlants(take.character, take.clip);
    std::optional<BodySurface> refitted;
    if (!sameRig(body.take->character.skeleton, take.character.skeleton))
        refitted = makeSurface(take.character, take.clip);
    Diagnostics saidBefore;
    const Body self{take.character, refitted ? &*refitted : body.surface.get()};
    return retarget(self, take.clip, self, {}, saidBefore, progress).contacts;
}

std::optional<QualityReport> qualityOf(const StepCache& steps, const Result& output, const ClipPtr& copied,
                                       const Progress& progress) {
    const Loaded& source = *output.source;
    const auto intents = steps.get(Step::Intents, std::tuple(source.take, source.surface),
                                   [&] { return intentsOf(source, progress.part(0, 0.2F)); });
    if (intents->empty())
        return std::nullopt;
    const EditScript placing = withoutPosing(output.edits);
    const auto baseline =
        steps.get(Step::Baseline, std::tuple(copied, source.surface, output.target->surface, placing), [&] {
            return measureBaseline(*output.target, *copied, placing, *intents, progress.part(0.2F, 0.6F));
        });
    if (!baseline->take)
        return std::nullopt;
    return measureResult(output, *copied, *baseline, *intents, progress.part(0.6F, 1));
}

/// Of one performer, with no regard to the other figures.
Analysis analyseAlone(const StepCache& steps, const Result& output, const Extras& extras, const Progress& progress) {
    assert(output.source && output.take);
    const bool copies = (extras.ghost || extras.quality) && output.retargeted;
    const ClipPtr copied = copies ? copiedRotations(steps, output, progress.part(0, 0.2F)) : nullptr;
    const Progress rest = progress.part(0.9F, 1);
    Analysis analysis;
    if (extras.quality && copied)
        analysis.quality = qualityOf(steps, output, copied, progress.part(0.2F, 0.9F));
    if (extras.contacts)
        analysis.contacts = contactsOf(output, rest);
    if (extras.ghost && copied)
        analysis.ghost = ghostOf(output, copied, rest);
    if (extras.contacts && output.retargeted)
        analysis.origins = originsOf(output);
    return analysis;
}

/// The figures of a clip as they were performed, as copied rotations have them, and as they are in the result.
class Company {
public:
    /// False for one who cannot be measured, who is left out.
    bool addPerformer(const Result& result, const TakePtr& source, std::shared_ptr<const Clip> copied) {
        const int frames = result.take->clip.frameCount();
        std::optional<Skin> performer = skinOf(*source, *result.source);
        std::optional<Skin> character = skinOf(*result.take, result.played());
        if (!performer || !character || !copied || copied->frameCount() != frames ||
            source->clip.frameCount() != frames || (!after_.empty() && after_.front().clip->frameCount() != frames))
            return false;
        const Skin* skin = &skins_.emplace_back(std::move(*character));
        performed_.push_back({&skins_.emplace_back(std::move(*performer)), &source->clip});
        before_.push_back({skin, copied.get()});
        after_.push_back({skin, &result.take->clip});
        kept_.insert(kept_.end(), {source, std::move(copied)});
        return true;
    }

    void addObject(const Take& source, const Take& result, Probes probes) {
        const Skin* skin = &skins_.emplace_back(Skin::ofObject(result.character, probes));
        const Clip* track = probes == Probes::None ? &still_ : &source.clip;
        if (!track->empty() && track->frameCount() != after_.front().clip->frameCount())
            return;
        const bool resized = source.character.mesh != result.character.mesh;
        performed_.push_back({resized ? &skins_.emplace_back(Skin::ofObject(source.character, probes)) : skin, track});
        before_.push_back(performed_.back());
        after_.push_back({skin, track->empty() ? track : &result.clip});
    }

    /// `performer` counts those that were added.
    void measure(std::size_t performer, QualityReport& report, const Progress& progress) const {
        const auto led = [&](std::vector<Mover> movers) {
            std::swap(movers.front(), movers[performer]);
            return movers;
        };
        const HoldTrack holds = readHolds(led(performed_), progress.part(0, 0.3F));
        measureCompany(led(before_), holds, report.before, progress.part(0.3F, 0.65F));
        measureCompany(led(after_), holds, report.after, progress.part(0.65F, 1));
    }

private:
    std::deque<Skin> skins_;
    std::vector<std::shared_ptr<const void>> kept_;
    Clip still_;
    std::vector<Mover> performed_;
    std::vector<Mover> before_;
    std::vector<Mover> after_;
};

/// Adds to the lead's report what is measured between the figures, and the reports of the other performers.
void measureTogether(const Pipeline& pipeline, const MadeClip& made, const ClipPtr& leadsGhost, Measured measured,
                     QualityReport& report, const Progress& progress) {
    Company company;
    if (!company.addPerformer(made.cast.front(), pipeline.inStep(made.cast.front())->take, leadsGhost))
        return;
    std::vector<std::size_t> places{0}; // Of each report's performer, in the company.
    std::size_t added = 1;
    for (const Result& other : std::span(made.cast).subspan(1)) {
        const Analysis own = analyseAlone(
            pipeline.steps(), other, {.quality = measured == Measured::Everyone, .ghost = true}, progress.part(0, 0));
        const bool present = company.addPerformer(other, pipeline.inStep(other)->take, own.ghost);
        if (measured == Measured::Everyone)
            report.others.push_back(present ? own.quality.value_or(QualityReport()) : QualityReport());
        places.push_back(present ? added++ : 0);
    }
    for (const PlayedProp& prop : made.props)
        company.addObject(*prop.source, *prop.result, Probes::All);
    if (made.scene && made.staysInScene())
        company.addObject(*made.scene, *made.scene, Probes::None);
    const float share = 1 / static_cast<float>(report.others.size() + 1);
    for (std::size_t i = 0; i <= report.others.size(); ++i)
        if (i == 0 || places[i] != 0)
            company.measure(places[i], i == 0 ? report : report.others[i - 1],
                            progress.part(share * float(i), share * float(i + 1)));
}

} // namespace

std::shared_ptr<const Analysis> Pipeline::analyse(const MadeClipPtr& made, const Extras& extras, Measured measured,
                                                  const Progress& progress) const {
    return steps_.get(Step::Analyse, std::tuple(made, extras, measured), [&] {
        const bool together =
            extras.quality && !made->error && (made->cast.size() > 1 || !made->props.empty() || made->scene);
        const float alone = together ? 0.5F : 1;
        Analysis analysis =
            analyseAlone(steps_, made->cast.front(), {extras.quality, extras.contacts, extras.ghost || together},
                         progress.part(0, alone));
        if (together && analysis.quality)
            measureTogether(*this, *made, analysis.ghost, measured, *analysis.quality, progress.part(alone, 1));
        return analysis;
    });
}

} // namespace understudy
