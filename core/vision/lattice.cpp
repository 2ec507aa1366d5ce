#include "core/vision/lattice.h"

#include "core/vision/saddles.h"

#include <opencv2/imgproc.hpp>
#include <optional>

namespace understudy::vision {
namespace {

constexpr double smoothingPixels = 1.5;
constexpr std::size_t mostSeeds = 80;
constexpr float farthestMiss = 0.35F; ///< Squares, from where a corner is expected.

/// The lattice near one corner: its place, and a step along each axis.
struct LocalGrid {
    Vec2 pixel;
    Eigen::Matrix2f axes;
};

/// 1 when the square between the two axes is dark, as is the opposite one, and the other two are bright; -1 for the
/// reverse; and 0 for what is no corner of a chessboard.
int polarityOf(const cv::Mat& smooth, const LocalGrid& grid) {
    constexpr float leastDifference = 8;
    std::array<float, 4> squares{};
    const std::array signs{Vec2(1, 1), Vec2(-1, -1), Vec2(1, -1), Vec2(-1, 1)};
    for (std::size_t i = 0; i < signs.size(); ++i)
        for (const Vec2& within : {Vec2(0.36F, 0.2F), Vec2(0.2F, 0.36F)}) {
            const Vec2 at = grid.pixel + grid.axes * within.cwiseProduct(signs[i]);
            if (!isWithin(smooth, at))
                return 0;
            squares[i] += greyAt(smooth, at) / 2;
        }
    const float needed = std::max(leastDifference, 0.45F * (std::ranges::max(squares) - std::ranges::min(squares)));
    if (std::min(squares[2], squares[3]) - std::max(squares[0], squares[1]) > needed)
        return 1;
    return std::min(squares[0], squares[1]) - std::max(squares[2], squares[3]) > needed ? -1 : 0;
}

int polarityOf(const Cell& cell) {
    return cell.sum() % 2 == 0 ? 1 : -1;
}

/// An affine fit to the corners around the cell, which follows a lens's distortion and a fold in the paper.
std::optional<LocalGrid> gridAt(const Lattice& lattice, const Cell& cell) {
    Mat3 normal = Mat3::Zero();
    Eigen::Matrix<float, 3, 2> moments = Eigen::Matrix<float, 3, 2>::Zero();
    for (const LatticeCorner& corner : lattice)
        if (const Cell offset = corner.cell - cell; offset.cwiseAbs().maxCoeff() <= 2) {
            const Vec3 row = offset.cast<float>().homogeneous();
            normal += row * row.transpose();
            moments += row * corner.pixel.transpose();
        }
    if (normal.determinant() < 0.5F)
        return std::nullopt;
    const Eigen::Matrix<float, 2, 3> fit = (normal.inverse() * moments).transpose();
    return LocalGrid{fit.col(2), fit.leftCols<2>()};
}

class LatticeFinder {
public:
    explicit LatticeFinder(const cv::Mat& smooth)
        : smooth_(smooth), saddles_(findSaddles(smooth)), used_(saddles_.size()) {}

    Lattice largest() {
        Lattice best;
        for (std::size_t seed = 0; seed < std::min(saddles_.size(), mostSeeds); ++seed)
            if (const std::optional<LocalGrid> grid = used_[seed] ? std::nullopt : gridOfSeed(saddles_[seed]))
                if (Lattice lattice = grownFrom(*grid); lattice.size() > best.size())
                    best = std::move(lattice);
        return best;
    }

private:
    /// The step to the nearest saddle of the opposite kind that is not along `avoided`.
    std::optional<Vec2> stepToNeighbour(const Saddle& seed, const Vec2& avoided) const {
        std::optional<Vec2> best;
        for (const Saddle& other : saddles_) {
            const Vec2 step = other.pixel - seed.pixel;
            if (other.bright.dot(seed.bright) < -0.3F && other.strength > 0.35F * seed.strength &&
                (!best || step.squaredNorm() < best->squaredNorm()) &&
                std::abs(step.dot(avoided)) <= 0.85F * step.norm() * avoided.norm())
                best = step;
        }
        return best;
    }

