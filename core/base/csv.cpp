#include "core/base/csv.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace understudy {
namespace {

/// True for text that a spreadsheet would run, or that would read as a comment, once any guards are taken off.
bool needsGuard(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    if (text.starts_with('\t') || text.starts_with('\r'))
        return true;
    text = trimmed(text);
    return text.starts_with("//") || (!text.empty() && std::string_view("=+-@").find(text[0]) != std::string::npos);
}

/// The separator on the most lines. A comma loses a tie, as it may be a decimal mark.
char guessSeparator(std::string_view text) {
    constexpr std::string_view candidates = "\t;,";
    std::array<int, candidates.size()> lineCounts{};
    LineReader lines(text);
    while (const std::optional<Line> line = lines.next()) {
        const std::string_view content = trimmed(line->text);
        if (content.starts_with("//"))
            continue;
        std::array<bool, candidates.size()> seen{};
        bool inQuotes = false;
        for (const char c : content) {
            inQuotes = inQuotes != (c == '"');
            if (const std::size_t index = candidates.find(c); !inQuotes && index != std::string_view::npos)
                seen[index] = true;
        }
        // Tabs beside another separator only line the columns up.
        seen[0] = seen[0] && content.find(",\t") == std::string::npos && content.find(";\t") == std::string::npos;
        seen[2] = seen[2] && !seen[0] && !seen[1];
        std::ranges::transform(lineCounts, seen, lineCounts.begin(), std::plus());
    }
    if (std::ranges::max(lineCounts) == 0)
        return ',';
    return candidates[std::ranges::max_element(lineCounts) - lineCounts.begin()];
}

class CsvScanner {
public:
    CsvScanner(std::string_view text, const std::filesystem::path& file) : rest_(text), file_(file) {
        const std::string_view first = LineReader(text).next().value_or(Line()).text;
        const std::size_t at = first.starts_with('"') ? 1 : 0;
        if (startsWithIgnoringCase(first.substr(at), "sep=") && first.size() > at + 4) {
            separator_ = first[at + 4];
            rest_.remove_prefix(first.size());
        } else {
            separator_ = guessSeparator(text);
        }
    }

    bool atEnd() const { return rest_.empty(); }

    /// No cells for an empty row or a comment.
    CsvRow row() {
        CsvRow row{{}, line_};
        skipPadding();
        if (rest_.starts_with("//") || rest_.starts_with("\"//")) {
            rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
        } else {
            do
                row.cells.push_back(cell());
            while (take(separator_));
        }
        rest_.remove_prefix(lineEndLength(rest_));
        ++line_;
        while (!row.cells.empty() && row.cells.back().empty())
            row.cells.pop_back();
        return row;
    }

private:
    bool take(char c) {
        const bool found = rest_.starts_with(c);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    void skipPadding() {
        while (!rest_.starts_with(separator_) && (take(' ') || take('\t'))) {
        }
    }

    std::string cell() {
        skipPadding();
        std::string text = take('"') ? quotedText() : std::string();
        const std::array stops{separator_, '\r', '\n'};
        const std::string_view plain = rest_.substr(0, rest_.find_first_of(stops.data(), 0, stops.size()));
        rest_.remove_prefix(plain.size());
        text += trimmed(plain);
        if (text.starts_with('\'') && needsGuard(text))
            text.erase(0, 1);
        return text;
    }

    std::string quotedText() {
        const std::size_t firstLine = line_;
        std::string text;
        while (!take('"') || rest_.starts_with('"')) {
            if (rest_.empty())
                throw Error({file_, firstLine}, "a quote is opened here and never closed");
            const std::size_t lineEnd = lineEndLength(rest_);
            line_ += lineEnd > 0 ? 1 : 0;
            text += lineEnd > 0 ? '\n' : rest_.front();
            rest_.remove_prefix(std::max<std::size_t>(lineEnd, 1));
        }
        return text;
    }

    std::string_view rest_;
    const std::filesystem::path& file_;
    char separator_ = ',';
    std::size_t line_ = 1;
};

} // namespace

std::vector<CsvRow> parseCsv(std::string_view text, const std::filesystem::path& file) {
    std::vector<CsvRow> rows;
    for (CsvScanner scanner(text, file); !scanner.atEnd();)
        if (CsvRow row = scanner.row(); !row.cells.empty())
            rows.push_back(std::move(row));
    return rows;
}

bool isHashComment(std::string_view row) {
    if (!row.starts_with('#'))
        return false;
    constexpr std::array<std::string_view, 4> notAvailable{"#N/A", "#NV", "#N/D", "#N/B"};
    const std::string_view word = row.substr(0, row.find_first_of(" \t,;|"));
    const bool isError = word.ends_with('!') || word.ends_with('?') || std::ranges::count(notAvailable, word) > 0;
    return !isError || word.size() <= 2;
}

std::string csvCell(std::string_view text) {
    std::string guarded = (needsGuard(text) ? "'" : "") + std::string(text);
    if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos && trimmed(text) == text)
        return guarded;
    std::string cell = "\"";
    for (const char c : guarded)
        cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

} // namespace understudy
