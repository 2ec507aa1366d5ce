#include "core/vision/card_edges.h"

#include "core/math/statistics.h"
#include "core/vision/tints.h"

namespace understudy::vision {
namespace {

constexpr int probesOnSide = 28;
constexpr int stepsInProbe = 21;
constexpr int stepsAtEnd = 3;        ///< Give the colour on each side of the edge.
constexpr float cornerShare = 0.08F; ///< Of a side, left out at each end.
constexpr float leastContrast = 9;   ///< Levels.
constexpr float leastOfSide = 0.3F;  ///< The share of a side's probes that must lie on one line.
constexpr float leastOfAll = 0.64F;
constexpr float edgeTolerance = 1.7F; ///< For the colour just inside an edge, which blur mixes with the background.
constexpr int fittingPasses = 3;

/// Where a probe crosses the edge.
struct Crossing {
    float along = 0;   ///< Pixels from the side's start.
    float outward = 0; ///< Pixels from the guessed side.
    float blur = 0;    ///< Pixels over which the colour changes.
    float weight = 0;  ///< Less where the contrast is low, or a third colour shows.
};

struct FittedSide {
    ImageLine line;
    float blur = 0;
    float scatter = 0;
    int support = 0;
    std::array<EdgePoint, 2> points;
};

/// The squared difference of two colours is d · (metric × d): that of their luma, and that of what is left.
const Mat3 colourMetric = [] {
    const Vec3 luma(0.299F, 0.587F, 0.114F);
    const Mat3 chroma = Mat3::Identity() - Vec3::Ones() * luma.transpose();
    return Mat3(luma * luma.transpose() + chroma.transpose() * chroma);
}();

/// The edge is where a sharp one would leave as much of the card's colour on the probe. No symmetric blur moves that.
std::optional<Crossing> probe(const cv::Mat& bgr, const Vec2& middle, const Vec2& outward, float reach,
                              const Vec3& card) {
    const Vec2 beside = Vec2(outward.y(), -outward.x()) / 2;
    if (!isWithin(bgr, middle - outward * reach, 1) || !isWithin(bgr, middle + outward * reach, 1))
        return std::nullopt;
    const float step = 2 * reach / (stepsInProbe - 1);
    Eigen::Matrix<float, 3, stepsInProbe> colours;
    for (int i = 0; i < stepsInProbe; ++i) {
        const Vec2 at = middle + outward * (static_cast<float>(i) * step - reach);
        colours.col(i) = (colourAt(bgr, at - beside) + colourAt(bgr, at + beside)) / 2;
    }
    const Vec3 inside = colours.leftCols<stepsAtEnd>().rowwise().mean();
    const Vec3 outside = colours.rightCols<stepsAtEnd>().rowwise().mean();
    const Vec3 axis = colourMetric * (inside - outside);
    const float contrastSquared = axis.dot(inside - outside);
    if (contrastSquared < leastContrast * leastContrast || !resembles(inside, card, edgeTolerance))
        return std::nullopt;
    Crossing crossing{.outward = (stepsAtEnd - 0.5F) * step - reach};
    float unexplained = 0;
    for (int i = 0; i < stepsInProbe; ++i) {
        const float cover = axis.dot(colours.col(i) - outside) / contrastSquared;
        const Vec3 rest = colours.col(i) - outside - (inside - outside) * std::clamp(cover, 0.0F, 1.0F);
        unexplained += rest.dot(colourMetric * rest) / stepsInProbe;
        if (i >= stepsAtEnd && i < stepsInProbe - stepsAtEnd) {
            crossing.outward += std::clamp(cover, -0.1F, 1.1F) * step;
            crossing.blur += 6 * std::max(cover * (1 - cover), 0.0F) * step; // The length of a straight ramp.
        }
    }
    crossing.weight = 1 / (0.004F + unexplained / contrastSquared);
    return crossing;
}

/// The most crossings that lie within `tolerance` of a line through two of them.
std::vector<Crossing> inLine(const std::vector<Crossing>& crossings, float tolerance) {
    constexpr std::size_t leastApart = 5;
    std::vector<Crossing> best;
    float bestScore = 0;
    for (std::size_t a = 0; a < crossings.size(); a += 2)
        for (std::size_t b = a + leastApart; b < crossings.size(); b += 2) {
            const Crossing& from = crossings[a];
            const float slope = (crossings[b].outward - from.outward) / (crossings[b].along - from.along);
            const auto closeness = [&](const Crossing& crossing) {
                const float miss =
                    (crossing.outward - from.outward - slope * (crossing.along - from.along)) / tolerance;
                return std::max(1 - miss * miss, 0.0F);
            };
            float score = 0;
            for (const Crossing& crossing : crossings)
                score += closeness(crossing);
            if (score > bestScore) {
                bestScore = score;
                best = crossings;
                std::erase_if(best, [&](const Crossing& crossing) { return closeness(crossing) == 0; });
            }
        }
    return best;
}

/// Crossings as outward = offset + slope × (along - middle).
struct Regression {
    float middle = 0;
    float spread = 0; ///< The standard deviation of `along`.
    float offset = 0;
    float slope = 0;
    float scatter = 0; ///< The standard deviation about the line.

