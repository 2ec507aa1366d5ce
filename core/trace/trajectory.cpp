#include "core/trace/trajectory.h"

#include "core/base/parallel.h"
#include "core/math/hermite.h"
#include "core/math/rotation.h"
#include "core/math/statistics.h"

namespace understudy {
namespace {

constexpr float usualTurn = radians(6); ///< From one frame to the next.
constexpr double longestCoasting = 0.6; ///< Seconds for which the speed at a gap's ends is believed.

struct PosePair {
    const Sighting* sighting = nullptr;
    std::array<PlanarPose, 2> poses;
};

float pixelsAcross(const Sighting& sighting) {
    Eigen::AlignedBox2f bounds;
    for (const MarkerPoint& point : sighting.points)
        bounds.extend(point.pixel);
    return bounds.sizes().norm();
}

/// Viterbi's method. `typical` is the squared error of a good fit.
std::vector<SeenPose> cheapestSequence(const std::vector<PosePair>& pairs, float typical) {
    std::vector<std::array<int, 2>> cameFrom(pairs.size());
    std::array<double, 2> costs{};
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const std::array<double, 2> before = costs;
        const PosePair& last = pairs[std::max<std::size_t>(i, 1) - 1];
        const auto frames = static_cast<float>(std::max(pairs[i].sighting->frame - last.sighting->frame, 1));
        for (const int way : {0, 1}) {
            const auto via = [&](int from) {
                const float turn =
                    angleBetween(last.poses[from].transform().rotation, pairs[i].poses[way].transform().rotation) /
                    usualTurn;
                return before[from] + (i > 0 ? (std::hypot(1.0F, turn / frames) - 1) * 2 : 0);
            };
            cameFrom[i][way] = via(1) < via(0) ? 1 : 0;
            costs[way] = via(cameFrom[i][way]) + 2 * std::log1p(pairs[i].poses[way].squaredError / typical);
        }
    }
    std::vector<SeenPose> chosen(pairs.size());
    int way = costs[1] < costs[0] ? 1 : 0;
    for (std::size_t i = pairs.size(); i-- > 0; way = cameFrom[i][way])
        chosen[i] = {pairs[i].sighting, pairs[i].poses[way]};
    return chosen;
}

struct Knot {
    double seconds = 0;
    Transform pose;
    Vec3 velocity = Vec3::Zero();
};

/// Each one's velocity is that of a parabola through it and two more on its side of any gap.
std::vector<Knot> knotsOf(const std::vector<SeenPose>& poses, const std::vector<double>& seconds) {
    std::vector<Knot> knots;
    for (const SeenPose& seen : poses)
        knots.push_back({seconds[seen.sighting->frame], seen.pose.transform()});
    const auto span = [&](int from, int to) { return static_cast<float>(knots[to].seconds - knots[from].seconds); };
    const auto slope = [&](int from) -> Vec3 {
        return (knots[from + 1].pose.translation - knots[from].pose.translation) / span(from, from + 1);
    };
    const auto count = static_cast<int>(knots.size());
    for (int i = 0; i < count && count > 2; ++i) {
        const auto within = [&](int first) { return std::clamp(first, 0, count - 3); };
        const int first = std::ranges::min(std::array{within(i - 1), within(i - 2), within(i)}, {}, [&](int from) {
            return poses[from + 2].sighting->frame - poses[from].sighting->frame;
        });
        const Vec3 bend = (slope(first + 1) - slope(first)) / span(first, first + 2);
        knots[i].velocity = slope(first) + bend * (span(first, i) + span(first + 1, i));
    }
    return knots;
}

Transform between(const Knot& from, const Knot& to, double seconds) {
    const double span = to.seconds - from.seconds;
    const auto t = static_cast<float>((seconds - from.seconds) / span);
    const auto coasting = static_cast<float>(std::min(span, longestCoasting));
    return {
        interpolate(from.pose.rotation, to.pose.rotation, t),
        hermite<Vec3>(from.pose.translation, from.velocity * coasting, to.pose.translation, to.velocity * coasting, t)};
}

} // namespace

std::vector<SeenPose> posesOverTime(const Marker& marker, const Optics& optics) {
    constexpr float misfitRatio = 25;     // Of squared errors, to the typical one.
    constexpr float misfitShare = 0.008F; // Of the marker's size in the picture.
    std::vector<PosePair> pairs(marker.sightings.size());
    parallelFor(pairs.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            pairs[i] = {&marker.sightings[i], posesOf(marker.sightings[i], optics)};
    });
    const float typical =
        std::max(medianOver(pairs, [](const PosePair& pair) { return pair.poses[0].squaredError; }), 1e-3F);
    std::erase_if(pairs, [&](const PosePair& pair) {
        const float allowed =
            std::max(misfitRatio * typical, std::pow(misfitShare * pixelsAcross(*pair.sighting), 2.0F));
        return !(pair.poses[0].squaredError <= allowed && std::isfinite(pair.poses[1].squaredError) &&
                 pair.poses[0].position.z() < 0);
    });
    return cheapestSequence(pairs, typical);
}

std::vector<Transform> evenTrack(const std::vector<SeenPose>& poses, const std::vector<double>& seconds,
                                 double frameTime) {
    const std::vector<Knot> knots = knotsOf(poses, seconds);
    std::vector<Transform> track(std::lround((seconds.back() - seconds.front()) / frameTime) + 1);
    for (std::size_t frame = 0; frame < track.size(); ++frame) {
        const double now = seconds.front() + static_cast<double>(frame) * frameTime;
        const auto next = std::ranges::upper_bound(knots, now, {}, &Knot::seconds);
        if (next == knots.begin() || next == knots.end())
            track[frame] = (next == knots.begin() ? knots.front() : knots.back()).pose;
        else
            track[frame] = between(*(next - 1), *next, now);
    }
    return track;
}

std::vector<FrameRange> gapsIn(const std::vector<SeenPose>& poses, int frames) {
    std::vector<FrameRange> gaps;
    int next = 0;
    for (const SeenPose& seen : poses) {
        if (seen.sighting->frame > next)
            gaps.push_back({next, seen.sighting->frame});
        next = seen.sighting->frame + 1;
    }
    if (next < frames)
        gaps.push_back({next, frames});
    return gaps;
}

} // namespace understudy
