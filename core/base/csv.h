#pragma once

#include "core/base/error.h"

#include <vector>

namespace understudy {

struct CsvRow {
    std::vector<std::string> cells; ///< Never empty. Without quotes, padding, formula guards or empty cells at the end.
    std::size_t line = 0;

    /// Empty beyond the last cell.
    std::string_view cell(std::size_t index) const { return index < cells.size() ? cells[index] : std::string_view(); }
};

/// The rows of UTF-8 text as a spreadsheet saves it: split at commas, semicolons or tabs, whichever the text uses or
/// a `sep=` line names, with quoted cells and any line ends. Empty rows and comments (`//`) are left out.
/// Throws Error for a quote that is never closed.
std::vector<CsvRow> parseCsv(std::string_view text, const std::filesystem::path& file);

/// True for a row that begins with `#`, unless that is a spreadsheet's error in its first cell, such as `#DIV/0!`.
bool isHashComment(std::string_view row);

/// The user's text as one cell: quoted where needed, and with an apostrophe before what a spreadsheet would run as a
/// formula. parseCsv gives the text back.
std::string csvCell(std::string_view text);

} // namespace understudy
