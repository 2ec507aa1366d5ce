#include "core/project/run.h"

#include "core/anim/unique_names.h"
#include "core/base/atomic_file.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/edit/thing.h"
#include "core/io/sheet/exposure_sheet.h"
#include "core/project/attempt.h"
#include "core/project/ensemble.h"
#include "core/project/ensemble_export.h"
#include "core/project/export.h"
#include "core/project/hidden_meshes.h"
#include "core/project/holding.h"
#include "core/project/measuring.h"
#include "core/project/own_animations.h"

#include <fmt/format.h>
#include <map>
#include <set>

namespace understudy {
namespace {

bool needsSurfaces(const Project& project, const ClipRecipe& clip, const Extras& extras) {
    const bool solves = retargets(project, clip) || hasCompany(clip);
    return extras.contacts || (solves && (extras.quality || clip.retarget.method == Method::Contacts));
}

/// Figures may share a file, and each has every note about it.
void appendEachOnce(const Diagnostics& more, Diagnostics& diagnostics) {
    for (const Diagnostic& entry : more.all())
        if (!diagnostics.has(entry.where, entry.message))
            diagnostics.add(entry);
}

MadeClipPtr madeOrThrown(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip, const Extras& extras,
                         Diagnostics& diagnostics, const Progress& progress) {
    MadeClipPtr made =
        pipeline.make(project, clip, {needsSurfaces(project, clip, extras), extras != Extras()}, progress);
    appendEachOnce(made->diagnostics, diagnostics);
    for (const Result& result : made->cast)
        appendEachOnce(result.diagnostics, diagnostics);
    if (made->error)
        throw Error(*made->error);
    return made;
}

Outcome produceClip(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip, const Extras& extras,
                    Diagnostics& diagnostics, const Progress& progress) {
    const bool analysed = extras != Extras();
    const float share = analysed ? 0.6F : 1;
    MadeClipPtr made;
    // Reading a take leaves cores idle, which meanwhile prepare the skin that is to be measured.
    const bool measuresSkin = extras.quality && retargets(project, clip);
    parallelFor(measuresSkin ? 2 : 1, 1, [&](std::size_t task, std::size_t /*end*/) {
        if (task == 0)
            made = madeOrThrown(pipeline, project, clip, extras, diagnostics, progress.part(0, share));
        else
            prepareSkin(pipeline.steps(), *pipeline.character(*project.character(clip), true));
    });
    Outcome outcome{.marks = made->cast.front().marks};
    if (analysed) {
        const auto analysis = pipeline.analyse(made, extras, Measured::Everyone, progress.part(share, 1));
        outcome.contacts = analysis->contacts;
        outcome.quality = analysis->quality;
    }
    MadeClip figures = usedUp(std::move(made));
    outcome.take = usedUp(std::move(figures.cast.front().take));
    outcome.take.clip.name = clipName(project, clip, outcome.take.clip.name);
    outcome.things = figures.cast.front().things;
    for (Result& result : std::span(figures.cast).subspan(1))
        addThingsAsJoints(outcome.company.emplace_back(usedUp(std::move(result.take))), result.things);
    for (PlayedProp& prop : figures.props)
        outcome.company.push_back(usedUp(std::move(prop.result)));
    return outcome;
}

/// Clips that go into one file on one skeleton all get the things of any of them.
void addAllThingsAsJoints(std::vector<Outcome>& outcomes, const Format& format) {
    const auto sharesFile = [&](const Outcome& outcome) {
        return format.traits.severalClips && outcome.company.empty() &&
               sameRig(outcome.take.character.skeleton, outcomes.front().take.character.skeleton);
    };
    Things all;
    std::vector<bool> shares;
    for (const Outcome& outcome : outcomes) {
        shares.push_back(sharesFile(outcome));
        for (const std::shared_ptr<const Thing>& thing : outcome.things)
            if (shares.back() &&
                std::ranges::none_of(all, [&](const auto& other) { return other->name == thing->name; }))
                all.push_back(thing);
    }
    for (std::size_t i = 0; i < outcomes.size(); ++i)
        addThingsAsJoints(outcomes[i].take, outcomes[i].things, shares[i] ? all : Things());
}

/// One clip of a set, made or failed.
struct ClipRun {
    const ClipRecipe* clip = nullptr;
    Attempt<Outcome> outcome;
};

/// A set reports each message once. Its notes are those of each take's first clip, and a warning names its clip unless
/// all the clips of that take have it.
void reportSet(const Project& project, const std::vector<ClipRun>& runs, Diagnostics& diagnostics) {
    std::map<std::pair<int, std::string>, std::set<const ClipRecipe*>> sayers;
    std::map<int, std::size_t> clipsOfTake;
    for (const ClipRun& run : runs) {
        ++clipsOfTake[run.clip->lead().take];
        for (const Diagnostic& entry : run.outcome.diagnostics.all())
            sayers[{run.clip->lead().take, entry.text()}].insert(run.clip);
    }
    std::set<int> begun;
    std::set<std::string> messages;
    for (const ClipRun& run : runs) {
        const int take = run.clip->lead().take;
        const bool first = begun.insert(take).second;
        const std::string named = fmt::format("clip {}: ", excerpt(clipName(project, *run.clip)));
        for (Diagnostic entry : run.outcome.diagnostics.all()) {
            if (sayers[{take, entry.text()}].size() < clipsOfTake[take])
                entry.message.insert(0, named);
            if ((first || entry.severity == Severity::Warning) && messages.insert(entry.text()).second)
                diagnostics.add(std::move(entry));
        }
        if (const std::optional<Error>& error = run.outcome.error)
            throw Error(error->where(), named + error->cause(), error->cures());
    }
}

std::vector<ClipRun> planRuns(const Project& project) {
    std::vector<ClipRun> runs;
    for (const int place : exportedClips(project))
        runs.push_back({&project.clips[place]});
    if (runs.empty())
        throw Error(project.takes.empty() ? "the project has no take"
                                          : "none of the project's clips is to be exported");
    return runs;
}

/// Loads the characters of the clip's performers, which are null where they have none, and reports each message once.
std::vector<LoadedPtr> loadTargets(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip,
                                   const Extras& extras, Diagnostics& diagnostics) {
    std::vector<LoadedPtr> targets(clip.performers.size());
    for (std::size_t i = 0; i < targets.size() && !isAutowalk(clip); ++i) {
        if (clip.performers[i].character == noItem)
            continue;
        targets[i] = pipeline.character(project.characters.at(clip.performers[i].character),
                                        needsSurfaces(project, clip, extras));
        appendEachOnce(targets[i]->diagnostics, diagnostics);
        if (const std::optional<Error>& error = targets[i]->failure())
            throw Error(*error);
    }
    return targets;
}

/// One text for each clip, in `file` or in the folder that stands for it.
struct SideFiles {
    std::vector<std::filesystem::path> files;
    std::vector<std::string> texts;

