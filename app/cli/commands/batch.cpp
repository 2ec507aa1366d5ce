#include "core/batch/batch.h"

#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/runner.h"
#include "core/base/text.h"
#include "lib/options/cures.h"
#include "lib/options/values.h"

namespace understudy::cli {
namespace {

struct BatchJob : Job {
    BatchPlan plan{.settingNames = options::flagOf};
};

Shard shardOf(std::string_view text) {
    const std::size_t slash = text.find('/');
    const std::int64_t index = parseInteger(text.substr(0, slash)).value_or(0);
    const std::int64_t count = slash == std::string_view::npos ? 0 : parseInteger(text.substr(slash + 1)).value_or(0);
    if (index < 1 || index > count || count > std::numeric_limits<int>::max())
        throw UsageError(fmt::format("expected I/N with I from 1 to N, such as 3/8, not {}", excerpt(text)));
    return {static_cast<int>(index), static_cast<int>(count)};
}

std::string statusText(const BatchTally& tally) {
    std::string text = fmt::format("{} of {}", tally.finished(), tally.total);
    if (tally.failed > 0)
        text += fmt::format(", {} failed", tally.failed);
    if (tally.secondsLeft) {
        const auto seconds = static_cast<long>(std::ceil(*tally.secondsLeft));
        text += fmt::format(", {}:{:02}:{:02} left", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    return text;
}

Exit runBatchJob(BatchJob& job) {
    BatchPlan& plan = job.plan;
    if (job.target.item.asset.empty() && (job.target.item != SceneItem() || !job.target.mapFile.empty()))
        throw UsageError("the --target-... options need --target");
    if (job.format != nullptr)
        job.settings.output.format = job.format;
    checkChoiceOfClips(job);
    plan.recipe = job.project();
    plan.otherInputs = job.inputs();
    plan.allClips = job.allClips;
    plan.jobs = job.threads;
    const BatchTally tally = runBatch(plan, job.diagnostics, [&](const BatchRow& row, const BatchTally& soFar) {
        if (row.status == BatchStatus::Failed)
            printMessage("error", row.cause);
        if (!job.quiet)
            showStatus(static_cast<float>(soFar.finished()) / static_cast<float>(soFar.total), statusText(soFar));
        return true;
    });
    printResult(fmt::format("{} done, {} up to date, {} failed; the report is {}\n", tally.done, tally.upToDate,
                            tally.failed, printable(toUtf8(tally.report))));
    return tally.failed == 0 ? Exit::Success : Exit::BadInput;
}

} // namespace

Command batchCommand() {
    const auto job = std::make_shared<BatchJob>();
    BatchPlan& plan = job->plan;
    std::vector<Option> options{
        outputOption("DIR", "The folder for the results, which mirrors the inputs' tree.", plan.folder),
        {"target", "CHARACTER", "Retarget each take onto this. Without it, they are converted.",
         setAsset(job->target.item.asset)},
        {"project", "FILE", "A project as the recipe: its character, settings and edits. Other options add to it.",
         [job](std::string_view text) { job->adoptProject(text); }, Option::Use::First},
        {"shard", "I/N", "Do part I of N, counted from 1. The parts need no coordination.",
         [&plan](std::string_view text) { plan.shard = shardOf(text); }},
        {"report", "FILE", "The CSV report; report.csv in the results' folder by default.", setPath(plan.report)},
        switchOption("force", "Redo also what is up to date.", plan.force),
        switchOption("no-quality", "Save time by leaving the quality figures out of the report.", plan.measure, false)};
    return {
        "batch",
        "Retarget or convert many takes",
        "Works through files and folders on all cores, and writes BVH unless --format says otherwise. A bad file "
        "never stops the rest; the report has a row for each, worst first, and the exit status is 1 if any failed. "
        "A second run does only what is missing or out of date.",
        {"batch takes --target character.glb -o results --format glb", "batch takes -o arrays --format npz --fps 30"},
        {{"INPUT...", "Takes, and folders that are searched for takes.",
          [&plan](std::string_view text) { plan.inputs.push_back(pathFromUtf8(text)); }}},
        {{"Options", std::move(options)},
         exportOptions(*job),
         setOptions(*job),
         retargetOptions(*job),
         sourceOptions(*job),
         targetOptions(*job),
         editOptions(*job),
         generalOptions(*job)},
        runner(job, [job] { return runBatchJob(*job); })};
}

} // namespace understudy::cli
