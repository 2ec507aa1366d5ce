#include "core/vision/tints.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace understudy::vision {
namespace {

constexpr int mapSide = 640;      ///< Pixels, at most.
constexpr float tintLevels = 100; ///< In a byte, for a saturation of 1.
constexpr float greyLevel = 128;  ///< The byte of no tint.
constexpr float darkness = 24;    ///< Added to a colour's sum, so that noise gives black no tint.
constexpr float faintest = 0.12F; ///< The least saturation of a card that is found unaided.
constexpr int smallestPatch = 60; ///< Pixels of the map.
constexpr int levelsInBin = 6;    ///< Of the histogram of tints.
constexpr std::size_t mostColours = 12;

/// Red against green, yellow against blue, and brightness, each from 0 to 255.
Vec3 tintOf(const Vec3& colour) {
    const float sum = colour.sum();
    const float scale = tintLevels / (sum + darkness);
    return {greyLevel + (colour.x() - colour.y()) * scale,
            greyLevel + (sum - 3 * colour.z()) * scale * std::numbers::inv_sqrt3_v<float>, sum * (1.0F / 3)};
}

/// A strong colour is known by its tint in any light. A pale one is known by its brightness too.
Eigen::AlignedBox3f tintsLike(const Vec3& card, float tolerance) {
    const Vec3 tint = tintOf(card);
    const float saturation = saturationOf(card);
    const float reach = tintLevels * tolerance * std::clamp(0.36F * saturation, 0.05F, 0.26F);
    const float ratio = 1 + tolerance * std::clamp(4 * saturation, 0.35F, 1.6F);
    return {Vec3(tint.x() - reach, tint.y() - reach, tint.z() / ratio - 8),
            Vec3(tint.x() + reach, tint.y() + reach, tint.z() * ratio + 8)};
}

} // namespace

float saturationOf(const Vec3& colour) {
    return (tintOf(colour).head<2>().array() - greyLevel).matrix().norm() / tintLevels;
}

bool resembles(const Vec3& colour, const Vec3& card, float tolerance) {
    return tintsLike(card, tolerance).contains(tintOf(colour));
}

TintMap::TintMap(const cv::Mat& bgr) : factor_(1) {
    while (std::max(bgr.cols, bgr.rows) > mapSide * factor_)
        factor_ *= 2;
    cv::blur(shrunk(bgr, factor_), colours_, {3, 3});
    tints_.create(colours_.size(), CV_8UC3);
    const auto* const first = colours_.ptr<cv::Vec3b>();
    std::transform(first, first + colours_.total(), tints_.ptr<cv::Vec3b>(), [](const cv::Vec3b& pixel) {
        const Vec3 tint = tintOf(rgbOf(pixel));
        return cv::Vec3b(cv::saturate_cast<uchar>(tint.x()), cv::saturate_cast<uchar>(tint.y()),
                         static_cast<uchar>(tint.z()));
    });
}

std::vector<Vec3> TintMap::distinctColours() const {
    constexpr int bins = 256 / levelsInBin + 1;
    cv::Mat1f counts(bins, bins, 0.0F);
    std::vector<Vec3> sums(counts.total(), Vec3::Zero());
    for (std::size_t i = 0; i < tints_.total(); ++i) {
        const cv::Vec3b& tint = tints_.ptr<cv::Vec3b>()[i];
        const int bin = tint[0] / levelsInBin * bins + tint[1] / levelsInBin;
        counts(bin) += 1;
        sums[bin] += rgbOf(colours_.ptr<cv::Vec3b>()[i]);
    }
    cv::Mat1f highestNear;
    cv::dilate(counts, highestNear, {});
    std::vector<Vec3> colours;
    for (int bin = 0; bin < bins * bins; ++bin)
        if (counts(bin) == highestNear(bin) && 2 * counts(bin) >= smallestPatch &&
            saturationOf(sums[bin] / counts(bin)) >= faintest)
            colours.emplace_back(sums[bin] / counts(bin));
    std::ranges::stable_sort(colours, std::greater(), saturationOf);
    colours.resize(std::min(colours.size(), mostColours));
    return colours;
}

std::vector<std::vector<cv::Point>> TintMap::patches(const Vec3& card, float tolerance) const {
    const Eigen::AlignedBox3f range = tintsLike(card, tolerance);
    const auto scalar = [](const Vec3& tint) { return cv::Scalar(tint.x(), tint.y(), tint.z()); };
    cv::Mat mask;
    cv::inRange(tints_, scalar(range.min()), scalar(range.max()), mask);
    cv::morphologyEx(mask, mask, cv::MORPH_OPEN, {});
    std::vector<std::vector<cv::Point>> outlines;
    cv::findContours(mask, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
    // An outer outline has a negative area, and a hole a positive one.
    std::erase_if(outlines, [](const auto& outline) { return -cv::contourArea(outline, true) < smallestPatch; });
    return outlines;
}

} // namespace understudy::vision
