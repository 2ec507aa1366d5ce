#include "core/io/maps/map_files.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/io/maps/map_formats.h"

#include <fmt/format.h>

namespace understudy {
namespace {

MappingTable parseAnyMap(std::string_view text, const maps::Reading& reading) {
    const std::string_view start = trimmed(text);
    if (start.starts_with("<?") || start.starts_with("<!") || startsWithIgnoringCase(start, "<config_root"))
        return maps::parseHumanIk(text, reading);
    if (start.starts_with("[gd_") ||
        (text.find("bone_map/") != std::string_view::npos && text.find("BODYPARTS") == std::string_view::npos))
        return maps::parseBoneMap(text, reading);
    if (start.starts_with("HIERARCHY"))
        throw Error({reading.file}, "this is a BVH file, where a map of its joints was expected");
    maps::checkTableVersion(text, reading);
    const std::vector<CsvRow> rows = parseCsv(text, reading.file);
    if (rows.size() > 2 * std::size_t{limits::joints})
        throw Error({reading.file}, fmt::format("too many rows for a map: the limit is {}", 2 * limits::joints));
    return maps::isSlotList(rows) ? maps::parseSlotList(rows, reading) : maps::parseTableRows(rows, reading);
}

std::string tableRow(std::string_view joint, std::string_view internalName, const std::optional<Mat4>& conversion) {
    std::string matrix;
    // A leading space keeps a spreadsheet from taking "-1 0 0 ..." for a formula.
    for (int i = 0; conversion && i < 16; ++i)
        matrix += fmt::format("{}{}", i > 0 || (*conversion)(0, 0) < 0 ? " " : "", (*conversion)(i / 4, i % 4) + 0.0F);
    return fmt::format("{},{},{}\n", csvCell(joint), csvCell(internalName), matrix);
}

} // namespace

MappingTable readMappingTable(const std::filesystem::path& file, Diagnostics& diagnostics,
                              const std::string& encoding) {
    return parseMappingTable(readBytes(file, limits::smallFileBytes), file, diagnostics, encoding);
}

MappingTable parseMappingTable(std::string_view bytes, const std::filesystem::path& file, Diagnostics& diagnostics,
                               const std::string& encoding) {
    return parseAnyMap(decodeText(std::string(bytes), file, {encoding, &diagnostics}), {file, diagnostics});
}

std::string formatMappingTable(const MappingTable& table) {
    // Version 2 adds chains, so a table with none can still be read as version 1.
    std::string text = fmt::format("// Understudy mapping table, version {}\nGENERAL\n", table.chains.empty() ? 1 : 2);
    if (table.metresPerUnit)
        text += fmt::format("pScalingFactorToMillimeters,{:.12g}\n", *table.metresPerUnit * 1000);
    text += "BODYPARTS\nBodyPartExtern,BodyPartIntern,ConversionMatrix\n";
    for (const MappingRow& row : table.rows)
        text += tableRow(row.joint, roleName(row.role), row.conversion);
    for (const UnknownMappingRow& row : table.unknownRows)
        text += tableRow(row.joint, row.internalName, row.conversion);
    if (!table.chains.empty())
        text += "CHAINS\nChain,FirstJoint,LastJoint\n";
    for (const ChainRow& row : table.chains)
        text += fmt::format("{},{},{}\n", csvCell(row.name), csvCell(row.first), csvCell(row.last));
    return text;
}

void writeMappingTable(const std::filesystem::path& file, const MappingTable& table) {
    writeFile(file, formatMappingTable(table));
}

} // namespace understudy
