#pragma once

#include "core/base/diagnostics.h"
#include "core/import/fit/layouts.h"
#include "core/import/fit/point_take.h"

namespace understudy {

/// What each point of a take stands for. Indices are those of its tracks.
struct PointRoles {
    RoleMap roles;
    EnumArray<Keypoint, std::optional<int>> keypoints;
    std::vector<std::string> names;      ///< One for each point: the file's, the layout's, or its number.
    const PointLayout* layout = nullptr; ///< Null when the names or a table say it all.
};

/// From the layout that the user names, or else the points' names, or else their count and proportions. `table`,
/// which may be null, overrides these. Throws Error unless both hip joints and both shoulder joints are found.
PointRoles identifyPoints(const PointTake& take, const MappingTable* table, const Location& where,
                          Diagnostics& diagnostics);

/// The point that a row of a mapping table names, by its name or by its number from 0.
std::optional<int> findPoint(const std::vector<std::string>& names, const std::string& name);

/// By the words of the names, and by `take.parents` where there are any. The take has names.
PointRoles rolesFromNames(const PointTake& take);

} // namespace understudy
