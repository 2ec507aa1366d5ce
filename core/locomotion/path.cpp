#include "core/locomotion/path.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/math/hermite.h"

#include <cassert>
#include <fmt/format.h>

namespace understudy {
namespace {

constexpr float samePointMetres = 1e-3F;
constexpr int piecesPerSpan = 16;         ///< Of a spline, between two of its points.
constexpr double samplesPerRadius = 12;   ///< A tight turn then bends by 5 degrees at a sample.
constexpr double mostSamples = 2e6;       ///< Beyond it, a path is sampled more coarsely.
constexpr float blurShareOfRadius = 0.6F; ///< This blur gives a right angle about that radius.

Polyline withoutRepeats(Polyline line) {
    const auto same = [](const Vec2& a, const Vec2& b) { return (a - b).norm() < samePointMetres / 100; };
    line.erase(std::unique(line.begin(), line.end(), same), line.end());
    return line;
}

/// The point at `index`. Beyond the ends: round a closed line, whose last point is its first, or else reflected
/// through the end, so that a blur leaves the end where it is.
Vec2 extended(const Polyline& line, int index, bool closed) {
    const int last = static_cast<int>(line.size()) - 1;
    if (closed)
        return line[frameWithin(index, last, true)];
    const int end = std::clamp(index, 0, last);
    return end == index ? line[index] : Vec2(2 * line[end] - line[std::clamp(2 * end - index, 0, last)]);
}

std::vector<double> distancesAlong(const Polyline& line) {
    std::vector<double> distances{0};
    for (std::size_t i = 1; i < line.size(); ++i)
        distances.push_back(distances.back() + (line[i] - line[i - 1]).norm());
    return distances;
}

Polyline evenlySpaced(const Polyline& line, const std::vector<double>& distances, int steps) {
    Polyline even;
    for (int i = 0; i <= steps; ++i) {
        const double place = placeAmong(distances, distances.back() * i / steps);
        const auto before = std::min(static_cast<std::size_t>(place), line.size() - 2);
        even.emplace_back(line[before] + (line[before + 1] - line[before]) * (place - static_cast<double>(before)));
    }
    return even;
}

} // namespace

bool isClosed(const Polyline& line) {
    return line.size() > 3 && (line.front() - line.back()).norm() < samePointMetres;
}

Polyline curveThrough(const Polyline& points) {
    Polyline knots = withoutRepeats(points);
    if (knots.size() < 3)
        return knots;
    const bool closed = isClosed(knots);
    const auto at = [&](int i) { return extended(knots, i, closed); };
    const auto span = [&](int i) { return std::sqrt(std::max((at(i + 1) - at(i)).norm(), 1e-9F)); };
    // The slope at a knot of the parabola through it and its neighbours.
    const auto slope = [&](int i) -> Vec2 {
        return ((at(i) - at(i - 1)) * (span(i) / span(i - 1)) + (at(i + 1) - at(i)) * (span(i - 1) / span(i))) /
               (span(i - 1) + span(i));
    };
    Polyline curve;
    for (int i = 0; i + 1 < std::ssize(knots); ++i)
        for (int piece = 0; piece < piecesPerSpan; ++piece)
            curve.push_back(hermite<Vec2>(at(i), slope(i) * span(i), at(i + 1), slope(i + 1) * span(i),
                                          static_cast<float>(piece) / piecesPerSpan));
    curve.push_back(knots.back());
    return curve;
}

Path::Path(const Polyline& line, float turnRadius) {
    assert(turnRadius > 0);
    const std::vector<double> along = distancesAlong(line);
    if (!(along.back() > samePointMetres))
        throw Error("the path has no length on the floor; it needs two different points");
    const bool closed = isClosed(line);
    const auto steps = static_cast<int>(std::clamp(along.back() / turnRadius * samplesPerRadius, 32.0, mostSamples));
    const Polyline even = evenlySpaced(line, along, steps);
    const float sigma = std::min(static_cast<float>(blurShareOfRadius * turnRadius * steps / along.back()),
                                 static_cast<float>(steps) / 16);
    const Polyline smooth = blurred<Vec2>(steps + 1, sigma, [&](int i) { return extended(even, i, closed); });

    // A path that doubles back has a cusp however it is blurred, so its headings are blurred too.
    Track sharp{.loops = closed};
    for (int i = 0; i < steps + (closed ? 0 : 1); ++i)
        sharp.stances.push_back(
            {smooth[i], headingAlong(extended(smooth, i + 1, closed) - extended(smooth, i - 1, closed),
                                     i == 0 ? 0 : sharp.stances.back().heading)});
    const std::vector<float> headings =
        blurred<float>(sharp.frameCount(), sigma / 2, [&](int i) { return sharp.at(i).heading; });
    samples_ = std::move(sharp);
    for (std::size_t i = 0; i < headings.size(); ++i)
        samples_.stances[i].heading = headings[i];

    distances_ = {0};
    for (int i = 0; i < steps; ++i) {
        const Stance from = samples_.at(i);
        const Stance to = samples_.at(i + 1);
        distances_.push_back(distances_.back() + std::max((to.place - from.place).norm(),
                                                          turnRadius * std::abs(to.heading - from.heading)));
    }
}

Stance Path::at(double distance) const {
    const double laps = closed() ? std::floor(distance / length()) : 0;
    return samples_.at(laps * samples_.frameCount() + placeAmong(distances_, distance - laps * length()));
}

Track Path::trackAt(double speed, double frameTime) const {
    assert(speed > 0 && frameTime > 0);
    const double steps = std::max(std::round(length() / (speed * frameTime)), 2.0);
    if (steps >= limits::frames)
        throw Error(
            fmt::format("{:.4g} m at {:.3g} m/s would take {:.0f} frames, and the limit is {}; the path must be "
                        "in metres",
                        length(), speed, steps, limits::frames));
    Track track{.frameTime = frameTime, .loops = closed()};
    for (int frame = 0; frame < steps + (closed() ? 0 : 1); ++frame)
        track.stances.push_back(at(length() * frame / steps));
    return track;
}

} // namespace understudy
