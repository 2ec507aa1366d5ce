#include "core/io/surface/native_surface.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

namespace understudy {
namespace {

constexpr std::string_view surfaceMagic = "understudy-surface";
constexpr int surfaceVersion = 1;
constexpr std::array<std::string_view, 3> evidenceNames{"proportions", "landmarks", "mesh"};
/// Saved so that a file made for another body can be noticed.
constexpr std::array witnessRoles{Role::Hips, Role::Head, Role::LeftHand, Role::LeftFoot};

/// One line of the file, "key: numbers", and where those numbers live.
struct Field {
    std::string key;
    std::span<float> values;
    bool isLength = false; ///< Never negative.
};

Field pointField(std::string key, Vec3& point) {
    return {std::move(key), {point.data(), 3}};
}

Field lengthField(std::string key, float& length) {
    return {std::move(key), {&length, 1}, true};
}

/// The one list that both reading and writing go by.
std::vector<Field> fieldsOf(BodySurface& surface) {
    std::vector<Field> fields;
    for (const Landmark landmark : allOf<Landmark>())
        fields.push_back(pointField(fmt::format("landmark {}", landmarkName(landmark)), surface.landmarks[landmark]));
    for (const Side side : allOf<Side>()) {
        const std::string name = side == Side::Left ? "left" : "right";
        Palm& palm = surface.palms[side];
        Sole& sole = surface.soles[side];
        fields.insert(
            fields.end(),
            {pointField(name + "Palm centre", palm.centre), lengthField(name + "Palm thickness", palm.thickness),
             lengthField(name + "Palm halfWidth", palm.halfWidth), lengthField(name + "Palm length", palm.length),
             pointField(name + "Sole heel", sole.heel), pointField(name + "Sole ball", sole.ball),
             pointField(name + "Sole tip", sole.tip), lengthField(name + "Sole halfWidth", sole.halfWidth)});
    }
    for (const BodyPart part : allOf<BodyPart>()) {
        Shell& shell = surface.parts[part];
        fields.push_back(pointField(fmt::format("{} start", partName(part)), shell.start));
        fields.push_back(pointField(fmt::format("{} end", partName(part)), shell.end));
        for (int ring = 0; ring < Shell::rings; ++ring)
            fields.push_back({fmt::format("{} ring {}", partName(part), ring), shell.radii[ring], true});
    }
    return fields;
}

std::string normalKey(std::string_view key) {
    return lowerCase(fmt::format("{}", fmt::join(splitWords(key), " ")));
}

/// The next line that holds more than a comment.
std::optional<Line> nextContent(LineReader& lines) {
    while (const std::optional<Line> line = lines.next())
        if (const std::string_view text = trimmed(line->text.substr(0, line->text.find('#'))); !text.empty())
            return Line{text, line->number};
    return std::nullopt;
}

/// The file's lines by key. Each is taken once, and what is left over is unknown.
class SurfaceLines {
public:
    SurfaceLines(std::string_view text, const std::filesystem::path& file) : file_(file) {
        LineReader lines(text);
        const Line first = nextContent(lines).value_or(Line{surfaceMagic, 1});
        if (const std::string_view version = trimmed(first.text.substr(surfaceMagic.size()));
            parseInteger(version) != surfaceVersion)
            throw Error({file, first.number},
                        fmt::format("this surface is of version {}, and only version {} is known; "
                                    "update Understudy",
                                    excerpt(version), surfaceVersion));
        while (const std::optional<Line> line = nextContent(lines)) {
            const std::size_t colon = line->text.find(':');
            if (colon == std::string_view::npos)
                throw Error({file, line->number}, "expected 'name: values', but found " + excerpt(line->text));
            const std::string key = normalKey(line->text.substr(0, colon));
            if (!lines_.emplace(key, Line{trimmed(line->text.substr(colon + 1)), line->number}).second)
                throw Error({file, line->number}, excerpt(key) + " is given twice");
        }
    }

    std::optional<Line> take(std::string_view key) {
        auto node = lines_.extract(normalKey(key));
        return node ? std::optional(node.mapped()) : std::nullopt;
    }

    bool read(const Field& field) {
        constexpr double furthest = 1e4;
        const std::optional<Line> line = take(field.key);
        if (!line)
            return false;
        const std::vector<std::string_view> words = splitWords(line->text);
        if (words.size() != field.values.size())
            throw Error({file_, line->number}, fmt::format("expected {} numbers for '{}', but found {}",
                                                           field.values.size(), field.key, words.size()));
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::optional<double> value = parseSpreadsheetNumber(words[i]);
            if (!value || std::abs(*value) > furthest || (field.isLength && *value < 0))
                throw Error({file_, line->number},
                            fmt::format("expected a {} in metres, but found {}",
                                        field.isLength ? "length" : "coordinate", excerpt(words[i])));
            field.values[i] = static_cast<float>(*value);
        }
        return true;
    }