    float at(float along) const { return offset + slope * (along - middle); }
};

/// Weighted least squares, repeated with less weight on the crossings that miss.
Regression regress(const std::vector<Crossing>& crossings) {
    constexpr int rounds = 4;
    Regression line;
    const auto miss = [&](const Crossing& crossing) { return std::abs(crossing.outward - line.at(crossing.along)); };
    for (int round = 0; round < rounds; ++round) {
        Mat3 sums = Mat3::Zero();
        for (const Crossing& crossing : crossings) {
            const float misfit = round == 0 ? 0 : miss(crossing) / (2.5F * line.scatter);
            const Vec3 row(1, crossing.along - line.middle, crossing.outward);
            sums += row * row.transpose() * (crossing.weight / (1 + misfit * misfit));
        }
        sums /= Mat3(sums)(0, 0);
        const float variance = sums(1, 1) - sums(0, 1) * sums(0, 1);
        line = {line.middle + sums(0, 1), std::sqrt(variance), sums(0, 2),
                (sums(1, 2) - sums(0, 1) * sums(0, 2)) / variance};
        line.scatter = std::max(1.5F * medianOver(crossings, miss), 0.05F);
    }
    return line;
}

std::optional<FittedSide> fitSide(const cv::Mat& bgr, const Vec2& from, const Vec2& to, float reach, const Vec3& card) {
    const float length = (to - from).norm();
    const Vec2 direction = (to - from) / length;
    const Vec2 outward(direction.y(), -direction.x());
    std::vector<Crossing> crossings;
    for (int i = 0; i < probesOnSide; ++i) {
        const float along =
            length * std::lerp(cornerShare, 1 - cornerShare, static_cast<float>(i) / (probesOnSide - 1));
        if (std::optional<Crossing> crossing = probe(bgr, from + direction * along, outward, reach, card)) {
            crossing->along = along;
            crossings.push_back(*crossing);
        }
    }
    crossings = inLine(crossings, std::max({1.3F, 0.012F * length, 0.25F * reach}));
    if (static_cast<float>(crossings.size()) < leastOfSide * probesOnSide)
        return std::nullopt;
    const Regression line = regress(crossings);
    const auto placeAt = [&](float along) -> Vec2 { return from + direction * along + outward * line.at(along); };
    // Two points at one deviation from the middle say as much of the line as all the crossings do.
    const float trust =
        std::sqrt(static_cast<float>(crossings.size()) / probesOnSide) / std::hypot(0.8F, 2 * line.scatter);
    const Vec2 across = (outward - direction * line.slope).normalized() * trust;
    return FittedSide{{placeAt(line.middle), direction + outward * line.slope},
                      medianOver(crossings, [](const Crossing& crossing) { return crossing.blur; }),
                      line.scatter,
                      static_cast<int>(crossings.size()),
                      {{{placeAt(line.middle - line.spread), across}, {placeAt(line.middle + line.spread), across}}}};
}

/// Empty unless most of the quad is of one colour.
std::optional<Vec3> colourWithin(const cv::Mat& bgr, const Quad& quad, const Vec3& card) {
    constexpr std::array shares{0.2F, 0.35F, 0.5F, 0.65F, 0.8F};
    std::vector<Vec3> colours;
    for (const float right : shares)
        for (const float down : shares) {
            const Vec2 top = quad[0] + (quad[1] - quad[0]) * right;
            const Vec2 at = top + (quad[3] + (quad[2] - quad[3]) * right - top) * down;
            if (isWithin(bgr, at) && resembles(colourAt(bgr, at), card, edgeTolerance))
                colours.push_back(colourAt(bgr, at));
        }
    if (3 * colours.size() < 2 * shares.size() * shares.size())
        return std::nullopt;
    return medianVectorOver(colours);
}

} // namespace

std::optional<CardView> fitCard(const cv::Mat& bgr, const Quad& guess, const Vec3& colour) {
    constexpr float leastReach = 1.8F; // Pixels. A probe that outreaches the blur takes in the background's own edges.
    constexpr float errorInBlur = 0.04F; // The share of a blur's width by which its middle may be misplaced.
    constexpr float shorterBy = 4;
    Quad quad = guess;
    std::array<float, 4> blurs{};
    blurs.fill(0.2F * sizeOf(guess));
    std::array<EdgePoint, 8> edges;
    float roughness = 0;
    int support = 0;
    for (int pass = 0; pass < fittingPasses; ++pass) {
        std::array<ImageLine, 4> lines;
        roughness = 0;
        support = 0;
        for (int i = 0; i < 4; ++i) {
            const Vec2& to = quad[(i + 1) % 4];
            const float width = areaOf(quad) / (to - quad[i]).norm();
            const float reach = std::min(leastReach + 0.5F * blurs[i], 0.45F * width);
            std::optional<FittedSide> side = fitSide(bgr, quad[i], to, reach, colour);
            // A long probe may leave the picture, or end on the card's print.
            if (!side && reach > shorterBy * leastReach)
                side = fitSide(bgr, quad[i], to, reach / shorterBy, colour);
            if (!side)
                return std::nullopt;
            lines[i] = side->line;
            blurs[i] = side->blur;
            roughness += (side->scatter + errorInBlur * side->blur) / width / 4;
            support += side->support;
            std::ranges::copy(side->points, edges.begin() + 2 * i);
        }
        const std::optional<Quad> fitted = quadOfSides(lines);
        if (!fitted)
            return std::nullopt;
        quad = *fitted;
    }
    const std::optional<Vec3> seen = colourWithin(bgr, quad, colour);
    if (!seen || static_cast<float>(support) < leastOfAll * 4 * probesOnSide)
        return std::nullopt;
    return CardView{quad, *seen, edges, roughness};
}

} // namespace understudy::vision
