#pragma once

#include "core/base/csv.h"
#include "core/base/diagnostics.h"
#include "core/rig/role_map.h"

// One parser for each format, all on UTF-8 text.

namespace understudy::maps {

/// The file being read, and where its messages go.
struct Reading {
    const std::filesystem::path& file;
    Diagnostics& diagnostics;
};

/// Throws Error when the text says that it is a table of a later version.
void checkTableVersion(std::string_view text, const Reading& reading);
MappingTable parseTableRows(const std::vector<CsvRow>& rows, const Reading& reading);

/// True when the first column reads better as slots than the second does as roles.
bool isSlotList(const std::vector<CsvRow>& rows);
MappingTable parseSlotList(const std::vector<CsvRow>& rows, const Reading& reading);

MappingTable parseBoneMap(std::string_view text, const Reading& reading);
MappingTable parseHumanIk(std::string_view text, const Reading& reading);

/// A role's own name, in any case and with any spaces, dashes or underscores.
std::optional<Role> roleSpelled(std::string_view name);
/// Lower case, without spaces, dashes, underscores or brackets.
std::string plainKey(std::string_view name);

/// Adds the row, or warns and returns false when its role has another joint already.
bool addRow(MappingTable& table, MappingRow row, const Reading& reading);

} // namespace understudy::maps
