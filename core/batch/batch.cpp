#include "core/batch/batch.h"

#include "core/base/atomic_file.h"
#include "core/base/parallel.h"
#include "core/batch/batch_record.h"
#include "core/batch/folder_lock.h"
#include "core/batch/take_walk.h"
#include "core/project/export.h"
#include "core/project/hidden_meshes.h"
#include "core/project/joining.h"
#include "core/project/own_animations.h"
#include "core/project/run.h"

#include <atomic>
#include <chrono>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <mutex>
#include <thread>

namespace understudy {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Below the results' folder: a record for each result, and files that are still being written.
constexpr std::string_view stateFolder = ".understudy";

void moveFile(const fs::path& from, const fs::path& to) {
    makeFolder(to.parent_path());
    std::error_code code;
    fs::rename(from, to, code);
    if (code)
        throw Error({to}, "cannot write the file: " + code.message());
}

TakeWalk walkOf(const BatchPlan& plan) {
    return {plan.inputs, plan.folder, std::string(plan.recipe.output.format->endings.front())};
}

/// What the recipe's active take lends to every input: all but its file and its looks.
SceneItem takeTemplate(const Project& recipe) {
    SceneItem item = recipe.take() != nullptr ? *recipe.take() : SceneItem();
    item.colour.reset();
    item.visible = true;
    item.asset.file.clear();
    item.asset.builtin.clear();
    return item;
}

/// A hidden folder in which one result is written. What a killed run left there goes when the result is next made.
class Staging {
public:
    explicit Staging(fs::path folder) : folder_(std::move(folder)) {
        clear();
        makeFolder(folder_);
    }
    ~Staging() { clear(); }
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    fs::path placeFor(const fs::path& file) const { return folder_ / file.filename(); }

    /// Moves all that was written into the folder of `file`, and that file last. `check` sees each place first.
    void publish(const fs::path& file, const std::function<void(const fs::path&)>& check = {}) const {
        std::vector<fs::path> written;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_))
            if (!entry.is_directory())
                written.push_back(entry.path().lexically_relative(folder_));
        std::partition(written.begin(), written.end(), [&](const fs::path& one) { return one != file.filename(); });
        for (const fs::path& one : written)
            if (check)
                check(file.parent_path() / one);
        for (const fs::path& one : written)
            moveFile(folder_ / one, file.parent_path() / one);
    }

private:
    void clear() const {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }

    fs::path folder_;
};

/// Failures first, then the results with most faults, then those with most warnings.
struct ReportLine {
    bool succeeded = false;
    double minusFaults = 0;
    std::ptrdiff_t minusWarnings = 0;
    std::string text;

    auto operator<=>(const ReportLine&) const = default;
};

/// How long a take needs, in bytes of input.
double weightOf(const FoundTake& take) {
    constexpr double overhead = 20'000;
    std::error_code code;
    const std::uintmax_t size = fs::file_size(take.file, code);
    return overhead + (code ? 0 : static_cast<double>(size));
}

class BatchRun {
public:
    BatchRun(const BatchPlan& plan, const BatchListener& listener, const Progress& progress)
        : plan_(plan), listener_(listener), progress_(progress), walk_(walkOf(plan)),
          recipeFiles_(inputFiles(plan.recipe)), stamp_(recipeStamp(plan)) {
        if (plan.measure && plan.recipe.clip().retarget.method == Method::Contacts)
            extras_ = {.quality = true, .afterOnly = true};
        recipeFiles_.insert(recipeFiles_.end(), plan.otherInputs.begin(), plan.otherInputs.end());
        const Shard& shard = plan.shard;
        const std::string name =
            shard.count == 1 ? "report.csv" : fmt::format("report-{}-of-{}.csv", shard.index, shard.count);
        tally_.report = plan.report.empty() ? plan.folder / name : plan.report;
    }

    BatchTally run(Diagnostics& diagnostics) {
        count();
        prepare(diagnostics);
        const auto cores = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
        const int workers = plan_.jobs > 0 ? std::min(plan_.jobs, cores) : cores;
        start_ = Clock::now();
        withThreads(plan_.jobs > 0 ? workers : 0,
                    [&] { parallelFor(workers, 1, [&](std::size_t, std::size_t) { work(); }); });
        writeReport();
        return tally_;
    }

private:
    bool inShard(const FoundTake& take) const {
        const std::u8string name = take.relative.generic_u8string();
        const std::uint64_t hash = stableHash({reinterpret_cast<const char*>(name.data()), name.size()});
        return static_cast<int>(hash % plan_.shard.count) + 1 == plan_.shard.index;
    }

