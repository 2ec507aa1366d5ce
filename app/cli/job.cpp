#include "app/cli/job.h"

#include "app/cli/console.h"
#include "core/base/atomic_file.h"
#include "core/base/parallel.h"
#include "core/io/maps/map_files.h"
#include "core/project/project_file.h"

#include <fmt/format.h>

namespace understudy::cli {
namespace {

Project assembled(const Job& job) {
    Project project = job.settings;
    project.takes = {job.source.item};
    project.activeTake = 0;
    project.characters.clear();
    project.activeCharacter = noItem;
    if (!job.target.item.asset.empty()) {
        project.characters.push_back(job.target.item);
        project.activeCharacter = 0;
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
           "--rotations, --drop-joints and --no-root-... change only an .npz; for other formats see --remove-joints "
           "and --in-place");
    warnIf(!output.format->traits.eulerChannels && output.positions != PositionChannels::AsRead,
           "--translation changes only a BVH");
    warnIf(!output.format->traits.units && output.metresPerUnit,
           fmt::format("{} is always in metres, so --units is ignored", output.format->label));
    warnIf(!surface.file.empty() && !surface.performer.empty(),
           "--source-surface gives the surface, so --source-character is ignored");
}

} // namespace

void Job::adoptProject(std::string_view file) {
    projectFile = pathFromUtf8(file);
    settings = loadProject(projectFile, diagnostics);
    if (const SceneItem* take = settings.take())
        source.item = *take;
    if (const SceneItem* character = settings.character())
        target.item = *character;
}

Project Job::project() {
    for (Participant* participant : {&source, &target})
        if (!participant->mapFile.empty())
            participant->item.overrides.map = readMappingTable(participant->mapFile, diagnostics);
    if (projectFile.empty()) // A project keeps the settings of formats that it is not using.
        warnOfIdleOptions(*this);
    return assembled(*this);
}

std::vector<std::filesystem::path> Job::inputs() const {
    std::vector<std::filesystem::path> files = inputFiles(settings);
    std::ranges::copy(inputFiles(assembled(*this)), std::back_inserter(files));
    files.insert(files.end(), {source.mapFile, target.mapFile, projectFile});
    return files;
}

void Job::checkOutput(const std::filesystem::path& output) const {
    if (output.empty())
        return;
    checkNotAnInput(output, inputs());
    checkWritable(output);
}

std::function<Exit()> runner(std::shared_ptr<Job> job, std::function<Exit()> work) {
    return [job = std::move(job), work = std::move(work)] {
        Exit exit = Exit::Success;
        try {
            withThreads(job->threads, [&] { exit = work(); });
        } catch (...) {
            printDiagnostics(job->diagnostics, job->quiet);
            throw;
        }
        clearStatus();
        printDiagnostics(job->diagnostics, job->quiet);
        return exit;
    };
}

} // namespace understudy::cli
