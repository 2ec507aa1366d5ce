#include "core/io/csv/positions_reader.h"

#include "core/base/csv.h"
#include "core/base/input_file.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/csv/position_columns.h"
#include "core/io/csv/row_clock.h"

#include <fmt/format.h>
#include <map>

namespace understudy {
namespace {

/// Splits lines into cells. A table may have millions, so only a line with quotes goes through parseCsv.
class CellSplitter {
public:
    CellSplitter(char separator, const std::filesystem::path& file) : separator_(separator), file_(file) {}

    /// They last until the next call.
    const std::vector<std::string_view>& split(const Line& line) {
        cells_.clear();
        if (line.text.find_first_of('"') != std::string_view::npos || line.text.find('\'') != std::string_view::npos)
            return splitQuoted(line);
        for (std::size_t start = 0; start <= line.text.size();) {
            const std::size_t end = std::min(line.text.find(separator_, start), line.text.size());
            cells_.push_back(line.text.substr(start, end - start));
            start = end + 1;
        }
        return cells_;
    }

    /// Trimmed, and without the empty cells at the end.
    std::vector<std::string> texts(const Line& line) {
        std::vector<std::string> all;
        for (const std::string_view cell : split(line))
            all.emplace_back(trimmed(cell));
        while (!all.empty() && all.back().empty())
            all.pop_back();
        return all;
    }

private:
    const std::vector<std::string_view>& splitQuoted(const Line& line) {
        try { // A cell after the last keeps the empty ones before it.
            quoted_ = parseCsv(fmt::format("sep={0}\n{1}{0}.", separator_, line.text), file_);
        } catch (const Error& error) {
            throw Error({file_, line.number}, error.cause());
        }
        if (!quoted_.empty())
            cells_.assign(quoted_.front().cells.begin(), quoted_.front().cells.end() - 1);
        return cells_;
    }

    char separator_;
    const std::filesystem::path& file_;
    std::vector<std::string_view> cells_;
    std::vector<CsvRow> quoted_;
};

struct TableHead {
    PositionColumns columns;
    char separator = ',';
    Line line; ///< Of the headings; numbered 0 when there are none.
    std::size_t firstRowLine = 0;
};

bool isBlankOrComment(std::string_view line) {
    line = trimmed(line);
    return line.empty() || isHashComment(line) || line.starts_with("//");
}

bool saysMissing(std::string_view cell) {
    constexpr std::array<std::string_view, 12> words{"",     "nan",  "-nan", "na",   "n/a", "#n/a",
                                                     "null", "none", "inf",  "-inf", "-",   "?"};
    return std::ranges::count(words, lowerCase(trimmed(cell))) > 0;
}

/// Bare numbers as numpy.savetxt writes them, or below the 0, 1, 2, ... of a pandas table, with or without its index.
std::optional<TableHead> headOfNumbers(const std::vector<std::string>& cells, const Line& line, char separator) {
    constexpr std::size_t fewestPoints = 12; // Those of four limbs. A narrower table is something else.
    const std::size_t skipped = !cells.empty() && cells.front().empty() ? 1 : 0;
    const std::size_t count = cells.size() - skipped;
    bool counts = true;
    for (std::size_t i = 0; i < count; ++i)
        counts = counts && cells[skipped + i] == std::to_string(i);
    const auto isValue = [](const std::string& cell) { return parseSpreadsheetNumber(cell) || saysMissing(cell); };
    if (count < 3 * fewestPoints || count % 3 != 0 || !std::ranges::all_of(cells, isValue) || (skipped > 0 && !counts))
        return std::nullopt;
    return TableHead{plainColumns(skipped, count), separator, {}, line.number + (counts ? 1 : 0)};
}

std::optional<TableHead> findHead(std::string_view text, const std::filesystem::path& file) {
    constexpr int mostTitleLines = 50;
    LineReader lines(text);
    Line above;
    for (int count = 0; count < mostTitleLines; ++count) {
        std::optional<Line> line = lines.next();
        if (!line || line->text.size() > limits::smallFileBytes)
            break;
        if (line->text.starts_with('#')) // numpy.savetxt writes its header so.
            line->text.remove_prefix(1);
        if (std::ranges::count(line->text, '"') % 2 != 0 || trimmed(line->text).empty())
            continue;
        for (const char separator : {'\t', ';', ',', '|'}) {
            if (line->text.find(separator) == std::string_view::npos)
                continue;
            CellSplitter splitter(separator, file);
            const std::vector<std::string> cells = splitter.texts(*line);
            if (std::optional<PositionColumns> columns = columnsFromHeadings(cells, splitter.texts(above)))
                return TableHead{std::move(*columns), separator, *line, line->number + 1};
            if (std::optional<TableHead> head = headOfNumbers(cells, *line, separator))
                return head;
        }
        above = *line;
    }
    return std::nullopt;
}

/// A row such as "s,mm,mm,mm". One of NaNs is a lost frame.
bool namesUnits(std::string_view row) {
    return row.find_first_of("0123456789") == std::string_view::npos && lowerCase(row).find("nan") == std::string::npos;
}

/// Empty rows are a spreadsheet's, unless they stand between others in a table with no clock: those are lost frames.
std::vector<Line> rowsBelow(std::string_view text, const TableHead& head) {
    const auto isEmpty = [&](const Line& line) {
        return std::ranges::all_of(line.text, [&](char c) { return c == head.separator || isSpace(c) || c == '"'; });
    };
    const bool hasClock = head.columns.frame || head.columns.time;
    std::vector<Line> rows;
    LineReader lines(text);
    while (const std::optional<Line> line = lines.next())
        if (line->number >= head.firstRowLine && !isBlankOrComment(line->text) && line->text != head.line.text &&
            !(isEmpty(*line) && (hasClock || rows.empty())))
            rows.push_back(*line);
    while (!rows.empty() && isEmpty(rows.back()))
        rows.pop_back();
    if (!rows.empty() && namesUnits(rows.front().text))
        rows.erase(rows.begin());
    return rows;
}

/// The numbers of one row at a time.
class RowReader {
public:
    RowReader(const TableHead& head, const std::filesystem::path& file)
        : columns_(head.columns), file_(file), splitter_(head.separator, file) {
        for (const PointColumns& point : columns_.points)
            for (const ColumnIndex& column : point.xyz) {
                firstCoordinate_ = std::min(firstCoordinate_, column.value());
                cellsNeeded_ = std::max(cellsNeeded_, column.value() + 1);
            }
    }

