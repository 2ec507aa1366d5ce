#pragma once

#include "core/vision/follower.h"
#include "core/vision/lattice.h"

namespace understudy::vision {

/// Keeps each corner of a chessboard under one name, also while only a part of the board is in view.
class BoardFollower : public Follower {
public:
    BoardFollower(int id, std::optional<std::array<int, 2>> innerCorners);

    void follow(int frame, const cv::Mat& bgr);

private:
    Lattice detect(const cv::Mat& bgr);
    std::optional<Lattice> namedAtFirst(const Lattice& lattice) const;
    std::optional<Lattice> namedAsBefore(const Lattice& lattice, int frame) const;
    /// Where the cell was, at the last sighting.
    Vec2 pixelOf(const Cell& cell) const;

    std::optional<std::array<int, 2>> innerCorners_;
    Eigen::AlignedBox2i bounds_; ///< Of the most that was in view at once.
    Mat3 homography_ = Mat3::Identity();
    int factor_ = 0; ///< By which the picture was shrunk, where the board was last found.
};

} // namespace understudy::vision
