#include "lib/options/job.h"

#include "core/base/atomic_file.h"
#include "core/io/maps/map_files.h"
#include "core/project/project_file.h"

#include <fmt/format.h>

namespace understudy::options {
namespace {

/// `value` after the setters, which work on `theirs`.
template <class Value>
Value afterSetters(Value value, Value& theirs, const std::vector<std::function<void()>>& setters) {
    std::swap(value, theirs);
    for (const std::function<void()>& set : setters)
        set();
    std::swap(value, theirs);
    return value;
}

Project fromSources(Job& job) {
    Project project = projectOf({}, job.target.item);
    ClipRecipe clip = job.settings;
    clip.lead().character = project.clip().lead().character;
    project.clips.clear();
    for (const AssetRef& asset : job.sources)
        project.takes.push_back(afterSetters<SceneItem>({asset}, job.source.item, job.sourceSetters));
    if (isAutowalk(clip) && job.sources.empty() && job.source.item.asset.empty())
        project.clips.push_back(clip);
    else if (job.sources.empty())
        project.takes.push_back(job.source.item);
    for (clip.lead().take = 0; clip.lead().take < std::ssize(project.takes); ++clip.lead().take)
        project.clips.push_back(clip);
    return project;
}

Project fromAdopted(Job& job, Project project) {
    if (!hasSource(project, project.clip())) { // A batch's options need a take to be about.
        project.clip().lead().take = static_cast<int>(project.takes.size());
        project.clip().exported = false;
        project.takes.emplace_back();
    }
    const std::vector<SceneItem> saved = project.takes;
    for (SceneItem& take : project.takes)
        take = afterSetters(take, job.source.item, job.sourceSetters);
    const int character = project.clip().lead().character;
    if (character != noItem)
        project.characters[character] = job.target.item;
    else if (!job.target.item.asset.empty())
        project.characters.push_back(job.target.item);
    for (ClipRecipe& clip : project.clips) {
        clip = afterSetters<ClipRecipe>(clip, job.settings, job.clipSetters);
        if (clip.lead().character == noItem && character == noItem && !job.target.item.asset.empty())
            clip.lead().character = static_cast<int>(project.characters.size()) - 1;
        if (const SceneItem* take = project.take(clip); take && take->asset.clip != saved[clip.lead().take].asset.clip)
            clip.lead().animation.clear();
    }
    return project;
}

Project assembled(Job& job) {
    Project project = job.adopted ? fromAdopted(job, *job.adopted) : fromSources(job);
    project.output = job.settings.output;
    addCompany(job, project);
    for (Overlay overlay : job.overlays) {
        for (ClipRecipe& clip : project.clips)
            clip.lead().parts.push_back({static_cast<int>(project.takes.size()), overlay.drive});
        overlay.asset.read.encoding = job.source.item.asset.read.encoding;
        project.takes.push_back({.asset = overlay.asset, .overrides = {.repair = job.source.item.overrides.repair}});
    }
    return project;
}

/// An option that does nothing should not pass in silence.
void warnOfIdleOptions(Job& job) {
    const ExportSettings& output = job.settings.output;
    const SurfaceRecipe& surface = job.source.item.surface;
    const auto warnIf = [&](bool idle, const std::string& message) {
        if (idle)
            job.diagnostics.warn({}, message);
    };
    warnIf(!output.format->traits.arrays && output.npz != NpzOptions(),
           "'rotations', 'drop-joints' and 'no-root-...' change only an .npz; for other formats see 'remove-joints' "
           "and 'in-place'");
    warnIf(!output.format->traits.eulerChannels && output.positions != PositionChannels::AsRead,
           "'translation' changes only a BVH");
    warnIf(!output.format->traits.eulerChannels && output.rootOffsetAtRest, "'root-offset' changes only a BVH");
    warnIf(!output.format->traits.animationAlone && output.animationOnly, "'animation-only' changes only an FBX");
    warnIf(!output.format->traits.units && output.metresPerUnit,
           fmt::format("{} has a unit of its own, so 'units' is ignored", output.format->label));
    warnIf(!output.format->traits.keyed && output.reduce,
           fmt::format("{} has every frame, so 'reduce' is ignored", output.format->label));
    warnIf(!surface.file.empty() && !surface.performer.empty(),
           "'source-surface' gives the surface, so 'source-character' is ignored");
}

void hideMeshes(Project& project, const Casting& casting, std::span<const std::string> names) {
    if (casting.character == noItem && casting.take == noItem)
        return;
    SceneItem& item = casting.character != noItem ? project.characters[casting.character] : project.takes[casting.take];
    for (const std::string& name : names)
        if (std::ranges::count(item.hiddenMeshes, name) == 0)
            item.hiddenMeshes.push_back(name);
}

} // namespace

void Job::adoptProject(std::string_view file) {
    projectFile = pathFromUtf8(file);
    adopt(loadProject(projectFile, diagnostics));
}

void Job::adopt(Project project) {
    adopted = std::move(project);
    settings.output = adopted->output;
    if (const SceneItem* character = adopted->character())
        target.item = *character;
}

Project Job::project() {
    if (!target.mapFile.empty())
        target.item.overrides.map = readMappingTable(target.mapFile, diagnostics, target.item.asset.read.encoding);
    if (!adopted) // A project keeps the settings of formats that it is not using.
        warnOfIdleOptions(*this);
    Project project = assembled(*this);
    for (const ClipRecipe& clip : project.clips)
        hideMeshes(project, clip.lead(), hiddenMeshes);
    if (!source.mapFile.empty()) {
        const MappingTable table = readMappingTable(source.mapFile, diagnostics, source.item.asset.read.encoding);
        for (SceneItem& take : std::span(project.takes).first(project.takes.size() - overlays.size()))
            take.overrides.map = table;
    }
    return project;
}

std::vector<std::filesystem::path> Job::inputs() {
    std::vector<std::filesystem::path> files = inputFiles(adopted.value_or(Project()));
    std::ranges::copy(inputFiles(assembled(*this)), std::back_inserter(files));
    files.insert(files.end(), {source.mapFile, target.mapFile, projectFile});
    return files;
}

void Job::checkOutput(const std::filesystem::path& output) {
    if (output.empty())
        return;
    checkNotAnInput(output, inputs());
    checkWritable(output);
}

void checkChoiceOfClips(const Job& job) {
    if (job.allClips && !job.source.item.asset.clip.empty())
        throw OptionError("clip", "it chooses one animation, and all were asked for too; give one of the two");
}

} // namespace understudy::options
