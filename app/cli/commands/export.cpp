#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/job.h"
#include "app/cli/route_options.h"
#include "app/cli/values.h"
#include "core/base/atomic_file.h"
#include "core/builtin/builtin.h"
#include "core/project/ensemble_export.h"
#include "core/project/project_file.h"
#include "core/project/run.h"

namespace understudy::cli {
namespace {

std::string outputHelp() {
    return fmt::format("The result. Its ending picks the format: {}. Several clips in a format that holds one go into "
                       "a folder of that name.",
                       fmt::join(writtenEndings(), ", "));
}

struct Export : Job {
    std::filesystem::path output;
    std::filesystem::path report;
    std::filesystem::path sheet;
    std::filesystem::path savedProject;
    std::string name;

    Option reportOption() {
        return {"report", "FILE",
                "Save contact error, penetration, foot skate and unreached goals, before and after, "
                "with the worst frames, as JSON.",
                setPath(report)};
    }

    /// The command's own options, and then the further files that each of these commands can write.
    OptionGroup ownOptions(std::vector<Option> options) {
        options.push_back({"name", "NAME", "The name of a lone animation; by default that of the output.",
                           [this](std::string_view text) { name = text; }});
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
        const auto isSame = [&](const std::filesystem::path& other) {
            return !other.empty() && isSameFile(other, *output);
        };
        if (!output->empty() && std::any_of(outputs.begin(), output, isSame))
            throw UsageError({*output}, "two outputs have this one name; give each its own");
    }
    job.checkOutput(job.savedProject);
}

/// The clips that the options ask for.
Project projectToRun(Export& job, const Pipeline& pipeline) {
    Project project = job.project();
    castPeopleInTurn(pipeline, project);
    if (job.allClips)
        expandToAllAnimations(pipeline, project);
    const std::vector<int> clips = exportedClips(project);
    if (clips.empty())
        throw Error({job.projectFile}, "the project has no clip to export");
    if (!job.name.empty() && clips.size() > 1)
        throw UsageError(fmt::format("--name names one animation, and there are {}", clips.size()));
    if (!job.name.empty())
        project.clips[clips.front()].name = job.name;
    if (clips.size() == 1) {
        job.checkOutput(job.report);
        job.checkOutput(job.sheet);
    }
    return project;
}

Exit runExport(Export& job) {
    if (!job.report.empty() && job.target.item.asset.empty())
        throw UsageError("--report measures a retarget, and the project has no character");
    checkChoiceOfClips(job);
    chooseOutput(job);
    const Pipeline pipeline;
    const Project project = projectToRun(job, pipeline);
    const std::filesystem::path written =
        runProject(project, job.diagnostics, statusProgress("", job.quiet),
                   {.report = job.report, .sheet = job.sheet, .otherInputs = job.inputs()}, pipeline);
    if (written != project.output.file)
        job.diagnostics.note(
            {written}, fmt::format("this folder has a file for each of the {} clips", exportedClips(project).size()));
    if (!job.savedProject.empty())
        saveProject(project, job.savedProject);
    return Exit::Success;
}

Argument takeArgument(std::string name, Job& job) {
    return {std::move(name),
            fmt::format("A take: a file that ends in {}, {}, or one of the built-in {}.",
                        fmt::join(endingsOf(FileKind::Motion), ", "), fmt::join(endingsOf(FileKind::Character), ", "),
                        fmt::join(builtinClipNames(), ", ")),
            [&job](std::string_view text) { job.sources.push_back(assetNamed(text)); }};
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
             setOptions(*job), sourceOptions(*job), generalOptions(*job)},
            runner(job, [job] { return runExport(*job); })};
}

