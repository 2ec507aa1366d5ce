#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/runner.h"
#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/io/surface/surface_files.h"
#include "core/project/load.h"
#include "core/surface/calibration.h"
#include "lib/options/values.h"

#include <fmt/ranges.h>

namespace understudy::cli {
namespace {

constexpr std::string_view surfaceOutputHelp =
    "The surface: bvhsdk's performer file for .txt, its character file for .csv, and else ours (.surface).";

struct SurfaceJob : Job {
    std::filesystem::path output;
    EnumArray<CalibrationKind, std::filesystem::path> takes;
    std::vector<std::filesystem::path> unnamedTakes;
};

BodySurface surfaceOf(const Take& take, const SurfaceRecipe& recipe, Diagnostics& diagnostics) {
    std::optional<BodySurface> surface = loadSurface(take, recipe, diagnostics);
    if (!surface)
        throw Error({take.character.file}, "a body surface needs hips and four whole limbs; 'check' names the roles "
                                           "that are missing, and --source-map can give them");
    return std::move(*surface);
}

/// By the word front, head or back in the file's name.
void nameTakes(SurfaceJob& job) {
    for (const std::filesystem::path& file : job.unnamedTakes) {
        const std::string name = lowerCase(toUtf8(file.stem()));
        std::vector<CalibrationKind> kinds;
        std::ranges::copy_if(allOf<CalibrationKind>(), std::back_inserter(kinds), [&](CalibrationKind kind) {
            return name.find(calibrationName(kind)) != std::string::npos;
        });
        if (kinds.size() != 1 || !job.takes[kinds[0]].empty())
            throw UsageError({file}, "say which take this is, with --front, --head or --back");
        job.takes[kinds[0]] = file;
    }
    if (std::ranges::all_of(job.takes, &std::filesystem::path::empty))
        throw UsageError("give at least one take: --front, --head or --back");
}

std::string holdsText(const CalibrationHolds& holds) {
    std::string text;
    const std::span<const CalibrationStep> steps = calibrationSteps(holds.kind);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const std::optional<FrameRange>& hold = holds.holds[i];
        text += fmt::format("{:7}{:32}{}\n", calibrationName(holds.kind), steps[i].name,
                            hold ? fmt::format("frames {}:{}", hold->begin, hold->end) : "missing");
    }
    return text;
}

Exit runCalibration(SurfaceJob& job) {
    nameTakes(job);
    job.checkOutput(job.output);
    checkNotAnInput(job.output, job.takes.values);
    SceneItem item = *job.project().take();
    std::optional<Take> performer;
    Landmarks landmarks;
    for (const CalibrationKind kind : allOf<CalibrationKind>()) {
        if (job.takes[kind].empty())
            continue;
        item.asset.file = job.takes[kind];
        const Take take = loadTake(item, job.diagnostics);
        if (!performer)
            performer = take;
        Diagnostics found;
        const CalibrationHolds holds = findHolds(take, kind, found);
        for (const Diagnostic& entry : found.all()) // Its notes say what the table below does.
            if (entry.severity == Severity::Warning)
                job.diagnostics.add(entry);
        printResult(holdsText(holds));
        measureHolds(take, holds, performer->character, landmarks, job.diagnostics);
    }
    if (!performer || landmarks == Landmarks())
        throw Error("no hold was found, so nothing is saved; a hand must rest still on each place in turn");
    item.surface.edits = repairLandmarks(landmarks, performer->character, performer->character.file, job.diagnostics);
    saveSurface(job.output, surfaceOf(*performer, item.surface, job.diagnostics), performer->character,
                performer->clip);
    return Exit::Success;
}

} // namespace

Command surfaceCommand() {
    const auto job = std::make_shared<SurfaceJob>();
    return {"surface",
            "Save a body surface",
            "Fits a body surface to the file's skinned mesh, or else estimates one from its skeleton and motion, and "
            "saves it for --source-surface and --target-surface.",
            {"surface character.glb -o character.surface"},
            {{"FILE", "A take or a character.", setAsset(job->source.item.asset)}},
            {{"Options", {outputOption("FILE", std::string(surfaceOutputHelp), job->output)}},
             {"The mesh", {hideMeshOption(*job)}},
             sourceOptions(*job),
             generalOptions(*job)},
            runner(job, [job] {
                job->checkOutput(job->output);
                const SceneItem item = *job->project().take();
                const Take take = loadTake(item, job->diagnostics);
                saveSurface(job->output, surfaceOf(take, item.surface, job->diagnostics), take.character, take.clip);
                return Exit::Success;
            })};
}

Command calibrateCommand() {
    const auto job = std::make_shared<SurfaceJob>();
    std::vector<Option> options{outputOption("FILE", std::string(surfaceOutputHelp), job->output)};
    for (const CalibrationKind kind : allOf<CalibrationKind>()) {
        std::vector<std::string_view> places;
        for (const CalibrationStep& step : calibrationSteps(kind))
            places.push_back(step.name);
        options.push_back({std::string(calibrationName(kind)), "FILE",
                           fmt::format("The {} take: {}.", calibrationName(kind), fmt::join(places, ", ")),
                           setPath(job->takes[kind])});
    }
    return {"calibrate",
            "Measure a performer from calibration takes",
            "Finds where the performer holds a hand still on each place in turn, lists each hold that was found or is "
            "missing, and saves the body surface. Any of the three takes may be left out; what is not measured comes "
            "from --source-surface, or else from human proportions.",
            {"calibrate --front front.bvh --head head.bvh --back back.bvh -o performer.surface"},
            {{"[TAKE...]", "Takes with front, head or back in their names, which then need no option.",
              [job](std::string_view text) { job->unnamedTakes.push_back(pathFromUtf8(text)); }}},
            {{"Options", std::move(options)}, sourceOptions(*job), generalOptions(*job)},
            runner(job, [job] { return runCalibration(*job); })};
}

} // namespace understudy::cli
