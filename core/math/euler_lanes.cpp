#include "core/math/euler_lanes.h"

#include "core/base/vectorised.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

// The loops have no branches and never write where they may read, which is what lets the compiler vectorise them.

namespace understudy {
namespace {

struct SineCosine {
    float sine;
    float cosine;
};

/// Of half the angle. Reducing in degrees is exact, and Taylor's series then errs by under 3e-8.
SineCosine halfAngle(float angleInDegrees) {
    constexpr float rounder = 0x1.8p23F;
    const float shifted = angleInDegrees * (1.0F / 180) + rounder;
    const auto quadrant = std::bit_cast<std::uint32_t>(shifted);
    const float rest = angleInDegrees - 180 * (shifted - rounder);
    const float x = (std::abs(rest) < 100 ? rest : 0) * (std::numbers::pi_v<float> / 360);
    const float xx = x * x;
    const float sine = x + x * xx * (-1.0F / 6 + xx * (1.0F / 120 + xx * (-1.0F / 5040 + xx * (1.0F / 362880))));
    const float cosine = 1 + xx * (-0.5F + xx * (1.0F / 24 + xx * (-1.0F / 720 + xx * (1.0F / 40320))));
    const bool swapped = (quadrant & 1U) != 0;
    const float sign = (quadrant & 2U) != 0 ? -1.0F : 1.0F;
    return {sign * (swapped ? cosine : sine), sign * (swapped ? -sine : cosine)};
}

/// Folds the angle into 22.5 degrees either side of zero, where Taylor's series errs by under 2e-8.
float atan2Degrees(float y, float x) {
    const bool steep = std::abs(y) > std::abs(x);
    const float small = steep ? std::abs(x) : std::abs(y);
    const float large = (steep ? std::abs(y) : std::abs(x)) + 1e-30F;
    const bool nearDiagonal = small > (std::numbers::sqrt2_v<float> - 1) * large;
    const float t = (nearDiagonal ? small - large : small) / (nearDiagonal ? small + large : large);
    const float tt = t * t;
    const float tail = 1.0F / 9 + tt * (-1.0F / 11 + tt * (1.0F / 13 + tt * (-1.0F / 15)));
    const float series = t + t * tt * (-1.0F / 3 + tt * (1.0F / 5 + tt * (-1.0F / 7 + tt * tail)));
    float angle = series * (180 / std::numbers::pi_v<float>)+(nearDiagonal ? 45.0F : 0.0F);
    angle = steep ? 90 - angle : angle;
    return std::copysign(x < 0 ? 180 - angle : angle, y);
}

/// `angle`, give or take whole turns.
double nearestTurn(double angle, double previous) {
    constexpr double rounder = 0x1.8p52;
    return angle + 360 * (((previous - angle) * (1.0 / 360) + rounder) - rounder);
}

/// `along` is the quaternions' part on the axis of the turn, and `next` and `last` follow it in a circle.
void turnParts(float* __restrict along, float* __restrict next, float* __restrict last, float* __restrict w,
               const float* __restrict angleInDegrees) {
    for (std::size_t i = 0; i < eulerLanes; ++i) {
        const auto [sine, cosine] = halfAngle(angleInDegrees[i]);
        const float oldAlong = along[i];
        const float oldNext = next[i];
        along[i] = oldAlong * cosine + w[i] * sine;
        next[i] = oldNext * cosine + last[i] * sine;
        last[i] = last[i] * cosine - oldNext * sine;
        w[i] = w[i] * cosine - oldAlong * sine;
    }
}

} // namespace

void turnLanes(QuatLanes& rotations, std::size_t axis, const EulerLanes<float>& angleInDegrees) {
    vectorised([&] {
        turnParts(rotations[axis].data(), rotations[(axis + 1) % 3].data(), rotations[(axis + 2) % 3].data(),
                  rotations[3].data(), angleInDegrees.data());
    });
}

void lanesToEuler(const QuatLanes& reordered, const EulerLaneOrders& orders, AngleLanes<float>& angles) {
    vectorised([&] {
        // As complex numbers, `sum` points along half the sum of the outer angles and `gap` along half their
        // difference. Gimbal lock takes one of them to zero, and nothing else is lost there.
        constexpr float vanished = 1e-14F;
        AngleLanes<float> result;
        for (std::size_t i = 0; i < eulerLanes; ++i) {
            const float first = reordered[0][i];
            const float middle = reordered[1][i];
            const float last = reordered[2][i] * orders.handedness[i];
            const float w = reordered[3][i];
            const float sumSquared = (w + middle) * (w + middle) + (first + last) * (first + last);
            const float gapSquared = (w - middle) * (w - middle) + (first - last) * (first - last);
            const float sumX = sumSquared < vanished ? w - middle : w + middle;
            const float sumY = sumSquared < vanished ? first - last : first + last;
            const float gapX = gapSquared < vanished ? w + middle : w - middle;
            const float gapY = gapSquared < vanished ? first + last : first - last;
            result[0][i] = atan2Degrees(sumY * gapX + sumX * gapY, sumX * gapX - sumY * gapY);
            result[1][i] = atan2Degrees(2 * (w * middle + first * last), std::sqrt(sumSquared * gapSquared));
            result[2][i] = atan2Degrees(sumY * gapX - sumX * gapY, sumX * gapX + sumY * gapY) * orders.handedness[i];
        }
        angles = result;
    });
}

void followEuler(AngleLanes<double>& track, const AngleLanes<float>& angles, const EulerLaneOrders& orders) {
    vectorised([&] {
        constexpr double lockedBeyond = 90 - 5e-4;
        AngleLanes<double> result;
        for (std::size_t i = 0; i < eulerLanes; ++i) {
            const double middle = angles[1][i];
            const double held = std::abs(middle) > lockedBeyond ? track[2][i] - angles[2][i] : 0;
            const double first = angles[0][i] - held * (middle < 0 ? -1 : 1) * orders.handedness[i];
            const double last = angles[2][i] + held;
            const auto cost = [&](double a, double b, double c) {
                return std::abs(a - track[0][i]) + std::abs(b - track[1][i]) + std::abs(c - track[2][i]);
            };
            const double a = nearestTurn(first, track[0][i]);
            const double b = nearestTurn(middle, track[1][i]);
            const double c = nearestTurn(last, track[2][i]);
            const double flippedA = nearestTurn(first + 180, track[0][i]);
            const double flippedB = nearestTurn(180 - middle, track[1][i]);
            const double flippedC = nearestTurn(last + 180, track[2][i]);
            const bool flips = cost(flippedA, flippedB, flippedC) < cost(a, b, c) * orders.mayFlip[i];
            result[0][i] = flips ? flippedA : a;
            result[1][i] = flips ? flippedB : b;
            result[2][i] = flips ? flippedC : c;
        }
        track = result;
    });
}

} // namespace understudy