Command retargetCommand() {
    const auto job = std::make_shared<Export>();
    return {
        "retarget",
        "Have a character perform a take",
        "Moves the take's motion onto the target, keeping touches, foot plants and the floor. The result has the "
        "take's frames, and the target's joints, names, units and up axis. Edits apply to the result. Several takes "
        "become several animations, each named after its clip or file.",
        {"retarget take.bvh character.glb -o result.glb", "retarget touches heavy -o result.bvh --report quality.json",
         "retarget walk touches heavy -o set.glb", "retarget handshake tall -o a.glb --with handshake short b.glb"},
        {takeArgument("SOURCE...", *job),
         {"TARGET",
          fmt::format("A BVH skeleton; a glTF, VRM, FBX, Collada or MakeHuman character; or one of the built-in {}.",
                      fmt::join(builtinCharacterNames(), ", ")),
          setAsset(job->target.item.asset)}},
        {job->ownOptions({outputOption("FILE", outputHelp(), job->output), job->reportOption(), overlayOption(*job)}),
         retargetOptions(*job), companyOptions(job->company), sourceOptions(*job), targetOptions(*job),
         setOptions(*job), exportOptions(*job), editOptions(*job), generalOptions(*job)},
        runner(job, [job] { return runExport(*job); })};
}

Command autowalkCommand() {
    const auto job = std::make_shared<Export>();
    job->settings.edits.push_back({edits::Autowalk()});
    const auto walk = [job]() -> edits::Autowalk& {
        return std::get<edits::Autowalk>(job->settings.edits.front().edit);
    };
    OptionGroup laterEdits = editOptions(*job);
    std::erase_if(laterEdits.options, [](const Option& option) {
        return option.name == "fps" || option.name == "autowalk" || option.name == "path" ||
               option.name == "source-edit";
    });
    return {
        "autowalk",
        "Have a character walk along a path, with no take",
        "Makes the gait of a rig with two, four, six or eight legs, with the body's bob, sway and lean. A closed "
        "path gives a loop. Edits apply to the result.",
        {"autowalk average --path route.csv -o walk.glb",
         "autowalk dog.glb --path route.obj --speed 2.5 --scene hill.glb -o trot.glb"},
        {{"CHARACTER", "A rigged character, a BVH skeleton, or a built-in.", setAsset(job->target.item.asset)}},
        {job->ownOptions(
             {outputOption("FILE", outputHelp(), job->output),
              {"path", "FILE", routeHelp("The polyline to walk along"),
               [walk](std::string_view text) { walk().route = routeOfFlag(text); }, Option::Use::Required},
              {"speed", "N", "Metres a second; by default an easy walk for its size. Fast enough, it runs or trots.",
               [walk](std::string_view text) { walk().speed = numberIn(text, 0.001, 100); }},
              {"scene", "FILE", "A mesh to walk on in place of the floor, in metres with Y up.",
               [walk](std::string_view text) { walk().scene = pathFromUtf8(text); }},
              {"fps", "N", "Frames a second; 60 by default.",
               [walk](std::string_view text) { walk().fps = numberIn(text, 1, 10'000); }}}),
         targetOptions(*job), setOptions(*job), exportOptions(*job), std::move(laterEdits), generalOptions(*job)},
        runner(job, [job] { return runExport(*job); })};
}

Command runCommand() {
    const auto job = std::make_shared<Export>();
    return {
        "run",
        "Export a saved project",
        "Writes the same bytes as the window's export of the project. Options change the settings of all its clips for "
        "this run, and edits follow their own.",
        {"run shot.understudy", "run shot.understudy -o shot.usda"},
        {{"PROJECT", "A project file.", [job](std::string_view text) { job->adoptProject(text); }}},
        {job->ownOptions(
             {outputOption("FILE", "The result, in place of the project's.", job->output, Option::Use::Optional),
              job->reportOption()}),
         retargetOptions(*job), sourceOptions(*job), targetOptions(*job), setOptions(*job), exportOptions(*job),
         editOptions(*job), generalOptions(*job)},
        runner(job, [job] { return runExport(*job); })};
}

} // namespace understudy::cli
