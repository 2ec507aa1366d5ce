#include "core/project/measuring.h"
#include "core/project/pipeline.h"
#include "core/quality/company.h"

#include <deque>

namespace understudy {

static FrameContacts mirrored(FrameContacts contacts) {
    for (EnumArray<Side, bool>* sides : {&contacts.heel, &contacts.toe, &contacts.hand})
        std::swap((*sides)[Side::Left], (*sides)[Side::Right]);
    return contacts;
}

namespace {

using ClipPtr = std::shared_ptr<const Clip>;

/// True when the solve has said what touches what in every frame of the result.
bool contactsAreKnown(const Result& output) {
    const auto known = [](const CuedEdit& one) {
        return one.joined ? contactsAreKnown(*one.joined)
                          : !one.entry.enabled || !std::holds_alternative<edits::Autowalk>(one.entry.edit);
    };
    return output.retargeted && !output.retargeted->contacts.empty() && std::ranges::all_of(output.edits, known);
}

/// The performer's, which the solve kept; otherwise found in the output itself.
ContactTrack contactsOf(const Result& output, const Progress& progress) {
    if (contactsAreKnown(output))
        return carried<FrameContacts>(output, output.time, [](const Result& one) { return one.retargeted->contacts; });
    const Loaded& body = output.played();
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

/// Of one performer, with no regard to the other figures.
Analysis analyseAlone(const StepCache& shared, const Result& output, const Extras& extras, const Progress& progress) {
    assert(output.source && output.take);
    const StepCache steps = shared.keeps(StepScope::Clip) ? shared : shared.renewed(StepScope::Clip);
    const ResultPtr ghost = extras.ghost || extras.quality ? ghostOf(steps, output, progress.part(0, 0.2F)) : nullptr;
    Analysis analysis;
    if (extras.quality)
        analysis.quality = qualityOf(steps, output, extras.afterOnly, progress.part(0.2F, 0.9F));
    if (extras.contacts)
        analysis.contacts = contactsOf(output, progress.part(0.9F, 1));
    if (extras.ghost && ghost && ghost->take->clip.jointCount() == output.take->clip.jointCount())
        analysis.ghost = {ghost->take, &ghost->take->clip};
    return analysis;
}

/// The figures of a clip as they were performed, as copied rotations have them, and as they are in the result.
class Company {
public:
    explicit Company(const StepCache& steps) : steps_(steps) {}

    /// False for one who cannot be measured, who is left out.
    bool addPerformer(const Result& result, const TakePtr& source, std::shared_ptr<const Clip> copied) {
        const int frames = result.take->clip.frameCount();
        std::optional<Skin> performer = performersSkin(steps_, *source, *result.source);
        std::optional<Skin> character = result.target ? charactersSkin(steps_, *result.take, *result.target)
                                                      : performersSkin(steps_, *result.take, *result.source);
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

    void addObject(const Take& source, const Take& result, const Probes& probes) {
        const Skin* skin = &skins_.emplace_back(Skin::ofObject(result.character, probes));
        const Clip* track = probes.any() ? &source.clip : &still_;
        if (!track->empty() && track->frameCount() != after_.front().clip->frameCount())
            return;
        const bool resized = source.character.mesh != result.character.mesh;
        performed_.push_back({resized ? &skins_.emplace_back(Skin::ofObject(source.character, probes)) : skin, track});
        before_.push_back(performed_.back());
        after_.push_back({skin, track->empty() ? track : &result.clip});
    }

    /// `performer` counts those that were added.
    void measure(std::size_t performer, QualityReport& report, bool afterOnly, const Progress& progress) const {
        const auto led = [&](std::vector<Mover> movers) {
            std::swap(movers.front(), movers[performer]);
            return movers;
        };
        const HoldTrack holds = readHolds(led(performed_), progress.part(0, 0.3F));
        if (!afterOnly)
            measureCompany(led(before_), holds, report.before, progress.part(0.3F, 0.65F));
        measureCompany(led(after_), holds, report.after, progress.part(0.65F, 1));
    }

private:
    const StepCache& steps_;
    std::deque<Skin> skins_;
    std::vector<std::shared_ptr<const void>> kept_;
    Clip still_;
    std::vector<Mover> performed_;
    std::vector<Mover> before_;
    std::vector<Mover> after_;
};

/// Adds to the lead's report what is measured between the figures, and the reports of the other performers.
void measureTogether(const Pipeline& pipeline, const MadeClip& made, const ClipPtr& leadsGhost, Measured measured,
                     bool afterOnly, QualityReport& report, const Progress& progress) {
    Company company(pipeline.steps());
    if (!company.addPerformer(made.cast.front(), pipeline.inStep(made.cast.front())->take, leadsGhost))
        return;
    std::vector<std::size_t> places{0}; // Of each report's performer, in the company.
    std::size_t added = 1;
    for (const Result& other : std::span(made.cast).subspan(1)) {
        const Analysis own = analyseAlone(
            pipeline.steps(), other, {.quality = measured == Measured::Everyone, .ghost = true, .afterOnly = afterOnly},
            progress.part(0, 0));
        const bool present = company.addPerformer(other, pipeline.inStep(other)->take, own.ghost);
        if (measured == Measured::Everyone)
            report.others.push_back(present ? own.quality.value_or(QualityReport()) : QualityReport());
        places.push_back(present ? added++ : 0);
    }
    for (const PlayedProp& prop : made.props)
        company.addObject(*prop.source, *prop.result, Probes::all());
    if (made.scene && made.staysInScene())
        company.addObject(*made.scene, *made.scene, Probes::none());
    const float share = 1 / static_cast<float>(report.others.size() + 1);
    for (std::size_t i = 0; i <= report.others.size(); ++i)
        if (i == 0 || places[i] != 0)
            company.measure(places[i], i == 0 ? report : report.others[i - 1], afterOnly,
                            progress.part(share * float(i), share * float(i + 1)));
}

} // namespace

std::shared_ptr<const Analysis> Pipeline::analyse(const MadeClipPtr& made, const Extras& extras, Measured measured,
                                                  const Progress& progress) const {
    return steps_.get(Step::Analyse, std::tuple(made, extras, measured), [&] {
        const bool together =
            extras.quality && !made->error && (made->cast.size() > 1 || !made->props.empty() || made->scene);
        const float alone = together ? 0.5F : 1;
        Analysis analysis = analyseAlone(steps_, made->cast.front(),
                                         {extras.quality, extras.contacts, extras.ghost || together, extras.afterOnly},
                                         progress.part(0, alone));
        if (together && analysis.quality)
            measureTogether(*this, *made, analysis.ghost, measured, extras.afterOnly, *analysis.quality,
                            progress.part(alone, 1));
        return analysis;
    });
}

} // namespace understudy
