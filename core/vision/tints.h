#pragma once

#include "core/vision/pixels.h"

#include <vector>

// Colours are red, green and blue from 0 to 255. A tint is what a change of brightness leaves of one.
namespace understudy::vision {

/// 0 for grey, about 0.15 for skin, and 1.1 for a pure primary.
float saturationOf(const Vec3& colour);

/// True when `colour` may be `card` in another light. `tolerance` is 1 for the usual range.
bool resembles(const Vec3& colour, const Vec3& card, float tolerance);

/// A small copy of a frame, for finding patches of a colour.
class TintMap {
public:
    explicit TintMap(const cv::Mat& bgr);

    /// The colours that stand out, the most saturated first.
    std::vector<Vec3> distinctColours() const;
    /// The outlines of the patches that resemble `card`, in this map's pixels.
    std::vector<std::vector<cv::Point>> patches(const Vec3& card, float tolerance) const;
    /// Of the frame's pixels in one of this map's.
    int factor() const { return factor_; }

private:
    int factor_;
    cv::Mat colours_;
    cv::Mat tints_;
};

} // namespace understudy::vision