    bool isCutShort(const Line& line) {
        const std::size_t count = splitter_.split(line).size();
        return count < cellsNeeded_;
    }

    /// A row that stops before its first coordinate is a frame in which nobody was seen.
    void read(const Line& line) {
        line_ = line.number;
        cells_ = splitter_.split(line);
        while (cells_.size() > columns_.headings.size() && trimmed(cells_.back()).empty())
            cells_ = cells_.first(cells_.size() - 1);
        const bool isShort = cells_.size() < cellsNeeded_ && cells_.size() > firstCoordinate_;
        if (isShort || cells_.size() > columns_.headings.size())
            throw Error({file_, line_}, fmt::format("this row has {} cells, and the table has {} columns",
                                                    cells_.size(), columns_.headings.size()));
    }

    std::string_view cell(const ColumnIndex& column) const {
        return column && *column < cells_.size() ? cells_[*column] : std::string_view();
    }

    Vec3 point(const PointColumns& columns) const {
        if (columns.confidence && number(columns.confidence) < leastPointConfidence)
            return unseenPoint();
        return Eigen::Vector3d(number(columns.xyz[0]), number(columns.xyz[1]), number(columns.xyz[2])).cast<float>();
    }

    /// Times may be dates or clock readings, and then go unused.
    RowClock clock() const {
        return {number(columns_.frame), parseSpreadsheetNumber(cell(columns_.time)).value_or(RowClock().time), line_};
    }

private:
    double number(const ColumnIndex& column) const {
        const std::string_view text = cell(column);
        std::optional<double> value = parseNumber(text);
        if (!value && !text.empty())
            value = parseSpreadsheetNumber(text);
        if (value ? std::abs(*value) > limits::magnitude : !saysMissing(text))
            throw Error({file_, line_}, fmt::format("expected a number in the column {}, not {}",
                                                    excerpt(columns_.headings[column.value()]), excerpt(text)));
        return value.value_or(std::numeric_limits<double>::quiet_NaN());
    }