    void refuseLeftovers(std::string_view advice) const {
        const auto first = std::ranges::min_element(lines_, {}, [](const auto& entry) { return entry.second.number; });
        if (first != lines_.end())
            throw Error({file_, first->second.number}, fmt::format("{} {}", excerpt(first->first), advice));
    }

private:
    const std::filesystem::path& file_;
    std::map<std::string, Line> lines_;
};

void checkWitnesses(SurfaceLines& lines, const Character& character, const Location& where, Diagnostics& diagnostics) {
    float furthest = 0;
    for (const Role role : witnessRoles)
        if (Vec3 saved;
            lines.read(pointField(fmt::format("joint {}", roleName(role)), saved)) && character.roles.has(role))
            furthest = std::max(furthest, (saved - character.referencePosition(role)).norm());
    if (furthest > 0.03F * character.referencePosition(Role::Hips).y())
        diagnostics.warn(where, fmt::format("this surface was made for another body or T-pose, whose joints are up to "
                                            "{:.0f} cm away; make it again for this one",
                                            furthest * 100));
}

Landmarks readMeasurements(SurfaceLines& lines) {
    Landmarks landmarks;
    for (const Landmark landmark : allOf<Landmark>())
        if (Vec3 point; lines.read(pointField(fmt::format("landmark {}", landmarkName(landmark)), point)))
            landmarks.points[landmark] = point;
    for (const Capsule capsule : allOf<Capsule>())
        if (float radius = 0; lines.read(lengthField(fmt::format("radius {}", capsuleName(capsule)), radius)))
            landmarks.radii[capsule] = radius;
    lines.refuseLeftovers("is no landmark or radius; a whole surface needs its 'evidence' line");
    return landmarks;
}

BodySurface readWholeSurface(SurfaceLines& lines, const Line& evidence, const std::filesystem::path& file) {
    BodySurface surface;
    const auto name = std::ranges::find(evidenceNames, lowerCase(evidence.text));
    if (name == evidenceNames.end())
        throw Error({file, evidence.number},
                    "expected proportions, landmarks or mesh, but found " + excerpt(evidence.text));
    surface.evidence = static_cast<SurfaceEvidence>(name - evidenceNames.begin());
    for (const Field& field : fieldsOf(surface))
        if (!lines.read(field))
            throw Error({file}, fmt::format("the line '{}' is missing; the file may be truncated", field.key));
    lines.refuseLeftovers("is not a part of a whole surface");
    for (const BodyPart part : allOf<BodyPart>())
        if (meanRadius(surface.parts[part]) < 1e-6F)
            throw Error({file}, fmt::format("the part {} has no thickness", partName(part)));
    return surface;
}

} // namespace

bool isNativeSurface(std::string_view text) {
    LineReader lines(text);
    return startsWithIgnoringCase(nextContent(lines).value_or(Line()).text, surfaceMagic);
}

std::variant<BodySurface, Landmarks> parseNativeSurface(std::string_view text, const std::filesystem::path& file,
                                                        const Character& character, Diagnostics& diagnostics) {
    SurfaceLines lines(text, file);
    checkWitnesses(lines, character, {file}, diagnostics);
    if (const std::optional<Line> evidence = lines.take("evidence"))
        return readWholeSurface(lines, *evidence, file);
    return readMeasurements(lines);
}

std::string formatNativeSurface(const BodySurface& surface, const Character& character) {
    std::string text = fmt::format("{} {}\n"
                                   "# Metres, in the T-pose: Y up, facing +Z, +X to the left, soles on y = 0.\n"
                                   "# A part is rings of {} radii around the line from its start to its end.\n"
                                   "evidence: {}\n",
                                   surfaceMagic, surfaceVersion, Shell::sectors,
                                   evidenceNames[static_cast<std::size_t>(surface.evidence)]);
    const auto print = [&](const Field& field) {
        text += fmt::format("{}: {}\n", field.key, fmt::join(field.values, " "));
    };
    for (const Role role : witnessRoles)
        if (character.roles.has(role)) {
            Vec3 position = character.referencePosition(role);
            print(pointField(fmt::format("joint {}", roleName(role)), position));
        }
    BodySurface copy = surface;
    std::ranges::for_each(fieldsOf(copy), print);
    return text;
}

} // namespace understudy
