#include "core/vision/saddles.h"

#include <optional>

namespace understudy::vision {
namespace {

constexpr float weakestSaddle = 0.7F; ///< Levels for each pixel squared. Noise stays below it.
constexpr std::size_t mostSaddles = 2000;

/// Minus the determinant of the Hessian.
cv::Mat1f saddleResponse(const cv::Mat& smooth) {
    cv::Mat1f response(smooth.size(), 0.0F);
    const int count = smooth.cols - 2;
    for (int y = 1; y + 1 < smooth.rows && count > 0; ++y) {
        const auto row = [&](int down, int right) {
            return Eigen::Map<const Eigen::ArrayXf>(smooth.ptr<float>(y + down) + 1 + right, count);
        };
        Eigen::Map<Eigen::ArrayXf>(response[y] + 1, count) =
            ((row(1, 1) + row(-1, -1) - row(1, -1) - row(-1, 1)) / 4).square() -
            (row(0, 1) + row(0, -1) - 2 * row(0, 0)) * (row(1, 0) + row(-1, 0) - 2 * row(0, 0));
    }
    return response;
}

std::vector<Saddle> responsePeaks(const cv::Mat1f& response) {
    std::vector<Saddle> peaks;
    for (int y = 2; y + 2 < response.rows; ++y)
        for (int x = 2; x + 2 < response.cols; ++x) {
            const float value = response(y, x);
            bool highest = value > weakestSaddle * weakestSaddle;
            for (int i = 0; i < 9 && highest; ++i)
                highest = value >= response(y + i / 3 - 1, x + i % 3 - 1);
            if (highest)
                peaks.push_back({Vec2(x, y), Vec2::Zero(), value});
        }
    std::ranges::stable_sort(peaks, std::greater(), &Saddle::strength);
    peaks.resize(std::min(peaks.size(), mostSaddles));
    return peaks;
}

/// Newton's method for the level point. The corner of a lone square has none.
std::optional<Saddle> settled(const cv::Mat& smooth, Saddle saddle) {
    constexpr int mostSteps = 7;
    for (int i = 0; i < mostSteps && isWithin(smooth, saddle.pixel, 2); ++i) {
        const auto at = [&](float x, float y) { return greyAt(smooth, saddle.pixel + Vec2(x, y)); };
        const float xx = at(1, 0) + at(-1, 0) - 2 * at(0, 0);
        const float yy = at(0, 1) + at(0, -1) - 2 * at(0, 0);
        const float xy = (at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4;
        const float response = xy * xy - xx * yy;
        if (response < weakestSaddle * weakestSaddle / 2)
            break;
        const Vec2 slope = Vec2(at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)) / 2;
        const Vec2 step = Vec2(yy * slope.x() - xy * slope.y(), xx * slope.y() - xy * slope.x()) / response;
        saddle.pixel += step / std::max(step.norm() / 1.5F, 1.0F);
        if (step.norm() < 0.03F)
            return Saddle{saddle.pixel, Vec2(xx - yy, 2 * xy).normalized(), std::sqrt(response)};
    }
    return std::nullopt;
}

} // namespace

std::vector<Saddle> findSaddles(const cv::Mat& smooth) {
    std::vector<Saddle> saddles;
    for (const Saddle& peak : responsePeaks(saddleResponse(smooth)))
        if (const std::optional<Saddle> saddle = settled(smooth, peak);
            saddle && std::ranges::none_of(saddles, [&](const Saddle& other) {
                return (other.pixel - saddle->pixel).squaredNorm() < 4;
            }))
            saddles.push_back(*saddle);
    return saddles;
}

} // namespace understudy::vision
