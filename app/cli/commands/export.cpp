#include "core/project/export.h"

#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/job.h"
#include "app/cli/values.h"
#include "core/base/atomic_file.h"
#include "core/builtin/builtin.h"
#include "core/project/project_file.h"
#include "core/project/run.h"

namespace understudy::cli {
namespace {

std::string outputHelp() {
    return fmt::format("The result. Its ending picks the format: .{}.", fmt::join(formatNames(), ", ."));
}

struct Export : Job {
    std::filesystem::path output;
    std::filesystem::path report;
    std::filesystem::path sheet;
    std::filesystem::path savedProject;

    Option reportOption() {
        return {"report", "FILE",
                "Save contact error, penetration, foot skate and unreached goals, before and after, "
                "with the worst frames, as JSON.",
                setPath(report)};
    }

    /// The command's own options, and then the further files that each of these commands can write.
    OptionGroup ownOptions(std::vector<Option> options) {
        options.push_back({"exposure-sheet", "FILE",
                           "Save a CSV row for each frame, with its keys, markers, foot plants and touches.",
                           setPath(sheet)});
        options.push_back({"save-project", "FILE", "Save the job as a project, for the window, 'run' or 'batch'.",
                           setPath(savedProject)});
        return {"Options", std::move(options)};
    }
};

void chooseOutput(Export& job) {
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
        job.checkOutput(*output);
        const auto isSame = [&](const std::filesystem::path& other) {
            return !other.empty() && isSameFile(other, *output);
        };
        if (!output->empty() && std::any_of(outputs.begin(), output, isSame))
            throw UsageError({*output}, "two outputs have this one name; give each its own");
    }
}

Exit runExport(Export& job) {
    if (job.source.item.asset.empty())
        throw Error({job.projectFile}, "the project has no active take");
    if (!job.report.empty() && job.target.item.asset.empty())
        throw UsageError("--report measures a retarget, and the project has no active character");
    chooseOutput(job);
    const Project project = job.project();
    const Progress progress = statusProgress("", job.quiet);
    const Extras extras{.quality = !job.report.empty(), .contacts = !job.sheet.empty()};
    Outcome outcome = produce(project, extras, job.diagnostics, progress.part(0, 0.7F));
    if (extras.quality && !outcome.quality)
        throw Error({job.report}, "only a retarget between two humanoids can be measured; leave out --report");
    if (extras.contacts)
        saveExposureSheet(outcome, job.sheet);
    exportTake(std::move(outcome.take), project.output, job.diagnostics, progress.part(0.7F, 1));
    if (outcome.quality)
        writeFile(job.report, qualityText(*outcome.quality));
    if (!job.savedProject.empty())
        saveProject(project, job.savedProject);
    return Exit::Success;
}

Argument takeArgument(std::string name, Job& job) {
    return {std::move(name),
            fmt::format("A take: a file that ends in {}, {}, or one of the built-in {}.",
                        fmt::join(endingsOf(FileKind::Motion), ", "), fmt::join(endingsOf(FileKind::Character), ", "),
                        fmt::join(builtinClipNames(), ", ")),
            setAsset(job.source.item.asset)};
}

} // namespace

Command convertCommand() {
    const auto job = std::make_shared<Export>();
    return {"convert",
            "Edit a take, or write it in another format",
            "Reads a take, applies any edits, and writes it on its own skeleton. A .csv holds each joint's world "
            "position in each frame.",
            {"convert take.bvh -o take.glb", "convert take.bvh -o clean.bvh --trim 10:200 --smooth 6 --fps 30"},
            {takeArgument("IN", *job)},
            {job->ownOptions({outputOption("FILE", outputHelp(), job->output)}), editOptions(*job), exportOptions(*job),
             sourceOptions(*job), generalOptions(*job)},
            runner(job, [job] { return runExport(*job); })};
}

Command retargetCommand() {
    const auto job = std::make_shared<Export>();
    return {
        "retarget",
        "Have a character perform a take",
        "Moves the take's motion onto the target, keeping touches, foot plants and the floor. The result has the "
        "take's frames, and the target's joints, names, units and up axis. Edits apply to the result.",
        {"retarget take.bvh character.glb -o result.glb", "retarget touches heavy -o result.bvh --report quality.json"},
        {takeArgument("SOURCE", *job),
         {"TARGET",
          fmt::format("A BVH skeleton; a glTF, VRM, FBX, Collada or MakeHuman character; or one of the built-in {}.",
                      fmt::join(builtinCharacterNames(), ", ")),
          setAsset(job->target.item.asset)}},
        {job->ownOptions({outputOption("FILE", outputHelp(), job->output), job->reportOption()}), retargetOptions(*job),
         sourceOptions(*job), targetOptions(*job), exportOptions(*job), editOptions(*job), generalOptions(*job)},
        runner(job, [job] { return runExport(*job); })};
}

Command runCommand() {
    const auto job = std::make_shared<Export>();
    return {"run",
            "Export a saved project",
            "Writes the same bytes as the window's export of the project. Options change the project's settings for "
            "this run, and edits follow its own.",
            {"run shot.understudy", "run shot.understudy -o shot.usda"},
            {{"PROJECT", "A project file.", [job](std::string_view text) { job->adoptProject(text); }}},
            {job->ownOptions(
                 {outputOption("FILE", "The result, in place of the project's.", job->output, Option::Use::Optional),
                  job->reportOption()}),
             retargetOptions(*job), sourceOptions(*job), targetOptions(*job), exportOptions(*job), editOptions(*job),
             generalOptions(*job)},
            runner(job, [job] { return runExport(*job); })};
}

} // namespace understudy::cli
