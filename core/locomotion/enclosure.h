#pragma once

#include "core/locomotion/flock.h"

#include <random>

// Where a flock may be, and who is near whom.
namespace understudy {

/// Something that a member must not walk into.
struct NearbyObstacle {
    Vec2 toward; ///< Of length 1.
    float gap;   ///< Metres from the member's circle.
    Vec2 velocity = Vec2::Zero();
};

/// From -1 to 1. Unlike the standard distributions, it is the same with every library.
inline float signedRandom(std::mt19937& random) {
    return static_cast<float>(random() >> 8U) / static_cast<float>(1U << 23U) - 1;
}

/// Adds the obstacles and the sides of the boundary that are within `range` of a circle.
void addFixedObstacles(const FlockControls& controls, const FloorCircle& body, float range,
                       std::vector<NearbyObstacle>& obstacles);

/// Scattered places for circles of one radius, around the start of the path, the middle of the boundary or the
/// origin. Throws Error when there is no room.
std::vector<Vec2> startingPlaces(const FlockControls& controls, int count, float radius, std::mt19937& random);

/// Points in square cells, so that finding those near one costs the same however many there are.
class NeighbourGrid {
public:
    NeighbourGrid(std::span<const Vec2> points, float cellSize);

    /// Calls `visit` with the index of every point within the cell size of `place`, and of some beyond it.
    template <class Visit>
    void around(const Vec2& place, Visit visit) const {
        const Eigen::Vector2i middle = cellOf(place);
        for (int i = 0; i < 9; ++i) {
            const Eigen::Vector2i cell = middle + Eigen::Vector2i(i % 3 - 1, i / 3 - 1);
            for (int point = firsts_[bucketOf(cell)]; point >= 0; point = nexts_[point])
                if (cells_[point] == cell)
                    visit(point);
        }
    }

private:
    Eigen::Vector2i cellOf(const Vec2& place) const { return (place / cellSize_).array().floor().cast<int>(); }
    std::size_t bucketOf(const Eigen::Vector2i& cell) const;

    float cellSize_;
    std::vector<Eigen::Vector2i> cells_;
    std::vector<int> firsts_; ///< Each bucket is a linked list.
    std::vector<int> nexts_;
};

} // namespace understudy
