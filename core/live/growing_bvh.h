#pragma once

#include "core/anim/clip.h"

#include <filesystem>
#include <fstream>

namespace understudy {

/// A BVH that is whole after each append(), however the program then ends. Only its root may move.
class GrowingBvh {
public:
    GrowingBvh(std::filesystem::path file, const Skeleton& skeleton, double frameTime);

    /// The first poses replace the file. Throws Error.
    void append(std::span<const LocalPose> poses);

private:
    std::filesystem::path file_;
    Skeleton skeleton_;
    double frameTime_;
    std::ofstream stream_;
    std::streamoff countPlace_ = 0;
    std::size_t frames_ = 0;
};

} // namespace understudy
