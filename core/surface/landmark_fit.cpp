#include "core/surface/body_surface.h"
#include "core/surface/proportions.h"
#include "core/surface/shell_bending.h"

#include <fmt/format.h>

namespace understudy {
namespace {

/// With this many landmarks a head is moved and resized as a whole before it is bent.
constexpr std::size_t enoughToPlace = 6;
/// A radius within this share of the fitted one is that radius, saved and read again.
constexpr float roundedRadius = 0.02F;

/// The given landmarks of one part, beside the places that the surface has for them.
struct Matches {
    std::vector<Vec3> present;
    std::vector<Vec3> given;
};

Matches matchesOn(BodyPart part, const BodySurface& surface, const Landmarks& landmarks) {
    Matches matches;
    for (const Landmark landmark : allOf<Landmark>())
        if (const auto& point = landmarks.points[landmark]; point && partOf(landmark) == part) {
            matches.present.push_back(surface.landmarks[landmark]);
            matches.given.push_back(*point);
        }
    return matches;
}

/// The scale and shift that best take the present places to the given ones.
struct Similarity {
    float scale = 1;
    Vec3 shift = Vec3::Zero();

    Vec3 operator()(const Vec3& point) const { return point * scale + shift; }
};

Similarity bestSimilarity(const Matches& matches) {
    const auto mean = [](const std::vector<Vec3>& points) {
        Vec3 sum = Vec3::Zero();
        for (const Vec3& point : points)
            sum += point;
        return Vec3(sum / static_cast<float>(points.size()));
    };
    const Vec3 from = mean(matches.present);
    const Vec3 to = mean(matches.given);
    float agreement = 0;
    float spread = 1e-12F;
    for (std::size_t i = 0; i < matches.given.size(); ++i) {
        agreement += (matches.present[i] - from).dot(matches.given[i] - to);
        spread += (matches.present[i] - from).squaredNorm();
    }
    const float scale = std::clamp(agreement / spread, 0.25F, 6.0F);
    return {scale, to - from * scale};
}

/// The trunk's height and width belong to the skeleton, so only its axis moves, forward or back.
void placeShell(Shell& shell, BodyPart part, const Matches& matches) {
    const Similarity fit = bestSimilarity(matches);
    if (part == BodyPart::Head) {
        shell.start = fit(shell.start);
        shell.end = fit(shell.end);
        scaleRadii(shell, fit.scale);
        return;
    }
    const Vec3 middle = (shell.start + shell.end) / 2;
    const Vec3 forward(0, 0, fit(middle).z() - middle.z());
    shell.start += forward;
    shell.end += forward;
}

void fitPart(BodySurface& surface, BodyPart part, const Landmarks& landmarks) {
    const Matches matches = matchesOn(part, surface, landmarks);
    if (matches.given.empty())
        return;
    Shell& shell = surface.parts[part];
    const ShellAxis before(shell);
    if (matches.given.size() >= enoughToPlace && surface.evidence == SurfaceEvidence::Proportions)
        placeShell(shell, part, matches);
    bendThrough(shell, matches.given);
    for (const Landmark landmark : allOf<Landmark>())
        if (partOf(landmark) == part)
            surface.landmarks[landmark] =
                landmarks.points[landmark].value_or(pointAt(shell, before.locate(surface.landmarks[landmark])));
}

/// How far each given point is from where the others say it should be, in radii of its part.
EnumArray<Landmark, float> strayness(const BodySurface& usual, const Landmarks& landmarks) {
    EnumArray<Landmark, float> stray;
    for (const Landmark landmark : allOf<Landmark>()) {
        const std::optional<Vec3>& point = landmarks.points[landmark];
        if (!point)
            continue;
        Landmarks others = landmarks;
        others.points[landmark].reset();
        const Matches matches = matchesOn(partOf(landmark), usual, others);
        const Similarity fit =
            isOnHead(landmark) && matches.given.size() >= enoughToPlace ? bestSimilarity(matches) : Similarity{};
        stray[landmark] =
            (fit(usual.landmarks[landmark]) - *point).norm() / (fit.scale * meanRadius(usual.parts[partOf(landmark)]));
    }
    return stray;
}

Vec3 reflected(const Vec3& point) {
    return {-point.x(), point.y(), point.z()};
}

/// The landmark most in need of repair: far from its place, or far from its twin's image and the worse of the two.
std::optional<Landmark> worstSlip(const BodySurface& usual, const Landmarks& landmarks) {
    constexpr float lost = 2;
    constexpr float lopsided = 0.8F;
    const EnumArray<Landmark, float> stray = strayness(usual, landmarks);
    std::optional<Landmark> worst;
    for (const Landmark landmark : allOf<Landmark>()) {
        const auto& point = landmarks.points[landmark];
        const auto& twin = landmarks.points[mirrored(landmark)];
        const float size = meanRadius(usual.parts[partOf(landmark)]);
        const bool disagrees = point && twin && stray[landmark] > stray[mirrored(landmark)] &&
                               (reflected(*twin) - *point).norm() > lopsided * size;
        if ((disagrees || stray[landmark] > lost) && (!worst || stray[landmark] > stray[*worst]))
            worst = landmark;
    }
    return worst;
}

void repairPoints(Landmarks& landmarks, const BodySurface& usual, const Location& where, Diagnostics& diagnostics) {
    std::vector<Landmark> slips;
    while (const std::optional<Landmark> slip = worstSlip(usual, landmarks)) {
        landmarks.points[*slip].reset();
        slips.push_back(*slip);
    }
    const Landmarks sound = landmarks;
    for (const Landmark slip : slips) {
        const auto& twin = sound.points[mirrored(slip)];
        if (twin)
            landmarks.points[slip] = reflected(*twin);
        diagnostics.warn(where,
                         fmt::format("the landmark {} is not where it can be on this body; using {}",
                                     landmarkName(slip), twin ? "the other side's mirror image" : "the default"));
    }
}

void repairRadii(Landmarks& landmarks, const BodySurface& usual, const Location& where, Diagnostics& diagnostics) {
    const auto given = landmarks.radii;
    const auto plausible = [&](Capsule capsule) {
        const float ratio = given[capsule].value_or(0) / meanRadius(usual.parts[partOf(capsule)]);
        return ratio > 0.2F && ratio < 4;
    };
    for (const Capsule capsule : allOf<Capsule>()) {
        const std::optional<float>& radius = given[capsule];
        if (!radius || plausible(capsule))
            continue;
        const bool mirror = plausible(mirrored(capsule));
        landmarks.radii[capsule] = mirror ? given[mirrored(capsule)] : std::nullopt;
        diagnostics.warn(where, fmt::format("a radius of {:.1f} cm is implausible for {}; using {}", *radius * 100,
                                            capsuleName(capsule), mirror ? "the other side's" : "the default"));
    }
}

} // namespace

BodySurface applyLandmarks(BodySurface surface, const Landmarks& landmarks) {
    fitPart(surface, BodyPart::Trunk, landmarks);
    fitPart(surface, BodyPart::Head, landmarks);
    for (const Capsule capsule : allOf<Capsule>())
        if (const auto& radius = landmarks.radii[capsule]; radius && *radius > 0) {
            const float factor = *radius / meanRadius(surface.parts[partOf(capsule)]);
            scaleRadii(surface.parts[partOf(capsule)], factor);
            if (std::abs(factor - 1) > roundedRadius)
                forgetHulls(surface, partOf(capsule));
        }
    const auto given = std::count_if(landmarks.points.begin(), landmarks.points.end(),
                                     [](const auto& point) { return point.has_value(); });
    if (surface.evidence == SurfaceEvidence::Proportions && given >= static_cast<std::ptrdiff_t>(enoughToPlace))
        surface.evidence = SurfaceEvidence::Landmarks;
    return surface;
}

Landmarks landmarksOf(const BodySurface& surface) {
    Landmarks landmarks;
    for (const Landmark landmark : allOf<Landmark>())
        landmarks.points[landmark] = surface.landmarks[landmark];
    for (const Capsule capsule : allOf<Capsule>())
        landmarks.radii[capsule] = meanRadius(surface.parts[partOf(capsule)]);
    return landmarks;
}

Landmarks repairLandmarks(Landmarks landmarks, const Character& character, const std::filesystem::path& file,
                          Diagnostics& diagnostics) {
    const BodySurface usual = makeSurface(character, {});
    repairPoints(landmarks, usual, {file}, diagnostics);
    repairRadii(landmarks, usual, {file}, diagnostics);
    return landmarks;
}

} // namespace understudy
