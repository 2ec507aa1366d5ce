#include "core/project/ensemble_analysis.h"

#include "core/project/measuring.h"
#include "core/quality/company.h"

#include <deque>

namespace understudy {
namespace {

/// The figures of a clip as they were performed, as copied rotations have them, and as they are in the result.
class Company {
public:
    /// False for one who cannot be measured, who is left out.
    bool addPerformer(const Player& player, const EditList& edits, std::shared_ptr<const Clip> copied) {
        const Result& result = *player.result;
        const TakePtr source = attemptEdits(*result.source->take, timeEdits(edits), {}, true).take;
        const int frames = result.take->clip.frameCount();
        std::optional<Skin> performer = skinOf(*source, *result.source);
        std::optional<Skin> character = skinOf(*result.take, player.target ? *player.target : *result.source);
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

} // namespace

std::shared_ptr<const Analysis> analyseEnsemble(const Pipeline& pipeline, const Ensemble& ensemble,
                                                const ClipRecipe& clip, const Extras& extras, Measured measured,
                                                const Progress& progress) {
    const auto analyse = [&](int performer, const Extras& wanted) {
        const Player& player = ensemble.players[performer];
        const LoadedPtr& target = player.target || !player.result->retargeted ? player.target : player.result->source;
        return pipeline.analyse(player.result, target, recipeOfPerformer(clip, performer), wanted,
                                performer == 0 ? progress.part(0, 0.5F) : progress.part(0.5F, 0.5F));
    };
    auto lead =
        std::make_shared<Analysis>(*analyse(0, {extras.quality, extras.contacts, extras.ghost || extras.quality}));
    Company company;
    if (ensemble.error || !lead->quality || !company.addPerformer(ensemble.players.front(), clip.edits, lead->ghost))
        return lead;
    QualityReport& report = *lead->quality;
    std::vector<std::size_t> places{0}; // Of each report's performer, in the company.
    std::size_t added = 1;
    for (int i = 1; i < std::ssize(ensemble.players); ++i) {
        const auto own = analyse(i, {.quality = measured == Measured::Everyone, .ghost = true});
        const bool present = company.addPerformer(ensemble.players[i], clip.edits, own->ghost);
        if (measured == Measured::Everyone)
            report.others.push_back(present ? own->quality.value_or(QualityReport()) : QualityReport());
        places.push_back(present ? added++ : 0);
    }
    for (const PlayedProp& prop : ensemble.props)
        company.addObject(*prop.source, *prop.result, Probes::All);
    if (ensemble.scene)
        company.addObject(*ensemble.scene, *ensemble.scene, Probes::None);
    const float share = 0.5F / static_cast<float>(report.others.size() + 1);
    for (std::size_t i = 0; i <= report.others.size(); ++i)
        if (i == 0 || places[i] != 0)
            company.measure(places[i], i == 0 ? report : report.others[i - 1],
                            progress.part(0.5F + share * float(i), 0.5F + share * float(i + 1)));
    return lead;
}

} // namespace understudy