    std::optional<LocalGrid> gridOfSeed(const Saddle& seed) const {
        const std::optional<Vec2> first = stepToNeighbour(seed, Vec2::Zero());
        const std::optional<Vec2> second = first ? stepToNeighbour(seed, *first) : std::nullopt;
        if (!first || !second)
            return std::nullopt;
        LocalGrid grid{seed.pixel};
        grid.axes << *first, *second;
        if (grid.axes.determinant() < 0)
            grid.axes << *second, *first;
        return grid;
    }

    bool add(Lattice& lattice, const Cell& cell, const LocalGrid& expected) {
        const Eigen::Matrix2f toSquares = expected.axes.inverse();
        std::optional<std::size_t> nearest;
        float least = farthestMiss * farthestMiss;
        for (std::size_t i = 0; i < saddles_.size(); ++i)
            if (const float miss = (toSquares * (saddles_[i].pixel - expected.pixel)).squaredNorm(); miss < least) {
                least = miss;
                nearest = i;
            }
        if (!nearest || used_[*nearest] ||
            polarityOf(smooth_, {saddles_[*nearest].pixel, expected.axes}) != polarityOf(cell))
            return false;
        used_[*nearest] = true;
        lattice.push_back({cell, saddles_[*nearest].pixel});
        return true;
    }

    Lattice grownFrom(const LocalGrid& seed) {
        const Cell origin(polarityOf(smooth_, seed) > 0 ? 0 : 1, 0);
        const std::vector<bool> usedBefore = used_;
        Lattice lattice;
        for (const Cell& step : {Cell(0, 0), Cell(1, 0), Cell(0, 1), Cell(1, 1)})
            if (!add(lattice, origin + step, {seed.pixel + seed.axes * step.cast<float>(), seed.axes})) {
                used_ = usedBefore;
                return {};
            }
        for (std::size_t from = 0; from < lattice.size(); ++from)
            for (const Cell& step : {Cell(1, 0), Cell(0, 1), Cell(-1, 0), Cell(0, -1)})
                if (const Cell cell = lattice[from].cell + step;
                    std::ranges::find(lattice, cell, &LatticeCorner::cell) == lattice.end())
                    if (const std::optional<LocalGrid> grid = gridAt(lattice, cell))
                        add(lattice, cell, *grid);
        return lattice;
    }

    const cv::Mat& smooth_;
    std::vector<Saddle> saddles_;
    std::vector<bool> used_;
};

/// A corner or two beyond the board's last row belong to what lies around it.
void trimStrays(Lattice& lattice) {
    for (std::size_t before = 0; !lattice.empty() && std::exchange(before, lattice.size()) != lattice.size();) {
        const Eigen::AlignedBox2i bounds = boundsOf(lattice);
        for (const int axis : {0, 1})
            for (const int end : {bounds.min()[axis], bounds.max()[axis]}) {
                const auto inRow = [&](const LatticeCorner& corner) { return corner.cell[axis] == end; };
                if (std::ranges::count_if(lattice, inRow) < std::min(bounds.sizes()[1 - axis], 3))
                    std::erase_if(lattice, inRow);
            }
    }
}

} // namespace

Eigen::AlignedBox2i boundsOf(const Lattice& lattice) {
    Eigen::AlignedBox2i bounds;
    for (const LatticeCorner& corner : lattice)
        bounds.extend(corner.cell);
    return bounds;
}

Lattice findLattice(const cv::Mat& grey, int factor) {
    cv::Mat smooth;
    shrunk(grey, factor).convertTo(smooth, CV_32F);
    cv::GaussianBlur(smooth, smooth, {9, 9}, smoothingPixels);
    Lattice lattice = LatticeFinder(smooth).largest();
    trimStrays(lattice);
    for (LatticeCorner& corner : lattice)
        corner.pixel = enlarged(corner.pixel, factor);
    return lattice;
}

} // namespace understudy::vision
