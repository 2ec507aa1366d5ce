#pragma once

#include "core/vision/board_follower.h"
#include "core/vision/card_follower.h"

namespace understudy::vision {

/// Follows everything that could be the marker, as only its motion tells a card from a poster on the wall.
class MarkerFinder {
public:
    explicit MarkerFinder(const MarkerChoice& choice);

    void look(const cv::Mat& bgr);
    /// Null until something is found.
    const Follower* likeliest() const;

private:
    void followCards(const cv::Mat& bgr, bool surveys);
    void admit(const std::vector<CardView>& views);

    MarkerChoice choice_;
    BoardFollower board_;
    std::vector<CardFollower> cards_;
    std::vector<Quad> scenery_; ///< Cards of the last survey for which there was no room.
    int frame_ = -1;
    int lastId_ = 0;
};

} // namespace understudy::vision
