#pragma once

#include "core/base/diagnostics.h"
#include "core/rig/role_map.h"

namespace understudy {

/// Reads our mapping table, a bvhsdk map, a Godot BoneMap or a HumanIK definition, told apart by their content.
/// `encoding` is that of a file that is not Unicode; empty to have it detected.
MappingTable readMappingTable(const std::filesystem::path& file, Diagnostics& diagnostics,
                              const std::string& encoding = {});

/// The same for a file's bytes, in any encoding. `file` is for messages.
MappingTable parseMappingTable(std::string_view bytes, const std::filesystem::path& file, Diagnostics& diagnostics,
                               const std::string& encoding = {});

/// Our own table, which reads back as `table` but for line numbers.
std::string formatMappingTable(const MappingTable& table);
void writeMappingTable(const std::filesystem::path& file, const MappingTable& table);

} // namespace understudy
