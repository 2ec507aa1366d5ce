#include "core/vision/board_follower.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace understudy::vision {
namespace {

constexpr std::size_t fewestAtFirst = 9;
constexpr std::size_t fewestCorners = 6;
constexpr int largestSearch = 1300; ///< Pixels along the longer side of the shrunken picture.
constexpr int smallestSearch = 300;
constexpr float farthestSlip = 0.6F; ///< Squares, from where a board that is only partly in view is expected.

/// Turned by quarter turns and then shifted. Dark squares stay dark when turns + shift.sum() is even.
Lattice renamed(Lattice lattice, int turns, const Cell& shift) {
    for (LatticeCorner& corner : lattice) {
        for (int i = 0; i < turns; ++i)
            corner.cell = Cell(-corner.cell.y(), corner.cell.x());
        corner.cell += shift;
    }
    return lattice;
}

std::optional<Mat3> homographyOf(const Lattice& lattice) {
    std::vector<cv::Point2f> cells;
    std::vector<cv::Point2f> pixels;
    for (const LatticeCorner& corner : lattice) {
        cells.emplace_back(corner.cell.x(), corner.cell.y());
        pixels.emplace_back(corner.pixel.x(), corner.pixel.y());
    }
    const cv::Mat found = cv::findHomography(cells, pixels);
    if (found.empty())
        return std::nullopt;
    return Eigen::Map<const Eigen::Matrix<double, 3, 3, Eigen::RowMajor>>(found.ptr<double>()).cast<float>();
}

bool hasSize(const Eigen::AlignedBox2i& bounds, const std::array<int, 2>& corners) {
    const Cell size = bounds.sizes().array() + 1;
    return size == Cell(corners[0], corners[1]) || size == Cell(corners[1], corners[0]);
}

} // namespace

BoardFollower::BoardFollower(int id, std::optional<std::array<int, 2>> innerCorners) : innerCorners_(innerCorners) {
    marker_ = {.id = id, .kind = MarkerKind::Chessboard};
}

void BoardFollower::follow(int frame, const cv::Mat& bgr) {
    const Lattice found = detect(bgr);
    if (found.size() < fewestCorners)
        return;
    const std::optional<Lattice> lattice = everSeen() ? namedAsBefore(found, frame) : namedAtFirst(found);
    const std::optional<Mat3> homography = lattice ? homographyOf(*lattice) : std::nullopt;
    if (!lattice || !homography)
        return;
    homography_ = *homography;
    bounds_.extend(boundsOf(*lattice));
    Sighting sighting{frame};
    for (const LatticeCorner& corner : *lattice) {
        sighting.points.push_back({Vec2(corner.cell.x(), -corner.cell.y()), corner.pixel});
        marker_.extent.extend(sighting.points.back().onMarker);
    }
    const Cell low = bounds_.min();
    const Cell high = bounds_.max();
    record(std::move(sighting),
           {pixelOf(low), pixelOf({high.x(), low.y()}), pixelOf(high), pixelOf({low.x(), high.y()})});
}

// Small squares need the whole picture, and blurred ones a shrunken one.
Lattice BoardFollower::detect(const cv::Mat& bgr) {
    cv::Mat grey;
    cv::cvtColor(bgr, grey, cv::COLOR_BGR2GRAY);
    const int side = std::max(grey.cols, grey.rows);
    std::vector<int> factors;
    for (int factor = 1; factor == 1 || side >= smallestSearch * factor; factor *= 2)
        if (side <= largestSearch * factor)
            factors.insert(factors.begin(), factor);
    std::stable_partition(factors.begin(), factors.end(), [&](int factor) { return factor == factor_; });
    Lattice best;
    for (const int factor : factors) {
        if (Lattice lattice = findLattice(grey, factor); lattice.size() > best.size()) {
            best = std::move(lattice);
            factor_ = factor;
        }
        if (everSeen() && 4 * std::ssize(best) >= 3 * (bounds_.sizes().array() + 1).prod())
            break;
    }
    return best;
}

std::optional<Lattice> BoardFollower::namedAtFirst(const Lattice& lattice) const {
    const Eigen::AlignedBox2i bounds = boundsOf(lattice);
    if (lattice.size() < fewestAtFirst || bounds.sizes().minCoeff() < 2 ||
        (innerCorners_ && !hasSize(bounds, *innerCorners_)))
        return std::nullopt;
    std::optional<Lattice> upright;
    float best = -std::numeric_limits<float>::infinity();
    for (int turns = 0; turns < 4; ++turns) {
        Lattice turned = renamed(lattice, turns, {turns % 2, 0});
        float agreement = 0;
        for (const LatticeCorner& corner : turned)
            agreement += (corner.cell - turned[0].cell).cast<float>().dot(corner.pixel - turned[0].pixel);
        if (agreement > best) {
            best = agreement;
            upright = std::move(turned);
        }
    }
    return upright;
}

// Along each axis, either the lattice lies within the known board or the known board within it. Of the namings that
// leaves, the one nearest to where the board is expected is taken.
std::optional<Lattice> BoardFollower::namedAsBefore(const Lattice& lattice, int frame) const {
    const Vec2 moved = expectedShift(frame);
    const float square = sizeOf(outline()) / std::sqrt(static_cast<float>(bounds_.volume()));
    const Cell known = bounds_.sizes();
    const bool isWhole = hasSize(boundsOf(lattice), {known.x() + 1, known.y() + 1});
    std::optional<Lattice> best;
    float least = isWhole ? std::numeric_limits<float>::infinity() : farthestSlip * square;
    for (int turns = 0; turns < 4; ++turns) {
        const Lattice turned = renamed(lattice, turns, Cell::Zero());
        const Eigen::AlignedBox2i bounds = boundsOf(turned);
        const bool isLarger = (bounds.sizes().array() > known.array()).any();
        if ((isWhole && bounds.sizes() != known) || (isLarger && innerCorners_))
            continue;
        const Cell low = (bounds_.min() - bounds.min()).cwiseMin(bounds_.max() - bounds.max());
        const Cell high = (bounds_.min() - bounds.min()).cwiseMax(bounds_.max() - bounds.max());
        const bool covers = (bounds.sizes().array() >= known.array()).all();
        for (int y = low.y(); y <= high.y(); ++y)
            for (int x = low.x() + ((low.x() + y + turns) & 1); x <= high.x(); x += 2) {
                float miss = 0;
                for (const LatticeCorner& corner : turned)
                    miss += (pixelOf(corner.cell + Cell(x, y)) + moved - corner.pixel).norm();
                miss /= static_cast<float>(turned.size());
                if (miss < least || (covers && !best)) {
                    least = miss;
                    best = renamed(turned, 0, {x, y});
                }
            }
    }
    return best;
}

Vec2 BoardFollower::pixelOf(const Cell& cell) const {
    return (homography_ * cell.cast<float>().homogeneous()).hnormalized();
}

} // namespace understudy::vision
