// A TRC file is a table below five lines: its kind; the names of its facts, and their values; "Frame#", "Time" and the
// markers' names; and X1, Y1, Z1 and so on.

#include "core/io/trc/trc_reader.h"

#include "core/base/user_settings.h"
#include "core/import/fit/marker_take.h"
#include "core/io/csv/point_table.h"

#include <fmt/format.h>
#include <map>

namespace understudy {
namespace {

constexpr std::size_t clockColumns = 2;

struct TrcHeader {
    std::map<std::string, std::string> facts; ///< By their names in lower case.
    std::size_t factsLine = 0;
    Line names;
    char separator = '\t';

    std::string fact(const std::string& name) const { return facts.contains(name) ? facts.at(name) : ""; }
};

bool startsWithWord(const Line& line, std::string_view word) {
    const std::size_t start = line.text.find_first_not_of(" \t\"',;|");
    return start != std::string_view::npos && startsWithIgnoringCase(line.text.substr(start), word);
}

char separatorOf(const Line& line) {
    const std::size_t found = line.text.find_first_of("\t,;|");
    return found == std::string_view::npos ? ' ' : line.text[found];
}

std::vector<std::string> filledCells(const Line& line, char separator, const std::filesystem::path& file) {
    std::vector<std::string> cells = CellSplitter(separator, file).texts(line);
    std::erase(cells, "");
    return cells;
}

/// Leaves `lines` below the markers' names.
TrcHeader readTrcHeader(LineReader& lines, const std::filesystem::path& file) {
    constexpr std::size_t mostHeaderLines = 50;
    TrcHeader header;
    std::optional<Line> factNames;
    for (std::optional<Line> line; (line = lines.next()) && line->number <= mostHeaderLines;) {
        if (startsWithWord(*line, "Frame#")) {
            header.names = *line;
            header.separator = separatorOf(*line);
            return header;
        }
        if (startsWithWord(*line, "DataRate")) {
            factNames = line;
        } else if (factNames && header.facts.empty()) {
            const std::vector<std::string> names = filledCells(*factNames, separatorOf(*factNames), file);
            std::vector<std::string> values = filledCells(*line, separatorOf(*factNames), file);
            if (values.size() == 1) // Some programs put spaces in this line alone.
                values = filledCells(*line, ' ', file);
            else if (values.size() < names.size()) // One is left blank.
                values = CellSplitter(separatorOf(*factNames), file).texts(*line);
            for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i)
                header.facts[lowerCase(names[i])] = values[i];
            header.factsLine = line->number;
        }
    }
    throw Error({file}, "this is no TRC file: expected a line of \"Frame#\", \"Time\" and the markers' names");
}

/// A name stands above its marker's first column. Some programs write them side by side.
std::vector<std::string> markerNames(const TrcHeader& header, const std::filesystem::path& file) {
    const std::vector<std::string> cells = CellSplitter(header.separator, file).texts(header.names);
    if (cells.size() < clockColumns || !startsWithIgnoringCase(cells[0], "Frame#") ||
        !startsWithIgnoringCase(cells[1], "Time"))
        throw Error({file, header.names.number}, "expected \"Frame#\" and \"Time\" as the first two columns");
    bool spaced = true;
    for (std::size_t column = clockColumns; column < cells.size(); ++column)
        spaced = spaced && (cells[column].empty() || (column - clockColumns) % 3 == 0);
    std::vector<std::string> names;
    for (std::size_t column = clockColumns; column < cells.size(); column += spaced ? 3 : 1)
        if (spaced || !cells[column].empty())
            names.push_back(cells[column]);
    return names;
}

/// Markers that were never labelled follow the others in a row, with no names above them.
TableHead trcTableHead(const TrcHeader& header, LineReader lines, const std::filesystem::path& file) {
    std::vector<std::string> names = markerNames(header, file);
    const bool leavesCellsEmpty = header.separator != ' ';
    TableHead head{{}, header.separator, header.names, header.names.number + 1, leavesCellsEmpty};
    CellSplitter splitter(header.separator, file);
    std::size_t count = names.size();
    while (const std::optional<Line> line = lines.next()) {
        if (startsWithWord(*line, "X") && line->number < header.names.number + 4)
            head.firstRowLine = line->number + 1;
        std::span<const std::string_view> cells = splitter.split(*line);
        while (!cells.empty() && trimmed(cells.back()).empty())
            cells = cells.first(cells.size() - 1);
        if (cells.size() > clockColumns && (cells.size() - clockColumns) % 3 == 0 && parseNumber(cells.front()))
            count = std::max(count, (cells.size() - clockColumns) / 3);
    }
    if (count == 0)
        throw Error({file, header.names.number}, "it has no markers");
    checkPointCounts(1, count, {file});
    names.resize(count);
    head.columns = plainColumns(clockColumns, 3 * count);
    head.columns.frame = 0;
    head.columns.time = 1;
    head.columns.secondsPerTimeUnit = 1;
    head.columns.headings[0] = "Frame#";
    for (std::size_t marker = 0; marker < count; ++marker) {
        head.columns.points[marker].name = names[marker];
        for (std::size_t axis = 0; axis < 3 && !names[marker].empty(); ++axis)
            head.columns.headings[clockColumns + 3 * marker + axis] = fmt::format("{} {}", names[marker], "XYZ"[axis]);
    }
    return head;
}

/// The stated rate is exact, whereas times are rounded. It is left as it was when rows are thinned out, though.
double trcFrameTime(const TrcHeader& header, const PointTake& take, const Location& where, Diagnostics& diagnostics) {
    constexpr double timeRounding = 0.01;
    const double stated = 1 / parseSpreadsheetNumber(header.fact("datarate")).value_or(-1);
    if (!(stated >= limits::shortestFrameTime && stated <= limits::longestFrameTime)) {
        if (!take.frameTime)
            throw Error(where, "it has neither a DataRate nor times", {{"give the rate", UserSetting::FrameRate}});
        return *take.frameTime;
    }
    const double slack = 0.01 * stated + timeRounding / std::max(take.frameCount() - 1, 1);
    if (!take.frameTime || std::abs(*take.frameTime - stated) < slack)
        return stated;
    diagnostics.warn(where,
                     fmt::format("its DataRate is {:.6g}, but its times give {:.6g} frames a second, which is "
                                 "taken",
                                 1 / stated, 1 / *take.frameTime),
                     {{"give another", UserSetting::FrameRate}});
    return *take.frameTime;
}

} // namespace

Asset parseTrc(std::string_view text, const std::filesystem::path& file, const ReadOptions& options,
               Diagnostics& diagnostics) {
    LineReader lines(text);
    const TrcHeader header = readTrcHeader(lines, file);
    PointTake take = readPointTable(text, trcTableHead(header, lines, file), file, options, diagnostics);
    const Location facts{file, header.factsLine};
    if (!options.fps)
        take.frameTime = trcFrameTime(header, take, facts, diagnostics);
    if (const double stated = parseSpreadsheetNumber(header.fact("numframes")).value_or(0); stated > take.frameCount())
        diagnostics.warn(facts, fmt::format("it says that it has {} frames, and has {}", stated, take.frameCount()));
    return markerAsset(std::move(take), header.fact("units"), facts, diagnostics);
}

Asset readTrc(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics) {
    return parseTrc(readText(file, limits::wholeFileBytes, {options.encoding, &diagnostics}), file, options,
                    diagnostics);
}

} // namespace understudy
