#include "core/import/fit/point_roles.h"

#include "core/base/text.h"
#include "core/base/user_settings.h"
#include "core/import/fit/picture.h"
#include "core/import/fit/statistics.h"
#include "core/rig/body_measures.h"
#include "core/rig/joint_name.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>
#include <numeric>

namespace understudy {
namespace {

/// Of misfit(). Real bodies with 3 cm of noise stay under 0.2; random points and another layout's order are over 0.35.
constexpr float largestMisfit = 0.28F;

/// How unlike a human body the points are with these roles: the sum of how much its bones stretch, how much its sides
/// differ, and how far its proportions are from an adult's, each as a fraction of a bone's length. Bones that are
/// never seen are passed over.
float misfit(const PointTake& take, const RoleMap& roles) {
    std::vector<float> logSizes; // In pairs of twins.
    float stretch = 0;
    for (std::size_t i = 0; i < adultBones.size(); i += 2) {
        std::array<DistanceMeasure, 2> twins;
        for (const std::size_t side : {0, 1})
            if (const AdultBone& bone = adultBones[i + side]; roles.has(bone.from) && roles.has(bone.to))
                twins[side] = distanceBetween(take.tracks[roles[bone.from]], take.tracks[roles[bone.to]]);
        if (twins[0].median == 0 || twins[1].median == 0)
            continue;
        for (const DistanceMeasure& twin : twins) {
            logSizes.push_back(std::log(twin.median / adultBones[i].metres));
            stretch += twin.deviation / deviationsPerMad / twin.median;
        }
    }
    if (logSizes.size() < adultBones.size() / 2)
        return 1;
    const auto count = static_cast<float>(logSizes.size());
    const float logSize = std::accumulate(logSizes.begin(), logSizes.end(), 0.0F) / count;
    float sum = stretch;
    for (std::size_t i = 0; i < logSizes.size(); ++i)
        sum += std::abs(logSizes[i] - logSizes[i ^ 1U]) + std::abs(logSizes[i] - logSize) / 2;
    return sum / count;
}

std::vector<std::string> ownOrNumberedNames(const PointTake& take) {
    std::vector<std::string> names = take.names;
    for (int point = static_cast<int>(names.size()); point < take.pointCount(); ++point)
        names.push_back(std::to_string(point));
    return names;
}

/// `order` has the take's point for each of the layout's.
PointRoles rolesFromLayout(const PointTake& take, const PointLayout& layout, const std::vector<int>& order) {
    PointRoles found{.names = ownOrNumberedNames(take), .layout = &layout};
    for (std::size_t i = 0; i < order.size(); ++i) {
        const LayoutPoint& point = layout.points[i];
        if (point.role)
            found.roles.set(*point.role, order[i]);
        if (point.keypoint)
            found.keypoints[*point.keypoint] = order[i];
        if (take.names.empty())
            found.names[order[i]] = point.name;
    }
    return found;
}

std::vector<int> layoutsOwnOrder(const PointLayout& layout) {
    std::vector<int> order(layout.points.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

/// Empty unless the take has a point of each of the layout's names. "L_Hip" is "left_hip".
std::optional<std::vector<int>> orderByNames(const PointTake& take, const PointLayout& layout) {
    const auto keyOf = [](const std::string& name) {
        std::string key = sidelessName(name);
        std::erase(key, '*');
        return std::pair(key, parseJointName(name).side);
    };
    if (take.names.size() < layout.points.size())
        return std::nullopt;
    std::map<std::pair<std::string, std::optional<Side>>, int> points;
    for (int point = 0; point < take.pointCount(); ++point)
        points.emplace(keyOf(take.names[point]), point);
    std::vector<int> order;
    for (const LayoutPoint& point : layout.points) {
        const auto found = points.find(keyOf(point.name));
        if (found == points.end())
            return std::nullopt;
        order.push_back(found->second);
    }
    return order;
}

PointRoles rolesFromNamedLayout(const PointTake& take, const Location& where, Diagnostics& diagnostics) {
    const PointLayout& layout = pointLayoutNamed(take.layout);
    if (take.tracks.size() < layout.points.size())
        throw Error(where, fmt::format("the layout {} has {} points, and this take only {}", layout.name,
                                       layout.points.size(), take.tracks.size()));
    PointRoles found = rolesFromLayout(take, layout, orderByNames(take, layout).value_or(layoutsOwnOrder(layout)));
    if (misfit(take, found.roles) > largestMisfit)
        diagnostics.warn(where, fmt::format("as {}, the points do not have a human's proportions; if the result looks "
                                            "wrong, they are in another order",
                                            layout.title));
    return found;
}

std::optional<PointRoles> recogniseByNames(const PointTake& take, const Location& where, Diagnostics& diagnostics) {
    if (take.names.empty())
        return std::nullopt;
    std::optional<PointRoles> largest;
    for (const PointLayout& layout : pointLayouts())
        if (!largest || layout.points.size() > largest->layout->points.size())
            if (const std::optional<std::vector<int>> order = orderByNames(take, layout))
                largest = rolesFromLayout(take, layout, *order);
    // More points than the layout has may be joints that it lacks, which only their names' words can place.
    if (largest && largest->layout->points.size() == take.tracks.size()) {
        diagnostics.note(where, fmt::format("layout: {}, from the names", largest->layout->title));
        return largest;
    }
    PointRoles named = rolesFromNames(take);
    if (take.markers && misfit(take, named.roles) > largestMisfit)
        return std::nullopt;
    if (!hasBothSides(named.roles, Role::LeftUpperArm) && !hasBothSides(named.roles, Role::LeftUpperLeg))
        return std::nullopt;
    diagnostics.note(where, "layout: from the words of the names");
    return named;
}

std::optional<PointRoles> recogniseByProportions(const PointTake& take) {
    std::optional<PointRoles> best;
    // The depth of MediaPipe's fractions is too poor to show proportions, but that it is zero between the hips tells.
    if (const PointLayout& layout = pointLayoutNamed("mediapipe"); layout.points.size() == take.tracks.size())
        if (PointRoles found = rolesFromLayout(take, layout, layoutsOwnOrder(layout));
            arePictureFractions(take, found.roles))
            return found;
    constexpr float largestFlatMisfit = 0.5F; // A picture foreshortens bones.
    float least = lacksDepth(take) ? largestFlatMisfit : largestMisfit;
    for (const PointLayout& layout : pointLayouts()) {
        if (layout.points.size() != take.tracks.size() && std::ranges::count(layout.longer, take.tracks.size()) == 0)
            continue;
        PointRoles found = rolesFromLayout(take, layout, layoutsOwnOrder(layout));
        if (const float own = misfit(take, found.roles); own < least) {
            least = own;
            best = std::move(found);
        }
    }
    return best;
}

/// A point stands for one thing only.
void releasePoint(PointRoles& found, int point) {
    for (RoleBinding& role : found.roles.bindings)
        if (role.joint == point)
            role = {};
    std::ranges::replace(found.keypoints, std::optional(point), std::optional<int>());
}

/// A row that names no point may name a joint that the fit adds; understand() reports it if not.
void applyPointTable(const MappingTable& table, PointRoles& found) {
    for (const MappingRow& row : table.rows) {
        const std::optional<int> point = findPoint(found.names, row.joint);
        if (point)
            releasePoint(found, *point);
        if (point || row.joint.empty())
            found.roles.set(row.role, point.value_or(noJoint));
    }
    for (const UnknownMappingRow& row : table.unknownRows) {
        const std::optional<int> point = findPoint(found.names, row.joint);
        if (const std::optional<Keypoint> keypoint = keypointFromName(row.internalName); keypoint && point) {
            releasePoint(found, *point);
            found.keypoints[*keypoint] = point;
        }
    }
}

bool hasTrunkCorners(const RoleMap& roles) {
    return hasBothSides(roles, Role::LeftUpperLeg) && hasBothSides(roles, Role::LeftUpperArm);
}

/// True when the table alone places the trunk, and not where `guess` has it.
bool contradicts(const PointTake& take, const MappingTable& table, const RoleMap& guess) {
    PointRoles alone{.names = ownOrNumberedNames(take)};
    applyPointTable(table, alone);
    return hasTrunkCorners(alone.roles) && std::ranges::any_of(limbRoles, [&](const LimbRoles& limb) {
               return alone.roles[limb.upper] != guess[limb.upper];
           });
}

PointRoles recognise(const PointTake& take, const MappingTable* table, const Location& where,
                     Diagnostics& diagnostics) {
    if (!take.layout.empty())
        return rolesFromNamedLayout(take, where, diagnostics);
    if (std::optional<PointRoles> named = recogniseByNames(take, where, diagnostics))
        return std::move(*named);
    // Markers follow no estimator's layout, so a matching count of points would be a coincidence.
    std::optional<PointRoles> shaped = take.markers ? std::nullopt : recogniseByProportions(take);
    if (!shaped || (table != nullptr && contradicts(take, *table, shaped->roles)))
        return {.names = ownOrNumberedNames(take)};
    diagnostics.note(where, fmt::format("layout: {}, from the count and proportions", shaped->layout->title));
    return std::move(*shaped);
}

[[noreturn]] void refuseUnknownPoints(const PointTake& take, const RoleMap& roles, const Location& where) {
    std::vector<std::string_view> missing;
    for (const LimbRoles& limb : limbRoles)
        if (!roles.has(limb.upper))
            missing.push_back(roleName(limb.upper));
    if (missing.size() < enumCount<Limb>)
        throw Error(where,
                    fmt::format("positions need both hip joints and both shoulder joints, and no point was found "
                                "for {}",
                                fmt::join(missing, ", ")),
                    {{"name them", UserSetting::SourceMap}});
    std::vector<std::string> known;
    for (const PointLayout& layout : pointLayouts())
        known.push_back(fmt::format("{} ({})", layout.name, layout.points.size()));
    throw Error(where,
                fmt::format("its {} points have neither the names nor the count and proportions of a known "
                            "layout: {}",
                            take.pointCount(), fmt::join(known, ", ")),
                {{"name one", UserSetting::Layout},
                 {"say which point is which, by name or by number from 0,", UserSetting::SourceMap}});
}

} // namespace

std::optional<int> findPoint(const std::vector<std::string>& names, const std::string& name) {
    if (name.empty())
        return std::nullopt;
    auto found = std::ranges::find(names, name);
    if (const std::string key = nameKey(name); found == names.end() && !key.empty() && !parseSpreadsheetNumber(name))
        found = std::ranges::find(names, key, nameKey);
    if (found != names.end())
        return static_cast<int>(found - names.begin());
    const double number = parseSpreadsheetNumber(name).value_or(-1);
    const bool isIndex = number >= 0 && number < static_cast<double>(names.size()) && number == std::floor(number);
    return isIndex ? std::optional(static_cast<int>(number)) : std::nullopt;
}

std::optional<MarkerLabels> markerBodyIn(const PointTake& take, const MappingTable* table) {
    PointRoles byTable{.names = ownOrNumberedNames(take)};
    if (table != nullptr)
        applyPointTable(*table, byTable);
    if (!take.layout.empty() || hasTrunkCorners(byTable.roles))
        return std::nullopt;
    for (const std::string& prefix : subjectPrefixes(take.names))
        if (MarkerLabels labels = labelMarkers(take, prefix); labels.hasPelvis() && labels.hasShoulders())
            return labels;
    return std::nullopt;
}

PointRoles rolesOfCentres(const PointTake& centres, const MappingTable* table, const Location& where) {
    PointRoles found{.names = centres.names};
    for (int point = 0; point < centres.pointCount(); ++point) {
        if (const std::optional<Role> role = roleFromName(centres.names[point]))
            found.roles.set(*role, point);
        else
            found.keypoints[keypointFromName(centres.names[point]).value()] = point;
    }
    if (table != nullptr)
        applyPointTable(*table, found);
    if (!hasTrunkCorners(found.roles))
        throw Error(where, "the markers of the pelvis and the shoulders are never seen together, so there is no body");
    return found;
}

PointRoles identifyPoints(const PointTake& take, const MappingTable* table, const Location& where,
                          Diagnostics& diagnostics) {
    PointRoles found = recognise(take, table, where, diagnostics);
    if (table != nullptr)
        applyPointTable(*table, found);
    if (!hasTrunkCorners(found.roles))
        refuseUnknownPoints(take, found.roles, where);
    return found;
}

} // namespace understudy
