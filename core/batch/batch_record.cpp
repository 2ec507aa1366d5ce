#include "core/batch/batch_record.h"

#include "core/base/csv.h"
#include "core/base/text.h"
#include "core/io/amc/amc.h"
#include "core/io/formats/formats.h"
#include "core/project/project_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace understudy {
namespace {

constexpr int recordVersion = 3;
/// The measures from here on have their columns after `warnings`, so that no earlier column has moved.
constexpr auto firstLateMeasure = static_cast<std::ptrdiff_t>(Measure::LimbOverlap);

std::string oneLine(std::string text) {
    std::ranges::replace_if(text, isSpace, ' ');
    return text;
}

} // namespace

std::uint64_t stableHash(std::string_view text) {
    std::uint64_t hash = 0xCBF29CE484222325U; // FNV-1a.
    for (const char byte : text)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
    return hash ^ (hash >> 32U); // Its low bits alone mix poorly.
}

std::string fileStamp(const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored)) {
        std::uint64_t sum = 0; // In any order.
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(file, ignored))
            if (!entry.is_directory(ignored))
                sum += stableHash(toUtf8(entry.path().filename()) + fileStamp(entry));
        return std::to_string(sum);
    }
    return fmt::format("{}@{}", std::filesystem::file_size(file, ignored),
                       std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
}

std::string takeStamp(const std::filesystem::path& file) {
    std::string stamp = fileStamp(file);
    if (hasSeparateSkeleton(file)) {
        std::string skeletons;
        for (const std::filesystem::path& skeleton : skeletonsBeside(file))
            skeletons += toUtf8(skeleton.filename()) + fileStamp(skeleton);
        stamp += fmt::format("+{:016x}", stableHash(skeletons));
    }
    return stamp;
}

std::string recipeStamp(const BatchPlan& plan) {
    Project recipe = projectForInput(plan.recipe, {});
    recipe.output.file.clear();
    std::string text = fmt::format("{} {} {} {}", UNDERSTUDY_VERSION, plan.measure, plan.allClips,
                                   projectText(recipe, plan.folder / "_"));
    for (const std::filesystem::path& file : inputFiles(recipe))
        text += fileStamp(file);
    return fmt::format("{:016x}", stableHash(text));
}

void recordQuality(BatchRecord& record, const QualityReport& report) {
    double faultShare = 0;
    std::vector<std::string> figures;
    for (const Measure measure : measuresByRank)
        faultShare += report.after[measure].faultyFrames / static_cast<double>(std::max(report.frames, 1));
    for (const MeasureSummary& figure : report.after)
        figures.push_back(fmt::format("{:.4f},{:.4f},{}", figure.mean, figure.worst, figure.faultyFrames));
    if (record.figures.empty() || faultShare > record.faultShare) {
        record.faultShare = faultShare;
        record.figures = figures;
    }
}

std::string recordText(const BatchRecord& record) {
    const nlohmann::ordered_json json{{"version", recordVersion},   {"stamp", record.stamp},
                                      {"frames", record.frames},    {"fault_share", record.faultShare},
                                      {"figures", record.figures},  {"folder", record.isFolder},
                                      {"warnings", record.warnings}};
    return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::optional<BatchRecord> readRecord(const std::filesystem::path& file) {
    try {
        const auto json = nlohmann::ordered_json::parse(readBytes(file, limits::smallFileBytes));
        if (json.at("version") != recordVersion || json.at("figures").size() > enumCount<Measure>)
            return std::nullopt;
        return BatchRecord{json.at("stamp"),   json.at("frames"),   json.at("fault_share"),
                           json.at("figures"), json.at("warnings"), json.at("folder")};
    } catch (const Error&) {
        return std::nullopt;
    } catch (const nlohmann::ordered_json::exception&) {
        return std::nullopt;
    }
}

std::string reportHeader() {
    std::vector<std::string> cells;
    for (const Measure measure : allOf<Measure>())
        cells.push_back(fmt::format("{0}_mean,{0}_worst,{0}_frames", measureName(measure)));
    cells.insert(cells.begin() + firstLateMeasure, "warnings");
    return fmt::format("input,output,status,cause,frames,fault_share,{}\n", fmt::join(cells, ","));
}

std::string reportRow(const BatchRow& row, const BatchRecord& record) {
    constexpr std::array<std::string_view, 3> statusNames{"done", "up-to-date", "failed"};
    const bool failed = row.status == BatchStatus::Failed;
    const auto cell = [](std::string text) { return csvCell(validUtf8(oneLine(std::move(text)))); };
    std::vector<std::string> cells = record.figures;
    cells.resize(enumCount<Measure>, ",,");
    cells.insert(cells.begin() + firstLateMeasure, cell(fmt::to_string(fmt::join(row.warnings, " | "))));
    return fmt::format("{},{},{},{},{},{},{}\n", cell(toUtf8(row.input)), failed ? "" : cell(toUtf8(row.output)),
                       statusNames[static_cast<std::size_t>(row.status)], cell(row.cause),
                       failed ? "" : std::to_string(record.frames),
                       record.figures.empty() ? "" : fmt::format("{:.4f}", record.faultShare), fmt::join(cells, ","));
}

} // namespace understudy
