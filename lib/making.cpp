#include "core/project/ensemble_export.h"
#include "core/project/run.h"
#include "lib/attempt.h"
#include "lib/operations.h"
#include "lib/take_state.h"
#include "understudy/understudy.h"

namespace understudy::api {
namespace {

using options::ExportJob;

/// `cache` is the new take's own, so that what an older take remembers does not grow with all that is made from it.
Take made(Project project, const Pipeline& cache, Diagnostics& diagnostics, const Progress& progress) {
    auto state = std::make_shared<Take::State>();
    state->project = std::move(project);
    state->pipeline = cache;
    const MadeClipPtr clip = makeClip(cache, state->project, diagnostics, understudy::Progress(progress));
    state->take = clip->cast.front().take;
    for (const understudy::Result& partner : std::span(clip->cast).subspan(1))
        state->company.push_back(partner.take);
    for (const PlayedProp& prop : clip->props)
        state->company.push_back(prop.result);
    state->diagnostics = diagnostics;
    return Take(std::move(state));
}

/// The take itself, or for a name one that has only its recipe, and is read when a job needs it.
Take unreadOrGiven(const Source& source) {
    if (const Take* given = std::get_if<Take>(&source))
        return *given;
    auto state = std::make_shared<Take::State>();
    state->project = projectOf({assetNamed(std::get<std::string>(source))});
    if (state->project.take() == nullptr)
        throw UsageError("the name of the file to read is empty");
    state->pipeline = Pipeline().remembering();
    return Take(std::move(state));
}

std::vector<Outcome> measured(const Take& take, const Extras& extras, const Progress& progress) {
    Diagnostics saidBefore;
    return produce(take.state().pipeline, take.state().project, extras, saidBefore, understudy::Progress(progress));
}

Result<Take> retargeted(const Take& take, const Take& character, const Settings& settings, const Progress& progress) {
    ExportJob job;
    const Project& recipe = take.state().project;
    job.source.item = recipe.character() == nullptr ? *recipe.take() : itemOf(take);
    if (recipe.character() == nullptr)
        job.settings.sourceEdits = recipe.clip().edits;
    job.target.item = itemOf(character);
    Pipeline cache = take.state().pipeline;
    std::map<std::filesystem::path, SceneItem> given;
    const auto nameOf = [&](const Take& other) {
        const std::string name = fmt::format("loaded take {}", given.size() + 1);
        given[name] = itemOf(other);
        cache = cache.joinedWith(other.state().pipeline);
        return name;
    };
    const auto work = [&] {
        Project project = job.project();
        for (std::vector<SceneItem>* items : {&project.takes, &project.characters})
            for (SceneItem& item : *items) {
                if (const auto found = given.find(item.asset.file); found != given.end())
                    item = found->second;
                if (const auto found = given.find(item.surface.performer.file); found != given.end())
                    item.surface.performer = found->second.asset;
            }
        cache = cache.joinedWith(character.state().pipeline);
        castPeopleInTurn(cache, project);
        return made(std::move(project), cache, job.diagnostics, progress);
    };
    return withSettings(Operation::Retarget, settings, job, work, nameOf);
}

} // namespace

Result<Take> edit(const Take& take, const Settings& edits, const Progress& progress) {
    ExportJob job;
    job.adopt(take.state().project);
    const Pipeline& cache = take.state().pipeline;
    return withSettings(Operation::Edit, edits, job,
                        [&] { return made(job.project(), cache.joinedWith(cache), job.diagnostics, progress); });
}

Result<Take> retarget(const Source& take, const Source& character, const Settings& settings, const Progress& progress) {
    try {
        return retargeted(unreadOrGiven(take), unreadOrGiven(character), settings, progress);
    } catch (...) {
        return {.error = currentError()};
    }
}

Result<std::string> report(const Take& result, const Progress& progress) {
    return attempted({}, [&] {
        const std::optional<QualityReport> quality = measured(result, {.quality = true}, progress).front().quality;
        if (!quality)
            throw Error({result.state().take->character.file}, "only a retarget between two bodies can be measured");
        return qualityText(*quality);
    });
}

Result<std::vector<std::uint8_t>> contacts(const Take& take, const Progress& progress) {
    return attempted({}, [&] {
        using enum Side;
        const std::vector<Outcome> outcomes = measured(take, {.contacts = true}, progress);
        std::vector<std::uint8_t> flags;
        for (const FrameContacts& at : outcomes.front().contacts)
            for (const bool flag :
                 {at.heel[Left], at.toe[Left], at.heel[Right], at.toe[Right], at.hand[Left], at.hand[Right]})
                flags.push_back(flag ? 1 : 0);
        return flags;
    });
}

Result<std::filesystem::path> save(const Take& take, const std::filesystem::path& file, const Settings& settings,
                                   const Progress& progress) {
    ExportJob job;
    job.adopt(take.state().project);
    job.output = file;
    const Pipeline& cache = take.state().pipeline;
    Result<std::filesystem::path> saved = withSettings(Operation::Save, settings, job, [&] {
        return runExport(job, understudy::Progress(progress), cache.joinedWith(cache));
    });
    std::erase_if(saved.messages, [&](const Message& one) {
        return take.state().diagnostics.has({one.file, one.line}, one.cause);
    });
    return saved;
}

Result<std::filesystem::path> convertFile(std::string_view source, const Settings& settings, const Progress& progress) {
    ExportJob job;
    return withSettings(Operation::ConvertFile, settings, job, [&] {
        job.sources.push_back(assetNamed(source));
        return runExport(job, understudy::Progress(progress));
    });
}

Result<std::filesystem::path> retargetFiles(std::span<const std::string> sources, std::string_view character,
                                            const Settings& settings, const Progress& progress) {
    ExportJob job;
    return withSettings(Operation::RetargetFiles, settings, job, [&] {
        std::ranges::transform(sources, std::back_inserter(job.sources), assetNamed);
        options::setAsset(job.target.item.asset)(character);
        return runExport(job, understudy::Progress(progress));
    });
}

} // namespace understudy::api
