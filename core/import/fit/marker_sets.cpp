#include "core/import/fit/marker_sets.h"

#include "core/base/key_values.h"
#include "core/base/text.h"
#include "core/rig/joint_name.h"

#include <cassert>
#include <map>

namespace understudy {
namespace {

constexpr EnumArray<MarkerSite, std::string_view> markerSiteNames{
    {"sacrum",      "c7",         "notch",         "sternum",       "back",
     "headTop",     "nose",       "asis",          "psis",          "hipCentre",
     "kneeOuter",   "kneeInner",  "kneeCentre",    "ankleOuter",    "ankleInner",
     "ankleCentre", "heel",       "ball",          "ballInner",     "ballOuter",
     "toeTip",      "acromion",   "shoulderFront", "shoulderBack",  "shoulderCentre",
     "elbowOuter",  "elbowInner", "elbowCentre",   "wristThumb",    "wristLittle",
     "wrist",       "hand",       "knuckleIndex",  "knuckleLittle", "headFront",
     "headBack",    "ear",        "onPelvis",      "onChest",       "onThigh",
     "onShank",     "onFoot",     "onUpperArm"}};

struct MarkerRow {
    std::string key; ///< nameKey() of its label.
    MarkerSite site;
    Side side;
    float standoff = 0;
};

struct MarkerSet {
    std::string title;
    std::vector<MarkerRow> rows;
};

/// A star in the label stands for each side's letter or word.
void addMarkerRows(MarkerSet& set, MarkerSite site, std::string_view label, float standoff) {
    const std::size_t star = label.find('*');
    if (star == std::string_view::npos) {
        set.rows.push_back({nameKey(label), site, Side::Left, standoff});
        return;
    }
    for (const std::string_view word : {"l", "left", "r", "right"})
        set.rows.push_back({nameKey(std::string(label).replace(star, 1, word)), site,
                            word[0] == 'l' ? Side::Left : Side::Right, standoff});
}

MarkerSet parseMarkerSet(std::string_view text) {
    MarkerSet set;
    for (const auto& [key, value] : keyValuesOf(text)) {
        if (key == "title") {
            set.title = value;
            continue;
        }
        const auto* const site = std::ranges::find(markerSiteNames, key);
        assert(site != markerSiteNames.end());
        for (const std::string_view word : splitWords(value)) {
            const std::size_t plus = std::min(word.find('+'), word.size());
            const auto standoff = static_cast<float>(parseNumber(word.substr(plus)).value_or(0));
            addMarkerRows(set, static_cast<MarkerSite>(site - markerSiteNames.begin()), word.substr(0, plus), standoff);
        }
    }
    return set;
}

const std::vector<MarkerSet>& markerSets() {
    static const std::vector<MarkerSet> sets = [] {
        const std::vector<std::pair<const char*, const char*>> files{
#include "marker_files.inc"
        };
        std::vector<MarkerSet> parsed;
        parsed.reserve(files.size());
        for (const auto& file : files)
            parsed.push_back(parseMarkerSet(file.second));
        return parsed;
    }();
    return sets;
}

} // namespace

std::vector<std::string> subjectPrefixes(const std::vector<std::string>& names) {
    std::vector<std::string> anchors;
    for (const MarkerSet& set : markerSets())
        for (const MarkerRow& row : set.rows)
            if (row.site == MarkerSite::Asis && row.side == Side::Left)
                anchors.push_back(row.key);
    std::vector<std::string> prefixes;
    for (const std::string& name : names)
        for (std::size_t start = name.find_last_of(":|") + 1; start < name.size();
             start = std::min(name.find_first_of("_ .-", start), name.size()) + 1)
            if (std::ranges::count(anchors, nameKey(name.substr(start))) > 0) {
                if (std::ranges::count(prefixes, name.substr(0, start)) == 0)
                    prefixes.push_back(name.substr(0, start));
                break;
            }
    return prefixes;
}

MarkerLabels labelMarkers(const PointTake& take, const std::string& prefix) {
    std::map<std::string, int> unplaced;
    for (int point = 0; point < std::ssize(take.names); ++point)
        if (const std::string& name = take.names[point]; name.starts_with(prefix) &&
                                                         name.find_first_of(":|", prefix.size()) == std::string::npos &&
                                                         std::ranges::any_of(take.tracks[point], isSeen))
            unplaced.emplace(nameKey(name.substr(prefix.size())), point);
    std::vector<const MarkerSet*> sets;
    for (const MarkerSet& set : markerSets())
        sets.push_back(&set);
    std::ranges::stable_sort(sets, std::greater(), [&](const MarkerSet* set) {
        return std::ranges::count_if(set->rows, [&](const MarkerRow& row) { return unplaced.contains(row.key); });
    });
    MarkerLabels labels{.setTitle = sets.front()->title};
    for (const MarkerSet* set : sets)
        for (const MarkerRow& row : set->rows)
            if (const auto found = unplaced.find(row.key); found != unplaced.end()) {
                std::vector<int>& points = labels.points[row.side][row.site];
                if (points.empty())
                    labels.standoff[row.site] = row.standoff;
                if (points.empty() || row.site >= MarkerSite::OnPelvis)
                    points.push_back(found->second);
                unplaced.erase(found);
            }
    return labels;
}

} // namespace understudy
