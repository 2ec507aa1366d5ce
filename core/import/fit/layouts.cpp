#include "core/import/fit/layouts.h"

#include "core/base/key_values.h"
#include "core/base/text.h"
#include "core/rig/body_measures.h"
#include "core/rig/fingers.h"
#include "core/rig/joint_name.h"

#include <cassert>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

struct LayoutFile {
    const char* name;
    const char* text;
};

/// `value` is what the point stands for, and perhaps its rest position.
LayoutPoint parseLayoutPoint(std::string_view name, std::string_view value) {
    const std::vector<std::string_view> words = splitWords(value);
    LayoutPoint point{std::string(name), roleFromName(words.at(0)), keypointFromName(words.at(0))};
    assert(point.role || point.keypoint || words[0] == "-");
    if (words.size() == 4)
        point.rest =
            Eigen::Vector3d(parseNumber(words[1]).value(), parseNumber(words[2]).value(), parseNumber(words[3]).value())
                .cast<float>();
    return point;
}

/// A file gives the rest positions of the left side alone.
void mirrorRestPositions(PointLayout& layout) {
    for (LayoutPoint& point : layout.points)
        for (const LayoutPoint& left : layout.points)
            if (!point.rest && left.rest && sidelessName(left.name) == sidelessName(point.name))
                point.rest = mirroredInX(*left.rest);
}

/// The wrist, and then four points of each finger from the thumb on, of which the last is its tip.
void addHandPoints(PointLayout& layout, std::string_view side) {
    constexpr EnumArray<Finger, std::string_view> names{{"thumb", "index", "middle", "ring", "pinky"}};
    layout.points.push_back({fmt::format("{}_hand_root", side)});
    for (const Finger finger : allOf<Finger>()) {
        for (int segment = 0; segment < jointsPerFinger; ++segment)
            layout.points.push_back({fmt::format("{}_{}{}", side, names[finger], segment + 1),
                                     fingerRole(side == "left" ? Side::Left : Side::Right, finger, segment)});
        layout.points.push_back({fmt::format("{}_{}_tip", side, names[finger])});
    }
}

PointLayout parseLayout(const LayoutFile& file, std::span<const LayoutFile> files) {
    PointLayout layout{file.name};
    for (const auto& [key, value] : keyValuesOf(file.text)) {
        if (key == "title")
            layout.title = value;
        else if (key == "fps")
            layout.fps = parseNumber(value).value();
        else if (key == "longer")
            for (const std::string_view count : splitWords(value))
                layout.longer.push_back(static_cast<std::size_t>(parseInteger(count).value()));
        else if (key == "extends")
            layout.points = parseLayout(*std::ranges::find(files, value, &LayoutFile::name), files).points;
        else if (key == "hand")
            addHandPoints(layout, value);
        else if (key == "face")
            for (std::int64_t point = 0; point < parseInteger(value).value(); ++point)
                layout.points.push_back({fmt::format("face{}", point)});
        else
            layout.points.push_back(parseLayoutPoint(key, value));
    }
    if (layout.restOf(Role::Hips))
        mirrorRestPositions(layout);
    return layout;
}

} // namespace

std::string_view keypointName(Keypoint keypoint) {
    constexpr EnumArray<Keypoint, std::string_view> names{{"nose", "headTop", "leftEar", "leftHeel", "leftHandTip",
                                                           "leftThumbTip", "rightEar", "rightHeel", "rightHandTip",
                                                           "rightThumbTip"}};
    return names[keypoint];
}

std::optional<Keypoint> keypointFromName(std::string_view name) {
    for (const Keypoint keypoint : allOf<Keypoint>())
        if (equalsIgnoringCase(keypointName(keypoint), nameKey(name)))
            return keypoint;
    return std::nullopt;
}

Role keypointCarrier(Keypoint keypoint) {
    for (const Side side : allOf<Side>()) {
        if (keypoint == onSide(Keypoint::LeftHeel, side))
            return onSide(Role::LeftFoot, side);
        if (keypoint == onSide(Keypoint::LeftHandTip, side) || keypoint == onSide(Keypoint::LeftThumbTip, side))
            return onSide(Role::LeftHand, side);
    }
    return Role::Head;
}

std::optional<Vec3> PointLayout::restOf(Role role) const {
    const auto found = std::ranges::find(points, std::optional(role), &LayoutPoint::role);
    return found == points.end() ? std::nullopt : found->rest;
}

const std::vector<PointLayout>& pointLayouts() {
    static const std::vector<PointLayout> layouts = [] {
        const std::vector<LayoutFile> files{
#include "layout_files.inc"
        };
        std::vector<PointLayout> parsed;
        for (const LayoutFile& file : files)
            parsed.push_back(parseLayout(file, files));
        return parsed;
    }();
    return layouts;
}

std::vector<std::string_view> pointLayoutNames() {
    std::vector<std::string_view> names;
    for (const PointLayout& layout : pointLayouts())
        names.push_back(layout.name);
    return names;
}

const PointLayout& pointLayoutNamed(std::string_view name) {
    for (const PointLayout& layout : pointLayouts())
        if (nameKey(layout.name) == nameKey(name))
            return layout;
    throw UsageError(
        fmt::format("expected one of the layouts {}, not {}", fmt::join(pointLayoutNames(), ", "), excerpt(name)));
}

} // namespace understudy