    const PositionColumns& columns_;
    const std::filesystem::path& file_;
    CellSplitter splitter_;
    std::span<const std::string_view> cells_;
    std::size_t line_ = 0;
    std::size_t firstCoordinate_ = std::numeric_limits<std::size_t>::max();
    std::size_t cellsNeeded_ = 0;
};

void checkTableSize(std::size_t frames, std::size_t points, const Location& where) {
    if (frames > limits::frames || points > limits::joints || frames * points > limits::transforms)
        throw Error(where, fmt::format("it has {} frames of {} points, and the limits are {} frames, {} points, and {} "
                                       "of frames times points",
                                       frames, points, limits::frames, limits::joints, limits::transforms));
}

std::vector<RowClock> readFrameRows(const std::vector<Line>& rows, const TableHead& head,
                                    const std::filesystem::path& file, PointTake& take) {
    const std::vector<PointColumns>& points = head.columns.points;
    checkTableSize(rows.size(), points.size(), {file});
    take.tracks.assign(points.size(), PointTrack(rows.size()));
    for (const PointColumns& point : points)
        take.names.push_back(point.name);
    std::vector<RowClock> clocks(rows.size());
    constexpr std::size_t rowsPerRun = 512;
    std::vector<std::optional<Error>> errors(rows.size() / rowsPerRun + 1); // The first is reported, on any core.
    parallelFor(rows.size(), rowsPerRun, [&](std::size_t begin, std::size_t end) {
        RowReader reader(head, file);
        try {
            for (std::size_t row = begin; row < end; ++row) {
                reader.read(rows[row]);
                clocks[row] = reader.clock();
                for (std::size_t point = 0; point < points.size(); ++point)
                    take.tracks[point][row] = reader.point(points[point]);
            }
        } catch (const Error& error) {
            errors[begin / rowsPerRun] = error;
        }
    });
    for (const std::optional<Error>& error : errors)
        if (error)
            throw Error(*error);
    return clocks;
}

/// The rows of one frame stand together. Points are in the order of their numbers, or else of their first rows.
std::vector<RowClock> readPointRows(const std::vector<Line>& rows, const TableHead& head,
                                    const std::filesystem::path& file, PointTake& take) {
    const PositionColumns& columns = head.columns;
    RowReader reader(head, file);
    std::vector<RowClock> clocks;
    std::vector<std::pair<std::string, PointTrack>> tracks;
    std::map<std::string, std::size_t> places; // By name, in lower case.
    std::string moment;
    for (const Line& row : rows) {
        reader.read(row);
        if (const std::string_view now = reader.cell(columns.frame ? columns.frame : columns.time);
            clocks.empty() || now != moment) {
            moment = now;
            clocks.push_back(reader.clock());
        }
        const std::string name(trimmed(reader.cell(columns.pointName)));
        const auto [place, isNew] = places.emplace(lowerCase(name), tracks.size());
        if (isNew)
            tracks.emplace_back(name, PointTrack());
        PointTrack& track = tracks[place->second].second;
        checkTableSize(clocks.size(), tracks.size(), {file, row.number});
        if (track.size() == clocks.size())
            throw Error({file, row.number},
                        fmt::format("the point {} comes twice in one frame; give one person's rows", excerpt(name)));
        track.resize(clocks.size(), unseenPoint());
        track.back() = reader.point(columns.points.front());
    }
    std::ranges::stable_sort(tracks, {}, [](const auto& named) { return parseNumber(named.first).value_or(0); });
    for (auto& [name, track] : tracks) {
        track.resize(clocks.size(), unseenPoint());
        take.tracks.push_back(std::move(track));
        take.names.push_back(name);
    }
    return clocks;
}

/// Names that only count the points leave room for those of a layout.
void settleNames(PointTake& take, const Location& where) {
    bool onlyCount = true;
    for (std::size_t point = 0; point < take.names.size(); ++point) {
        const std::string& name = take.names[point];
        if (name.size() > limits::nameBytes)
            throw Error(where, fmt::format("a point's name has more than {} bytes", limits::nameBytes));
        onlyCount = onlyCount && (name.empty() || parseNumber(name) == static_cast<double>(point));
    }
    if (onlyCount)
        take.names.clear();
}

} // namespace

Asset parsePositionsCsv(std::string_view text, const std::filesystem::path& file, const ReadOptions& options,
                        Diagnostics& diagnostics) {
    const std::optional<TableHead> head = findHead(text, file);
    if (!head)
        throw Error({file}, "this is no table of joint positions: expected a row of headings with three columns for "
                            "each joint, such as Hips.x, Hips.y and Hips.z, or rows of numbers alone");
    for (const std::string& name : head->columns.partPoints)
        diagnostics.warn({file, head->line.number},
                         fmt::format("the point {} has columns for only two axes, and is left out", excerpt(name)));
    std::vector<Line> rows = rowsBelow(text, *head);
    if (rows.size() > 1 && RowReader(*head, file).isCutShort(rows.back())) {
        diagnostics.warn({file, rows.back().number}, "the last row is cut short, and is left out");
        rows.pop_back();
    }
    if (rows.empty())
        throw Error({file, head->line.number}, "there are no rows below the headings");
    PointTake take{.frameTime = options.fps ? std::optional(1 / *options.fps) : std::nullopt, .layout = options.layout};
    const std::vector<RowClock> clocks =
        (head->columns.pointName ? readPointRows : readFrameRows)(rows, *head, file, take);
    settleNames(take, {file});
    followClock(take, clocks, head->columns.secondsPerTimeUnit, file, diagnostics);
    return {.file = file, .points = std::make_shared<PointTake>(std::move(take))};
}

Asset readPositionsCsv(const std::filesystem::path& file, const ReadOptions& options, Diagnostics& diagnostics) {
    return parsePositionsCsv(readText(file, limits::wholeFileBytes, {options.encoding, &diagnostics}), file, options,
                             diagnostics);
}

bool mayHoldPositionsCsv(const std::filesystem::path& file) {
    constexpr std::uint64_t bytesToJudgeBy = 65536;
    try {
        const InputFile input(file, limits::motionFileBytes);
        std::string start(std::min(input.size(), bytesToJudgeBy), '\0');
        input.read(0, start);
        return findHead(decodeText(std::move(start), file), file).has_value();
    } catch (const Error&) {
        return false;
    }
}

} // namespace understudy
