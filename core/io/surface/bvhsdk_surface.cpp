#include "core/io/surface/bvhsdk_surface.h"

#include "core/base/csv.h"
#include "core/base/text.h"
#include "core/surface/calibration.h"

#include <fmt/format.h>
#include <variant>

namespace understudy {
namespace {

using Measurement = std::variant<Landmark, Capsule>;

/// Both enums are in the files' order, which interleaves them.
std::vector<Measurement> measurementsInFileOrder() {
    std::vector<Measurement> order;
    for (const Landmark landmark : allOf<Landmark>()) {
        for (const Capsule capsule : allOf<Capsule>())
            if (landmark == (capsule < Capsule::RightUpperArm ? Landmark::UpperAbdomen : Landmark::RightCrown))
                order.emplace_back(capsule);
        order.emplace_back(landmark);
    }
    return order;
}

constexpr std::size_t measurementCount = enumCount<Landmark> + enumCount<Capsule>;
constexpr std::size_t matrixSize = 16;

struct NumberRow {
    std::vector<float> values;
    std::size_t line = 0;
};

/// Rows of words above the first numbers are a title.
std::vector<NumberRow> numberRows(std::string_view text, const std::filesystem::path& file) {
    std::vector<NumberRow> rows;
    for (const CsvRow& row : parseCsv(text, file)) {
        std::vector<std::string_view> words;
        for (const std::string& cell : row.cells)
            std::ranges::copy(splitWords(cell), std::back_inserter(words));
        if (words.empty() || isHashComment(words[0]) ||
            (rows.empty() && std::ranges::none_of(row.cells, [](std::string_view cell) {
                 return parseSpreadsheetNumber(takeWord(cell)).has_value();
             })))
            continue;
        rows.push_back({{}, row.line});
        for (const std::string_view word : words) {
            const std::optional<double> value = parseSpreadsheetNumber(word);
            if (!value || std::abs(*value) > limits::magnitude)
                throw Error({file, row.line}, fmt::format("expected a finite number, but found {}", excerpt(word)));
            rows.back().values.push_back(static_cast<float>(*value));
        }
    }
    return rows;
}

void expectCount(const NumberRow& row, std::size_t count, std::string_view what, const std::filesystem::path& file) {
    if (row.values.size() != count)
        throw Error({file, row.line},
                    fmt::format("expected {} for {}, but found {}; a value or a line is missing or extra",
                                count == 1 ? "one number" : fmt::format("{} numbers", count), what, row.values.size()));
}

/// The numbers as they stand, in no space yet.
Landmarks rawLandmarks(const std::vector<NumberRow>& rows, std::size_t pointSize, const std::filesystem::path& file) {
    const std::vector<Measurement> order = measurementsInFileOrder();
    Landmarks landmarks;
    for (std::size_t i = 0; i < std::min(order.size(), rows.size()); ++i) {
        const std::vector<float>& v = rows[i].values;
        if (const auto* landmark = std::get_if<Landmark>(&order[i])) {
            expectCount(rows[i], pointSize, landmarkName(*landmark), file);
            landmarks.points[*landmark] = pointSize == matrixSize ? Vec3(v[3], v[7], v[11]) : Vec3(v[0], v[1], v[2]);
        } else {
            const Capsule capsule = std::get<Capsule>(order[i]);
            expectCount(rows[i], 1, fmt::format("the radius of {}", capsuleName(capsule)), file);
            landmarks.radii[capsule] = v[0];
        }
    }
    return landmarks;
}

/// From a joint's axes in a BVH, which are the world's at rest, to reference space.
Transform landmarkFrame(const Character& character, Landmark landmark) {
    const JointIndex joint = landmarkJoint(character, landmark);
    const Skeleton& skeleton = character.skeleton;
    const Quat restWorld = worldTransform(skeleton, restPose(skeleton), joint).rotation;
    return character.reference.world[joint] * Transform{restWorld.conjugate() * skeleton.space().toCore()};
}

/// The file measures height from the origin of the character's own file, which the reference pose can only estimate
/// from the feet. So the first frame or the rest pose is asked, if it stands as the reference pose does.
float standingHipsHeight(const Character& character, const Clip& motion) {
    const float estimate = character.referencePosition(Role::Hips).y();
    const float aboveAnkle = estimate - character.referencePosition(Role::LeftFoot).y();
    const LocalPose rest = restPose(character.skeleton);
    for (const LocalPoseView pose : {motion.empty() ? LocalPoseView(rest) : motion.frame(0), LocalPoseView(rest)}) {
        const auto heightOf = [&](Role role) {
            return worldTransform(character.skeleton, pose, character.roles[role]).translation.y();
        };
        const float hips = heightOf(Role::Hips);
        if (std::abs(hips - heightOf(Role::LeftFoot) - aboveAnkle) < 0.02F * estimate &&
            std::abs(hips - estimate) < 0.1F * estimate)
            return hips;
    }
    return estimate;
}

template <class Place>
Landmarks placed(Landmarks landmarks, float scale, Place place) {
    for (const Landmark landmark : allOf<Landmark>())
        if (std::optional<Vec3>& point = landmarks.points[landmark])
            point = place(landmark, Vec3(*point * scale));
    for (std::optional<float>& radius : landmarks.radii)
        if (radius)
            *radius *= scale;
    return landmarks;
}

template <class PointText>
std::string formatMeasurements(const Landmarks& landmarks, double radiusScale, PointText pointText) {
    std::string text;
    for (const Measurement& measurement : measurementsInFileOrder()) {
        if (const auto* landmark = std::get_if<Landmark>(&measurement))
            text += pointText(*landmark, landmarks.points[*landmark].value());
        else
            text += fmt::format("{:.6f}\n", landmarks.radii[std::get<Capsule>(measurement)].value() * radiusScale);
    }
    return text;
}

std::string pointLine(const Vec3& point) {
    return fmt::format("{:.6f},{:.6f},{:.6f}\n", point.x(), point.y(), point.z());
}

} // namespace

Landmarks parseBvhsdkSurface(std::string_view text, const std::filesystem::path& file, const Character& character,
                             const Clip& motion) {
    const std::vector<NumberRow> rows = numberRows(text, file);
    if (rows.empty())
        throw Error({file}, "this is not a surface: expected Understudy's own, or bvhsdk's lines of numbers");
    const bool isPerformer = rows[0].values.size() > matrixSize / 2;
    const Landmarks raw = rawLandmarks(rows, isPerformer ? matrixSize : 3, file);
    const std::size_t lineCount = measurementCount + (isPerformer ? 0 : 1);
    if (rows.size() != lineCount)
        throw Error({file, rows.back().line},
                    fmt::format("expected {} lines of numbers{}, but found {}", lineCount,
                                isPerformer ? "" : ", the last giving the hips joint", rows.size()));
    if (isPerformer)
        return placed(raw, static_cast<float>(character.skeleton.space().metresPerUnit),
                      [&](Landmark landmark, const Vec3& point) { return landmarkFrame(character, landmark) * point; });

    expectCount(rows.back(), 3, "the hips joint", file);
    const Vec3 hips(rows.back().values.data());
    if (hips.y() < 1e-4F)
        throw Error({file, rows.back().line}, "the hips joint must be above the floor, with Y up");
    const float scale = standingHipsHeight(character, motion) / hips.y();
    const Vec3 shift = character.referencePosition(Role::Hips) - hips * scale;
    return placed(raw, scale, [&](Landmark /*landmark*/, const Vec3& point) -> Vec3 { return point + shift; });
}

std::string formatPerformerSurface(const Landmarks& landmarks, const Character& character) {
    const double unitsPerMetre = 1 / character.skeleton.space().metresPerUnit;
    return formatMeasurements(landmarks, unitsPerMetre, [&](Landmark landmark, const Vec3& point) {
        const Vec3 local = (landmarkFrame(character, landmark).inverse() * point) * unitsPerMetre;
        return fmt::format("1,0,0,{:.6f},0,1,0,{:.6f},0,0,1,{:.6f},0,0,0,1\n", local.x(), local.y(), local.z());
    });
}

std::string formatCharacterSurface(const Landmarks& landmarks, const Character& character, const Clip& motion) {
    const Vec3& hips = character.referencePosition(Role::Hips);
    const Vec3 lift = Vec3::UnitY() * (standingHipsHeight(character, motion) - hips.y());
    const auto lifted = [&](Landmark /*landmark*/, const Vec3& point) { return pointLine(point + lift); };
    return formatMeasurements(landmarks, 1, lifted) + pointLine(hips + lift);
}

} // namespace understudy
