#include "core/vision/card_follower.h"

namespace understudy::vision {
namespace {

/// The second parts a card from a background of nearly its colour.
constexpr std::array tolerances{1.0F, 0.5F};
constexpr std::size_t mostTries = 24; ///< Patches of one colour that are fitted in a frame.
constexpr float colourFollowing = 0.3F;

const Quad uprightCard{Vec2(-0.5F, -0.5F), Vec2(0.5F, -0.5F), Vec2(0.5F, 0.5F), Vec2(-0.5F, 0.5F)};

std::vector<Quad> roughQuads(const CardSearch& search, const Vec3& colour, float tolerance) {
    std::vector<Quad> quads;
    for (const std::vector<cv::Point>& outline : search.tints.patches(colour, tolerance))
        if (std::optional<Quad> quad = quadAround(outline)) {
            for (Vec2& corner : *quad)
                corner = enlarged(corner, search.tints.factor());
            if (!isAmong(search.taken, *quad))
                quads.push_back(*quad);
        }
    std::ranges::stable_sort(quads, std::greater(), areaOf);
    quads.resize(std::min(quads.size(), mostTries));
    return quads;
}

/// Such as a pen, or the spine of a book. A card that turns so far aside is still followed.
bool isSliver(const Quad& quad) {
    constexpr float mostOblong = 4;
    const float longer = std::max((quad[1] - quad[0]).squaredNorm(), (quad[2] - quad[1]).squaredNorm());
    return longer > mostOblong * areaOf(quad);
}

} // namespace

bool isAmong(const std::vector<Quad>& places, const Quad& quad) {
    return std::ranges::any_of(places, [&](const Quad& place) {
        const float size = sizeOf(place);
        return (centreOf(place) - centreOf(quad)).norm() + std::abs(sizeOf(quad) - size) < 0.35F * size;
    });
}

std::vector<CardView> takeCards(CardSearch& search, const Vec3& colour) {
    std::vector<CardView> views;
    for (const float tolerance : tolerances)
        for (const Quad& rough : roughQuads(search, colour, tolerance))
            if (const auto view = fitCard(search.bgr, rough, colour);
                view && !isSliver(view->corners) && !isAmong(search.taken, view->corners)) {
                views.push_back(*view);
                search.taken.push_back(view->corners);
            }
    return views;
}

CardFollower::CardFollower(int id, int frame, const CardView& view) : colour_(view.colour), firstColour_(view.colour) {
    marker_ = {.id = id, .kind = MarkerKind::Card, .extent = {uprightCard[0], uprightCard[2]}};
    for (int i = 0; i < 3; ++i)
        marker_.colour[i] = cv::saturate_cast<uchar>(view.colour[i]);
    add(frame, view, uprightCard);
}

void CardFollower::follow(CardSearch& search, const std::vector<Quad>& scenery) {
    const std::optional<CardView> view = find(search, scenery);
    if (!view)
        return;
    colour_ += (view->colour - colour_) * colourFollowing;
    search.taken.push_back(view->corners);
    add(search.frame, *view, outline());
}

std::optional<CardView> CardFollower::find(const CardSearch& search, const std::vector<Quad>& scenery) const {
    const int gap = framesSinceSeen(search.frame);
    const float size = sizeOf(outline());
    Quad expected = outline();
    for (Vec2& corner : expected)
        corner += expectedShift(search.frame);
    // In the card's sizes: 1 is as far as a hand takes it in a frame.
    const auto surprise = [&](const Quad& quad) {
        return (centreOf(quad) - centreOf(expected)).norm() / (1.5F * size) +
               3 * std::abs(std::log(sizeOf(quad) / size));
    };
    const auto fitted = [&](const Quad& guess, const Vec3& colour) -> std::optional<CardView> {
        if (surprise(guess) > std::min(1.5F * std::sqrt(static_cast<float>(gap)), 12.0F))
            return std::nullopt;
        const std::optional<CardView> view = fitCard(search.bgr, guess, colour);
        // While the card is out of sight, any smudge of its colour would pass for it.
        if (view && gap > 2 &&
            (isSliver(view->corners) || view->roughness > std::max(roughestClearCard, 1.5F * marker_.roughness)))
            return std::nullopt;
        const bool isOther = view && (isAmong(search.taken, view->corners) ||
                                      (isAmong(scenery, view->corners) && !isAmong({expected}, view->corners)));
        return isOther ? std::nullopt : view;
    };
    const Vec3& colour = gap % 2 == 0 && gap > 2 ? firstColour_ : colour_;
    for (const float tolerance : tolerances) {
        std::vector<Quad> quads = roughQuads(search, colour, tolerance);
        std::ranges::stable_sort(quads, {}, surprise);
        for (const Quad& rough : quads)
            if (std::optional<CardView> view = fitted(rough, colour))
                return view;
        // Its patch may have run into another of its colour, or be cut in two by a finger.
        if (tolerance == tolerances.front() && gap <= 2)
            if (std::optional<CardView> view = fitted(expected, colour))
                return view;
    }
    return std::nullopt;
}

void CardFollower::add(int frame, const CardView& view, const Quad& like) {
    const int first = cornerMostLike(view.corners, like);
    Quad corners;
    Sighting sighting{frame};
    for (int i = 0; i < 4; ++i) {
        const int side = (first + i) % 4;
        corners[i] = view.corners[side];
        const Vec2 whole = view.corners[(side + 1) % 4] - corners[i];
        for (const EdgePoint& edge : std::span(view.edges).subspan(2 * side, 2)) {
            const float share = (edge.pixel - corners[i]).dot(whole) / whole.squaredNorm();
            const Vec2 onCard = uprightCard[i] + (uprightCard[(i + 1) % 4] - uprightCard[i]) * share;
            sighting.points.push_back({Vec2(onCard.x(), -onCard.y()), edge.pixel, edge.across});
        }
    }
    record(std::move(sighting), corners);
    marker_.roughness += (view.roughness - marker_.roughness) / static_cast<float>(marker_.sightings.size());
}

} // namespace understudy::vision
