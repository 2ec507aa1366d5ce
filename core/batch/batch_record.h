#pragma once

#include "core/batch/batch.h"
#include "core/quality/report.h"

namespace understudy {

/// What a batch remembers of a result, so that a later run can report it without making it again.
struct BatchRecord {
    std::string stamp; ///< The recipe, the take and the result, as they were when it was made.
    int frames = 0;
    double faultShare = 0;            ///< The sum, over the measures, of the share of frames with a visible fault.
    std::vector<std::string> figures; ///< The report's cells for each measure; empty when nothing was measured.
    std::vector<std::string> warnings;
    bool isFolder = false; ///< The result is a file for each of several clips.
};

/// The same on every machine and in every version, as shards depend on it.
std::uint64_t stableHash(std::string_view text);

/// A file's size and time of last change, or those of a folder's files.
std::string fileStamp(const std::filesystem::path& file);
/// The same, with any files beside it that may hold its skeleton.
std::string takeStamp(const std::filesystem::path& file);
/// Changes with whatever but its own take can change a result: the settings, their files, the program's version.
std::string recipeStamp(const BatchPlan& plan);

/// Of several clips, the record keeps the figures of the worst.
void recordQuality(BatchRecord& record, const QualityReport& report);

std::string recordText(const BatchRecord& record);
/// Empty for a record that is missing or damaged.
std::optional<BatchRecord> readRecord(const std::filesystem::path& file);

std::string reportHeader();
std::string reportRow(const BatchRow& row, const BatchRecord& record);

} // namespace understudy
