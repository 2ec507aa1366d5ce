#include "core/vision/marker_finder.h"

namespace understudy::vision {
namespace {

constexpr std::size_t mostCards = 6;
/// Frames between looks for new markers, before and after one has moved.
constexpr int eagerSurvey = 3;
constexpr int idleSurvey = 15;
/// A chessboard is seldom in a picture by chance, and its paper or its squares may pass for cards.
constexpr float boardPreference = 8;

} // namespace

MarkerFinder::MarkerFinder(const MarkerChoice& choice) : choice_(choice), board_(0, choice.innerCorners) {}

void MarkerFinder::look(const cv::Mat& bgr) {
    ++frame_;
    const Follower* leader = likeliest();
    const bool settled = leader != nullptr && leader->hasMoved() && leader->framesSinceSeen(frame_) < idleSurvey;
    const bool surveys = frame_ < eagerSurvey || frame_ % (settled ? idleSurvey : eagerSurvey) == 0;
    const bool boardIsNear = board_.everSeen() && (leader == &board_ || board_.framesSinceSeen(frame_) < eagerSurvey);
    if (choice_.kind != MarkerKind::Card && (surveys || boardIsNear))
        board_.follow(frame_, bgr);
    if (choice_.kind != MarkerKind::Chessboard && (surveys || !cards_.empty()))
        followCards(bgr, surveys);
}

const Follower* MarkerFinder::likeliest() const {
    const auto card = std::ranges::max_element(cards_, {}, &Follower::prominence);
    if (card != cards_.end() && card->prominence() > boardPreference * board_.prominence())
        return &*card;
    return board_.everSeen() ? &board_ : nullptr;
}

void MarkerFinder::followCards(const cv::Mat& bgr, bool surveys) {
    CardSearch search{frame_, bgr, TintMap(bgr)};
    // One that was just seen keeps its place against one that is lost.
    std::ranges::stable_sort(cards_, {}, [&](const CardFollower& card) {
        return std::pair(card.framesSinceSeen(frame_) > 1, -card.prominence());
    });
    const Follower* leader = likeliest();
    for (CardFollower& card : cards_)
        if (surveys || &card == leader || card.framesSinceSeen(frame_) < idleSurvey)
            card.follow(search, scenery_);
    if (!surveys)
        return;
    const auto given = [](const Rgb& rgb) { return std::vector{Vec3(rgb[0], rgb[1], rgb[2])}; };
    std::vector<CardView> views;
    for (const Vec3& colour : choice_.colour ? given(*choice_.colour) : search.tints.distinctColours())
        std::ranges::copy(takeCards(search, colour), std::back_inserter(views));
    admit(views);
}

// When there is no room, a card that is new or has moved replaces the least of those that have not moved.
void MarkerFinder::admit(const std::vector<CardView>& views) {
    const std::vector<Quad> before = std::exchange(scenery_, {});
    const auto worth = [&](const CardFollower& card) {
        const bool isNew = card.marker().sightings.front().frame + eagerSurvey >= frame_;
        return isNew ? std::numeric_limits<float>::infinity() : card.prominence();
    };
    for (const CardView& view : views) {
        const auto least = std::ranges::min_element(cards_, {}, worth);
        if (cards_.size() < mostCards) {
            cards_.emplace_back(++lastId_, frame_, view);
        } else if (isAmong(before, view.corners) || std::isinf(worth(*least)) || &*least == likeliest()) {
            scenery_.push_back(view.corners);
        } else {
            scenery_.push_back(least->outline());
            *least = CardFollower(++lastId_, frame_, view);
        }
    }
}

} // namespace understudy::vision
