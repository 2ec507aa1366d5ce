#include "lib/options/export_job.h"

#include "core/base/atomic_file.h"
#include "core/project/ensemble_export.h"
#include "core/project/project_file.h"
#include "core/project/run.h"
#include "lib/options/values.h"

#include <fmt/ranges.h>

namespace understudy::options {
namespace {

std::string outputHelp() {
    return fmt::format("The result. Its ending picks the format: {}. Several clips in a format that holds one go into "
                       "a folder of that name.",
                       fmt::join(writtenEndings(), ", "));
}

void chooseOutput(ExportJob& job) {
    ExportSettings& settings = job.settings.output;
    if (!job.output.empty()) {
        settings.file = job.output;
        settings.format = job.format != nullptr ? job.format : &formatOfFile(job.output);
    } else if (job.format != nullptr && job.format != settings.format) {
        throw UsageError("--format needs -o, as the project names a file of another format");
    }
    if (settings.file.empty())
        throw UsageError({job.projectFile}, "the project names no file to export to; give one with -o");

    const std::array outputs{settings.file, job.report, job.sheet, job.savedProject};
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        const auto isSame = [&](const std::filesystem::path& other) {
            return !other.empty() && isSameFile(other, *output);
        };
        if (!output->empty() && std::any_of(outputs.begin(), output, isSame))
            throw UsageError({*output}, "two outputs have this one name; give each its own");
    }
    job.checkOutput(job.savedProject);
}

/// The clips that the options ask for.
Project projectToRun(ExportJob& job, const Pipeline& pipeline) {
    Project project = job.project();
    castPeopleInTurn(pipeline, project);
    if (job.allClips)
        expandToAllAnimations(pipeline, project);
    const std::vector<int> clips = exportedClips(project);
    if (clips.empty())
        throw Error({job.projectFile}, "the project has no clip to export");
    if (!job.name.empty() && clips.size() > 1)
        throw OptionError("name", fmt::format("it names one animation, and there are {}", clips.size()));
    if (!job.name.empty())
        project.clips[clips.front()].name = job.name;
    if (clips.size() == 1) {
        job.checkOutput(job.report);
        job.checkOutput(job.sheet);
    }
    return project;
}

} // namespace

Option ExportJob::outputOption() {
    return options::outputOption("FILE", outputHelp(), output);
}

Option ExportJob::reportOption() {
    return {"report", "FILE",
            "Save contact error, penetration, foot skate and unreached goals, before and after, "
            "with the worst frames, as JSON.",
            setPath(report)};
}

OptionGroup ExportJob::ownOptions(std::vector<Option> options) {
    options.push_back({"name", "NAME", "The name of a lone animation; by default that of the output.",
                       [this](std::string_view text) { name = text; }});
    options.push_back({"exposure-sheet", "FILE",
                       "Save a CSV row for each frame, with its keys, markers, foot plants and touches.",
                       setPath(sheet)});
    options.push_back({"save-project", "FILE", "Save the job as a project, for the window, 'run' or 'batch'.",
                       setPath(savedProject)});
    return {"Options", std::move(options)};
}

std::filesystem::path runExport(ExportJob& job, const Progress& progress, const Pipeline& pipeline) {
    if (!job.report.empty() && job.target.item.asset.empty())
        throw OptionError("report", "it measures a retarget, and the project has no character");
    checkChoiceOfClips(job);
    chooseOutput(job);
    const Project project = projectToRun(job, pipeline);
    FileGroup group;
    std::filesystem::path written =
        runProject(project, job.diagnostics, progress,
                   {.report = job.report, .sheet = job.sheet, .otherInputs = job.inputs()}, pipeline);
    if (!job.savedProject.empty())
        saveProject(project, job.savedProject);
    group.commit();
    if (written != project.output.file)
        job.diagnostics.note(
            {written}, fmt::format("this folder has a file for each of the {} clips", exportedClips(project).size()));
    return written;
}

} // namespace understudy::options
