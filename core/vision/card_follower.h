#pragma once

#include "core/vision/card_edges.h"
#include "core/vision/follower.h"
#include "core/vision/tints.h"

namespace understudy::vision {

/// A frame, and the places in it that markers have taken so far.
struct CardSearch {
    int frame = 0;
    const cv::Mat& bgr;
    TintMap tints;
    std::vector<Quad> taken;
};

/// The cards of this colour that are not taken, and takes them.
std::vector<CardView> takeCards(CardSearch& search, const Vec3& colour);

class CardFollower : public Follower {
public:
    CardFollower(int id, int frame, const CardView& view);

    /// Takes the card, if it is in this frame. `scenery` is what has its colour and is known to be something else.
    void follow(CardSearch& search, const std::vector<Quad>& scenery);

private:
    std::optional<CardView> find(const CardSearch& search, const std::vector<Quad>& scenery) const;
    /// Its corners are named after the nearest of `like`.
    void add(int frame, const CardView& view, const Quad& like);

    Vec3 colour_; ///< It follows the light.
    Vec3 firstColour_;
};

/// True when one of `places` is where `quad` is, at its size.
bool isAmong(const std::vector<Quad>& places, const Quad& quad);

} // namespace understudy::vision
