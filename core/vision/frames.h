#pragma once

#include "core/trace/footage.h"

#include <opencv2/core.hpp>

namespace understudy::vision {

class Frames {
public:
    virtual ~Frames() = default;

    /// Blue, green and red bytes, upright and with square pixels. Empty at the end.
    virtual cv::Mat next() = 0;
    // As in Footage.
    virtual double seconds() const { return 0; }
    virtual double statedRate() const { return 0; }
    virtual int statedFrames() const { return 0; }
};

/// Throws std::runtime_error.
std::unique_ptr<Frames> openFrames(const VideoSource& source);

} // namespace understudy::vision