    void count() {
        bool any = false;
        for (TakeWalk walk = walkOf(plan_); const std::optional<FoundTake> take = walk.next(); any = true) {
            progress_.report(0);
            if (inShard(*take)) {
                ++tally_.total;
                weightLeft_ += weightOf(*take);
            }
        }
        if (!any)
            throw Error({plan_.inputs.size() == 1 ? plan_.inputs.front() : fs::path()},
                        fmt::format("found no takes: no file that ends in {}", fmt::join(takeEndings(), ", ")));
    }

    void prepare(Diagnostics& diagnostics) {
        if (walk_.covers(plan_.folder / fmt::format("_.{}", ending())))
            throw Error({plan_.folder}, "the results would land among the inputs; choose another folder for them");
        checkNotAnInput(tally_.report, recipeFiles_);
        refuseInput(tally_.report);
        const LoadedPtr target = loadTarget(pipeline_, plan_.recipe, plan_.recipe.clip(), extras_, diagnostics);
        if (const AssetRef performer = takeTemplate(plan_.recipe).surface.performer;
            target && target->surface && !performer.empty())
            loadPerformer(performer, diagnostics); // A bad one would fail every take.
        makeFolder(plan_.folder / stateFolder);
        lock_.emplace(plan_.folder / stateFolder, plan_.shard);
        if (!plan_.report.empty())
            checkWritable(plan_.report);
    }

    std::string_view ending() const { return plan_.recipe.output.format->endings.front().substr(1); }

    void refuseInput(const fs::path& output) const {
        if (walk_.covers(output))
            throw Error({output}, "this output is among the inputs; choose another place for it");
    }

    std::optional<FoundTake> claim() {
        const std::scoped_lock lock(mutex_);
        while (std::optional<FoundTake> take = walk_.next())
            if (inShard(*take))
                return take;
        return std::nullopt;
    }

    void work() {
        try {
            while (const std::optional<FoundTake> take = claim()) {
                BatchRow row{take->file};
                const BatchRecord record = attempt(*take, row);
                finish(*take, row, record);
            }
        } catch (...) {
            stopped_ = true;
            throw;
        }
    }

    BatchRecord attempt(const FoundTake& take, BatchRow& row) const {
        Diagnostics diagnostics;
        try {
            return bringUpToDate(take, row, diagnostics);
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            row.cause =
                withCures(error.where().file.empty() ? locatedMessage({take.file}, error.cause()) : error.what(),
                          error.cures(), plan_.settingNames);
        } catch (const std::bad_alloc&) {
            row.cause = locatedMessage({take.file}, "there is not enough memory; try fewer jobs at once");
        } catch (const std::exception& error) {
            row.cause = locatedMessage({take.file}, error.what());
        }
        row.status = BatchStatus::Failed;
        row.warnings = diagnostics.warnings(plan_.settingNames);
        return {};
    }

    BatchRecord bringUpToDate(const FoundTake& take, BatchRow& row, Diagnostics& diagnostics) const {
        if (!take.problem.empty())
            throw Error(take.problem);
        const fs::path relative = resultPath(take, ending());
        const fs::path file = plan_.folder / relative;
        const fs::path recordFile = plan_.folder / stateFolder / relative += ".record";
        // Stamped before it is read, so that a take which changes meanwhile is out of date.
        const std::string sources = fmt::format("{} {} ", stamp_, takeStamp(take.file));

        std::optional<BatchRecord> record = readRecord(recordFile);
        row.output = record && record->isFolder ? fs::path(file).replace_extension() : file;
        if (!plan_.force && record && record->stamp == sources + fileStamp(row.output)) {
            row.status = BatchStatus::UpToDate;
        } else {
            refuseInput(file);
            checkNotAnInput(file, recipeFiles_);
            const Staging staging(fs::path(recordFile).replace_extension(".partial"));
            record = make(take.file, staging.placeFor(file), diagnostics);
            row.output = record->isFolder ? fs::path(file).replace_extension() : file;
            staging.publish(file, [&](const fs::path& place) {
                refuseInput(place);
                checkNotAnInput(place, recipeFiles_);
            });
            record->stamp = sources + fileStamp(row.output);
            writeFile(staging.placeFor(recordFile), recordText(*record));
            staging.publish(recordFile);
        }
        row.warnings = record->warnings;
        return *record;
    }

