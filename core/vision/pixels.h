#pragma once

#include "core/math/transform.h"

#include <opencv2/core.hpp>

namespace understudy::vision {

inline float cross(const Vec2& a, const Vec2& b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// True where the picture can be sampled, with `margin` pixels to spare.
inline bool isWithin(const cv::Mat& picture, const Vec2& at, float margin = 0) {
    return at.x() >= margin && at.y() >= margin && at.x() < static_cast<float>(picture.cols - 1) - margin &&
           at.y() < static_cast<float>(picture.rows - 1) - margin;
}

/// Bilinear. `at` is within the picture, and `read` gives the value of a pixel.
template <class Pixel, class Value, class Read>
Value sampled(const cv::Mat& picture, const Vec2& at, Read read) {
    const auto x = static_cast<int>(at.x());
    const auto y = static_cast<int>(at.y());
    const float right = at.x() - static_cast<float>(x);
    const float down = at.y() - static_cast<float>(y);
    const auto along = [&](const Pixel* row) -> Value { return read(row[x]) * (1 - right) + read(row[x + 1]) * right; };
    return along(picture.ptr<Pixel>(y)) * (1 - down) + along(picture.ptr<Pixel>(y + 1)) * down;
}

inline Vec3 rgbOf(const cv::Vec3b& bgr) {
    return {static_cast<float>(bgr[2]), static_cast<float>(bgr[1]), static_cast<float>(bgr[0])};
}

inline Vec3 colourAt(const cv::Mat& bgr, const Vec2& at) {
    return sampled<cv::Vec3b, Vec3>(bgr, at, rgbOf);
}

inline float greyAt(const cv::Mat& floats, const Vec2& at) {
    return sampled<float, float>(floats, at, [](float value) { return value; });
}

/// From a picture that was shrunk by `factor` to the whole one.
inline Vec2 enlarged(const Vec2& pixel, int factor) {
    return (pixel.array() + 0.5F) * static_cast<float>(factor) - 0.5F;
}

/// Each pixel is the mean of `factor` by `factor`.
cv::Mat shrunk(const cv::Mat& picture, int factor);

} // namespace understudy::vision
