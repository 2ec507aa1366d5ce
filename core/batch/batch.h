#pragma once

#include "core/project/project.h"

namespace understudy {

/// Part `index` of `count`, from 1. A file's shard follows from its path below its input folder alone.
struct Shard {
    int index = 1;
    int count = 1;
};

struct BatchPlan {
    std::vector<std::filesystem::path> inputs; ///< Files and folders.
    std::filesystem::path folder;              ///< Receives the results, in the inputs' tree.
    /// Its active clip gives the character, the settings and the edits; with no character the takes are converted. That
    /// clip's take, if any, lends its overrides and surface to every input. `output.file` is not used.
    Project recipe;
    std::vector<std::filesystem::path> otherInputs; ///< Such as the recipe's own file, which no output may replace.
    int jobs = 0;                                   ///< 0 for all cores.
    Shard shard;
    bool allClips = false;               ///< Every animation of each input, as one file or one folder.
    bool force = false;                  ///< Redo also what is up to date.
    bool measure = true;                 ///< Quality figures in the report, for the contacts method.
    std::filesystem::path report;        ///< Empty for report.csv in `folder`, or report-I-of-N.csv.
    SettingNames settingNames = nullptr; ///< For the cures in rows and in the report.
};

/// The project that a batch runs for one input.
Project projectForInput(const Project& recipe, const std::filesystem::path& input);

enum class BatchStatus : std::uint8_t { Done, UpToDate, Failed };

struct BatchRow {
    std::filesystem::path input;
    std::filesystem::path output;
    BatchStatus status = BatchStatus::Done;
    std::string cause; ///< Of a failure.
    std::vector<std::string> warnings;
};

struct BatchTally {
    std::size_t total = 0;
    std::size_t done = 0;
    std::size_t upToDate = 0;
    std::size_t failed = 0;
    std::optional<double> secondsLeft; ///< Absent until there is something to judge by.
    std::filesystem::path report;

    std::size_t finished() const { return done + upToDate + failed; }
};

/// Called after each file, from any thread but one at a time. Returns false to cancel.
using BatchListener = std::function<bool(const BatchRow&, const BatchTally&)>;

/// A bad take is a row of the report. Throws Error only when nothing can be done (a bad target, an unwritable folder),
/// and Cancelled, also through `progress`; a later run goes on from there. `diagnostics` gets the target's.
BatchTally runBatch(const BatchPlan& plan, Diagnostics& diagnostics, const BatchListener& listener = {},
                    const Progress& progress = {});

} // namespace understudy