    BatchRecord make(const fs::path& input, const fs::path& output, Diagnostics& diagnostics) const {
        const Progress watch([&](float) {
            progress_.report(fraction_);
            return !stopped_;
        });
        const Pipeline pipeline = pipeline_.forOtherFiles();
        Project project = projectForInput(plan_.recipe, input);
        project.output.file = output;
        if (plan_.allClips)
            expandToAllAnimations(pipeline, project);
        BatchRecord record;
        std::vector<Take> takes;
        for (Outcome& outcome : produce(pipeline, project, extras_, diagnostics, watch, false)) {
            if (outcome.take.clip.empty())
                throw Error("it holds no motion");
            record.frames += outcome.take.clip.frameCount();
            if (outcome.quality)
                recordQuality(record, *outcome.quality);
            takes.push_back(std::move(outcome.take));
        }
        std::vector<Take> kept = ownAnimationsToKeep(pipeline, project, takes, diagnostics);
        record.isFolder =
            exportTakes(std::move(takes), exportSettingsOf(project), {}, diagnostics, watch, std::move(kept)) != output;
        record.warnings = diagnostics.warnings(plan_.settingNames);
        for (std::string& warning : record.warnings) // A writer knows the result only by its hidden name.
            if (warning.starts_with(toUtf8(output)))
                warning.replace(0, toUtf8(output).size(), toUtf8(output.filename()));
        return record;
    }

    void finish(const FoundTake& take, const BatchRow& row, const BatchRecord& record) {
        const double weight = weightOf(take);
        const std::scoped_lock lock(mutex_);
        rows_.push_back(
            {row.status != BatchStatus::Failed, -record.faultShare, -std::ssize(row.warnings), reportRow(row, record)});
        ++(row.status == BatchStatus::Done     ? tally_.done
           : row.status == BatchStatus::Failed ? tally_.failed
                                               : tally_.upToDate);
        tally_.total = std::max(tally_.total, tally_.finished());
        weightLeft_ = std::max(weightLeft_ - weight, 0.0);
        weightDone_ += row.status == BatchStatus::Done ? weight : 0;
        if (weightDone_ > 0)
            tally_.secondsLeft =
                std::chrono::duration<double>(Clock::now() - start_).count() * weightLeft_ / weightDone_;
        fraction_ = static_cast<float>(tally_.finished()) / static_cast<float>(tally_.total);
        if (stopped_ || (listener_ && !listener_(row, tally_)))
            throw Cancelled();
        progress_.report(fraction_);
    }

    void writeReport() {
        std::optional<Staging> staging;
        if (plan_.report.empty())
            staging.emplace(plan_.folder / stateFolder / tally_.report.filename() += ".unfinished");
        AtomicFile file(staging ? staging->placeFor(tally_.report) : tally_.report);
        file.write(reportHeader());
        std::sort(rows_.begin(), rows_.end());
        for (const ReportLine& line : rows_)
            file.write(line.text);
        file.commit();
        if (staging)
            staging->publish(tally_.report);
    }

    const BatchPlan& plan_;
    const BatchListener& listener_;
    const Progress& progress_;
    TakeWalk walk_;
    std::vector<fs::path> recipeFiles_;
    std::string stamp_;
    Extras extras_;
    Pipeline pipeline_;
    std::optional<FolderLock> lock_;
    Clock::time_point start_;
    std::atomic<bool> stopped_ = false;
    std::atomic<float> fraction_ = 0;

    std::mutex mutex_; ///< Guards the walk's position and what follows.
    BatchTally tally_;
    std::vector<ReportLine> rows_;
    double weightLeft_ = 0;
    double weightDone_ = 0;
};

} // namespace

Project projectForInput(const Project& recipe, const fs::path& input) {
    Project project{.takes = {takeTemplate(recipe)}, .clips = {recipe.clip()}, .output = recipe.output};
    project.takes.front().asset.file = input;
    if (const SceneItem* target = recipe.character())
        project.characters.push_back(*target);
    for (SceneItem& character : project.characters) {
        character.colour.reset();
        character.visible = true;
    }
    ClipRecipe& clip = project.clip();
    clip.name.clear();
    clip.exported = true;
    clip.performers = {{0, project.characters.empty() ? noItem : 0, {}, clip.lead().drive}};
    clip.props.clear(); // As the other performers, these go with one take.
    clip.scene = {};
    clip.retarget.corrections.clear(); // They are about one take's frames.
    copyJoinedClips(recipe, project);
    return project;
}

BatchTally runBatch(const BatchPlan& plan, Diagnostics& diagnostics, const BatchListener& listener,
                    const Progress& progress) {
    if (plan.shard.index < 1 || plan.shard.index > plan.shard.count)
        throw UsageError("a shard is I/N, with I from 1 to N");
    if (plan.inputs.empty() || plan.folder.empty())
        throw UsageError("a batch needs inputs, and a folder for its results");
    return BatchRun(plan, listener, progress).run(diagnostics);
}

} // namespace understudy