    void plan(const std::filesystem::path& file, std::string_view ending, const std::vector<Outcome>& outcomes,
              const std::function<std::string(const Outcome&)>& textOf) {
        if (file.empty())
            return;
        std::vector<std::string> names;
        for (const Outcome& outcome : outcomes) {
            names.push_back(outcome.take.clip.name);
            texts.push_back(textOf(outcome));
        }
        std::ranges::copy(names.size() == 1 ? std::vector{file} : filesInFolder(file, ending, names),
                          std::back_inserter(files));
    }
};

/// A clip with several figures has files of its own. The others' are as exportTakes() has them.
std::filesystem::path exportOutcomes(std::vector<Outcome> outcomes, const Pipeline& pipeline, const Project& project,
                                     std::span<const std::filesystem::path> inputs, Diagnostics& diagnostics,
                                     const Progress& progress) {
    const std::vector<int> places = exportedClips(project);
    std::vector<Take> lone;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        Outcome& outcome = outcomes[i];
        if (outcome.company.empty()) {
            lone.push_back(std::move(outcome.take));
            continue;
        }
        const std::vector<std::filesystem::path> files =
            ensembleFiles(project, project.clips[places[i]], places.size() > 1 ? outcome.take.clip.name : "");
        checkEnsembleFiles(files, project.output, inputs);
        outcome.company.insert(outcome.company.begin(), std::move(outcome.take));
        exportEnsemble(std::move(outcome.company), files, exportSettingsOf(project), diagnostics, progress);
        if (places.size() > 1)
            diagnostics.note({files.front()}, "this clip has several figures, and so is written apart from the others");
    }
    std::vector<Take> kept = ownAnimationsToKeep(pipeline, project, lone, diagnostics);
    return lone.empty() ? project.output.file
                        : exportTakes(std::move(lone), exportSettingsOf(project), inputs, diagnostics, progress,
                                      std::move(kept));
}

} // namespace

LoadedPtr loadTarget(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip, const Extras& extras,
                     Diagnostics& diagnostics) {
    return loadTargets(pipeline, project, recipeOfPerformer(clip, 0), extras, diagnostics).front();
}

MadeClipPtr makeClip(const Pipeline& pipeline, const Project& project, Diagnostics& diagnostics,
                     const Progress& progress) {
    loadTargets(pipeline, project, project.clip(), {}, diagnostics);
    return madeOrThrown(pipeline, project, project.clip(), {}, diagnostics, progress);
}

