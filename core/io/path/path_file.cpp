#include "core/io/path/path_file.h"

#include "core/base/csv.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <map>

namespace understudy {
namespace {

constexpr double farthestCoordinate = 1e7;
constexpr float flatShare = 1e-4F; ///< Of a path's width, within which it lies in a plane.

float coordinateOf(std::string_view text, const Location& where) {
    const std::optional<double> value = parseSpreadsheetNumber(text);
    if (!value || std::abs(*value) > farthestCoordinate)
        throw Error(where, fmt::format("expected a coordinate between -{0:g} and {0:g}, not {1}", farthestCoordinate,
                                       text.empty() ? "nothing" : excerpt(text)));
    return static_cast<float>(*value);
}

bool isNumericCell(const std::string& cell) {
    return parseSpreadsheetNumber(cell).has_value();
}

bool isCommentRow(const CsvRow& row) {
    return isHashComment(row.cells.front());
}

/// The columns that a header names x, y and z, perhaps with a unit or a prefix: "X (m)", "pos_x". None for another row.
std::vector<std::size_t> namedColumns(const CsvRow& header) {
    std::vector<std::size_t> columns;
    for (const std::string_view axis : {"x", "y", "z"}) {
        const auto names = [&](const std::string& cell) {
            std::string words = lowerCase(cell);
            std::ranges::replace_if(
                words, [](char c) { return c < 'a' || c > 'z'; }, ' ');
            return std::ranges::count(splitWords(words), axis) > 0;
        };
        const auto found = std::ranges::find_if(header.cells, names);
        if (found != header.cells.end() && std::ranges::count(columns, found - header.cells.begin()) == 0)
            columns.push_back(found - header.cells.begin());
    }
    return columns.size() < 2 ? std::vector<std::size_t>() : columns;
}

/// Removes the rows above the first point, and returns the last that names the axes. NumPy writes it as a comment.
std::optional<CsvRow> takePathHeader(std::vector<CsvRow>& rows, const std::filesystem::path& file) {
    const auto first = std::ranges::find_if(rows, [](const CsvRow& row) {
        return !isCommentRow(row) && 2 * std::ranges::count_if(row.cells, isNumericCell) > std::ssize(row.cells);
    });
    std::optional<CsvRow> header;
    auto belowHeader = rows.begin();
    for (auto above = rows.begin(); above != first; ++above) {
        CsvRow row = *above;
        std::erase(row.cells, "#");
        const bool fits = !isCommentRow(*above) || (first != rows.end() && row.cells.size() == first->cells.size());
        if (fits && !namedColumns(row).empty()) {
            header = row;
            belowHeader = above + 1;
        }
    }
    rows.erase(rows.begin(), belowHeader);
    std::erase_if(rows, isCommentRow);
    if (!header && !rows.empty() && std::ranges::none_of(rows.front().cells, isNumericCell))
        throw Error({file, rows.front().line},
                    fmt::format("expected numbers, or a header that names the columns x and z, or x, y and z, not {}",
                                excerpt(rows.front().cells.front())));
    return header;
}

std::vector<Vec3> pointsOfCsv(std::string_view text, const std::filesystem::path& file) {
    std::vector<CsvRow> rows = parseCsv(text, file);
    for (CsvRow& row : rows) // As NumPy writes them, parted by spaces.
        if (const std::string lone = row.cells.front(); row.cells.size() == 1 && !trimmed(lone).empty()) {
            const std::vector<std::string_view> words = splitWords(lone);
            row.cells.assign(words.begin(), words.end());
        }
    const std::optional<CsvRow> header = takePathHeader(rows, file);
    if (rows.empty())
        return {};
    std::vector<std::size_t> columns{0, 1, 2};
    if (header)
        columns = namedColumns(*header);
    else
        columns.resize(std::clamp<std::size_t>(rows.front().cells.size(), 2, 3));
    std::vector<Vec3> points;
    for (const CsvRow& row : rows) {
        if (row.cells.size() > (header ? header->cells.size() : columns.size()))
            throw Error({file, row.line},
                        fmt::format("this row has {} values; each must have x and z, or each x, y and "
                                    "z, unless a header names the columns",
                                    row.cells.size()));
        const auto value = [&](std::size_t column) { return coordinateOf(row.cell(column), {file, row.line}); };
        points.emplace_back(value(columns.front()), columns.size() == 3 ? value(columns[1]) : 0, value(columns.back()));
    }
    return points;
}

using PathEdge = std::array<std::size_t, 2>;

/// The vertices along edges that come in any order and direction. Where there is a choice, the file's order decides.
std::vector<std::size_t> chained(const std::vector<PathEdge>& edges, const std::filesystem::path& file) {
    std::multimap<std::size_t, std::size_t> edgesAt;
    for (std::size_t edge = 0; edge < edges.size(); ++edge)
        for (const std::size_t vertex : edges[edge])
            edgesAt.emplace(vertex, edge);
    std::map<std::size_t, bool> isEnd;
    for (const auto& [vertex, edge] : edgesAt)
        isEnd[vertex] = !isEnd[vertex];
    const auto end = std::ranges::find_if(isEnd, [](const auto& entry) { return entry.second; });
    std::vector chain{end == isEnd.end() || isEnd[edges[0][0]] ? edges[0][0] : end->first};
    std::vector<bool> used(edges.size());
    for (auto next = edgesAt.lower_bound(chain.back()); next != edgesAt.end() && next->first == chain.back();
         next = edgesAt.lower_bound(chain.back())) {
        const std::size_t edge = next->second;
        edgesAt.erase(next);
        if (!used[edge])
            chain.push_back(edges[edge][edges[edge][0] == chain.back() ? 1 : 0]);
        used[edge] = true;
    }
    if (chain.size() <= edges.size())
        throw Error({file}, "its lines branch or come in several pieces; export one unbroken curve");
    return chain;
}

void addEdges(std::string_view indices, bool closes, std::size_t vertices, const Location& where,
              std::vector<PathEdge>& edges) {
    std::vector<std::size_t> chain;
    for (const std::string_view word : splitWords(indices)) {
        const std::int64_t index = parseInteger(word.substr(0, word.find('/'))).value_or(0);
        const auto count = static_cast<std::int64_t>(vertices);
        if (index == 0 || index > count || index < -count)
            throw Error(where, fmt::format("{} is none of the {} vertices before this line", excerpt(word), count));
        chain.push_back(index > 0 ? index - 1 : count + index);
    }
    if (closes && !chain.empty())
        chain.push_back(chain.front());
    for (std::size_t i = 1; i < chain.size(); ++i)
        edges.push_back({chain[i - 1], chain[i]});
}

/// Its lines; or the rim of its one face; or else its vertices in order.
std::vector<Vec3> pointsOfObj(std::string_view text, const std::filesystem::path& file) {
    std::vector<Vec3> vertices;
    std::vector<PathEdge> lines;
    std::vector<PathEdge> rims;
    int faces = 0;
    LineReader reader(text);
    while (const std::optional<Line> line = reader.next()) {
        std::string_view rest = line->text.substr(0, line->text.find('#'));
        const Location where{file, line->number};
        const std::string keyword = lowerCase(takeWord(rest));
        if (keyword == "v")
            for (float& coordinate : vertices.emplace_back())
                coordinate = coordinateOf(takeWord(rest), where);
        else if (keyword == "l" || (keyword == "f" && ++faces == 1))
            addEdges(rest, keyword == "f", vertices.size(), where, keyword == "f" ? rims : lines);
        else if (keyword == "curv")
            throw Error(where, "this is a NURBS curve; convert it to a mesh of edges, and export that");
    }
    if (lines.empty() && faces > 1)
        throw Error({file}, "it holds a mesh and no line; export a curve, or a chain of edges");
    if (lines.empty() && rims.empty())
        return vertices;
    std::vector<Vec3> points;
    for (const std::size_t vertex : chained(lines.empty() ? rims : lines, file))
        points.push_back(vertices[vertex]);
    return points;
}

} // namespace

std::vector<Vec2> readPath(const std::filesystem::path& file, std::optional<UpAxis> up, Diagnostics& diagnostics) {
    return parsePath(readText(file), file, up, diagnostics);
}

std::vector<Vec2> parsePath(std::string_view text, const std::filesystem::path& file, std::optional<UpAxis> up,
                            Diagnostics& diagnostics) {
    const std::vector<Vec3> points =
        equalsIgnoringCase(toUtf8(file.extension()), ".obj") ? pointsOfObj(text, file) : pointsOfCsv(text, file);
    Eigen::AlignedBox3f bounds;
    for (const Vec3& point : points)
        bounds.extend(point);
    const Vec3 sizes = points.empty() ? Vec3(0, 0, 0) : Vec3(bounds.sizes());
    if (const float flat = flatShare * sizes.maxCoeff(); !up && sizes.z() <= flat && sizes.y() > flat) {
        up = UpAxis::Z;
        diagnostics.note({file},
                         "its points lie flat in X and Y, so Z is taken as up; if they climb along X, say up=y");
    }
    if (sizes.x() == 0 && sizes[up == UpAxis::Z ? 1 : 2] == 0)
        throw Error({file}, "a path needs two points that are apart on the floor");
    std::vector<Vec2> path;
    path.reserve(points.size());
    for (const Vec3& point : points)
        path.emplace_back(point.x(), up == UpAxis::Z ? -point.y() : point.z());
    return path;
}

} // namespace understudy
