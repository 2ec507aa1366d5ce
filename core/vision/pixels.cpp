#include "core/vision/pixels.h"

#include <opencv2/imgproc.hpp>

namespace understudy::vision {

cv::Mat shrunk(const cv::Mat& picture, int factor) {
    if (factor == 1)
        return picture;
    if (factor > 2 && factor % 2 == 0) // Halving is by far the quickest.
        return shrunk(shrunk(picture, 2), factor / 2);
    const cv::Size size(std::max(picture.cols / factor, 1), std::max(picture.rows / factor, 1));
    cv::Mat small;
    cv::resize(picture(cv::Rect({}, size * factor) & cv::Rect({}, picture.size())), small, size, 0, 0, cv::INTER_AREA);
    return small;
}

} // namespace understudy::vision