std::vector<Outcome> produce(const Pipeline& pipeline, const Project& project, const Extras& extras,
                             Diagnostics& diagnostics, const Progress& progress, bool reportCharacters) {
    std::vector<ClipRun> runs = planRuns(project);
    for (const ClipRun& run : runs)
        if (reportCharacters)
            loadTargets(pipeline, project, *run.clip, extras, diagnostics);
    std::vector<Outcome> outcomes;
    if (runs.size() == 1) {
        const ClipRecipe& clip = *runs.front().clip;
        outcomes.push_back(produceClip(pipeline, project, clip, extras, diagnostics, progress));
        if (clip.name.empty())
            outcomes.front().take.clip.name = toUtf8(project.output.file.stem());
        addAllThingsAsJoints(outcomes, *project.output.format);
        return outcomes;
    }
    std::atomic<float> done = 0;
    const Progress watch([&](float /*ofOneClip*/) {
        progress.report(done / static_cast<float>(runs.size()));
        return true;
    });
    parallelFor(runs.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        runs[i].outcome = attempt<Outcome>([&](Diagnostics& messages) {
            return produceClip(pipeline, project, *runs[i].clip, extras, messages, watch);
        });
        done += 1;
    });
    reportSet(project, runs, diagnostics);
    std::vector<std::string> names;
    for (ClipRun& run : runs) {
        outcomes.push_back(usedUp(std::move(run.outcome.value)));
        names.push_back(outcomes.back().take.clip.name);
    }
    names = uniqueNames(std::move(names), "clip");
    for (std::size_t i = 0; i < names.size(); ++i)
        outcomes[i].take.clip.name = names[i];
    addAllThingsAsJoints(outcomes, *project.output.format);
    return outcomes;
}

void expandToAllAnimations(const Pipeline& pipeline, Project& project) {
    std::vector<ClipRecipe> clips;
    for (ClipRecipe clip : project.clips) {
        const SceneItem* take = project.take(clip);
        const auto names = take != nullptr ? pipeline.animationsOf(take->asset) : std::vector<std::string>();
        if (names.size() < 2) {
            if (!names.empty())
                clip.name = clipName(project, clip, names.front());
            clips.push_back(std::move(clip));
            continue;
        }
        for (const std::string& name : names) {
            clip.name = clip.lead().animation = name;
            clips.push_back(clip);
        }
    }
    project.clips = std::move(clips);
    project.activeClip = 0;
}

std::filesystem::path runProject(const Project& project, Diagnostics& diagnostics, const Progress& progress,
                                 const Outputs& outputs, const Pipeline& pipeline) {
    std::vector<std::filesystem::path> inputs = inputFiles(project);
    inputs.insert(inputs.end(), outputs.otherInputs.begin(), outputs.otherInputs.end());
    const bool several = exportedClips(project).size() > 1;
    if (outputs.motion && !writesFolder(project)) { // Before the long work.
        checkNotAnInput(project.output.file, inputs);
        checkWritable(project.output.file);
    }
    if (const std::vector<int> places = exportedClips(project); outputs.motion && places.size() == 1) {
        std::vector<std::filesystem::path> taken = inputs;
        taken.insert(taken.end(), {outputs.report, outputs.sheet});
        if (const ClipRecipe& clip = project.clips[places.front()]; isEnsemble(clip))
            checkEnsembleFiles(ensembleFiles(project, clip), project.output, taken);
    }
    const Extras extras{.quality = !outputs.report.empty(), .contacts = !outputs.sheet.empty()};
    std::vector<Outcome> outcomes = produce(pipeline, project, extras, diagnostics, progress.part(0, 0.7F));

    SideFiles side;
    side.plan(outputs.sheet, ".csv", outcomes,
              [](const Outcome& outcome) { return exposureSheet(outcome.take.clip, outcome.contacts, outcome.marks); });
    side.plan(outputs.report, ".json", outcomes, [&](const Outcome& outcome) {
        if (!outcome.quality)
            throw Error({outputs.report}, "only a retarget between two humanoids can be measured; ask for no report");
        return qualityText(*outcome.quality);
    });
    for (const std::filesystem::path& file : side.files)
        checkNotAnInput(file, inputs);
    inputs.insert(inputs.end(), side.files.begin(), side.files.end());

    std::filesystem::path written;
    FileGroup group;
    if (outputs.motion)
        written = exportOutcomes(std::move(outcomes), pipeline, project, inputs, diagnostics, progress.part(0.7F, 1));
    for (std::size_t i = 0; i < side.files.size(); ++i) {
        if (several)
            makeFolder(side.files[i].parent_path());
        writeFile(side.files[i], side.texts[i]);
    }
    group.commit();
    return written;
}

bool writesFolder(const Project& project) {
    return exportedClips(project).size() > 1 && !project.output.format->traits.severalClips;
}

bool extendsCharacterFile(const Project& project) {
    const Format* own = project.character() != nullptr ? readerOf(project.character()->asset.file) : nullptr;
    return own != nullptr && own->traits.extendsOwnFile &&
           project.output.format == &ownFormatOf(project.character()->asset);
}

bool keepsOwnAnimations(const Project& project) {
    return extendsCharacterFile(project) || project.output.format->traits.adoptsAnimations;
}

Project withActiveClipAlone(Project project) {
    for (ClipRecipe& clip : project.clips)
        clip.exported = &clip == &project.clip();
    return project;
}

} // namespace understudy
