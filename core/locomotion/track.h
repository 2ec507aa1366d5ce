#pragma once

#include "core/math/transform.h"

#include <vector>

namespace understudy {

/// A place on the floor, and the way that a body faces there.
struct Stance {
    Vec2 place = Vec2::Zero(); ///< X and Z.
    float heading = 0;         ///< Radians about Y from +Z. It counts whole turns, so that it never jumps.

    Vec2 forward() const { return {std::sin(heading), std::cos(heading)}; }
    /// From the space of a body that stands at the origin facing +Z, to the world.
    Transform transform() const;
};

inline Vec2 planOf(const Vec3& point) {
    return {point.x(), point.z()};
}

inline Vec3 atHeight(const Vec2& place, float height) {
    return {place.x(), height, place.y()};
}

/// The heading of a direction that is nearest to `near`.
float headingAlong(const Vec2& direction, float near = 0);

/// Where a body is in each frame.
struct Track {
    std::vector<Stance> stances; ///< Two or more.
    double frameTime = 1.0 / 30;
    bool loops = false; ///< The frame after the last is the first again.

    int frameCount() const { return static_cast<int>(stances.size()); }
    /// Between frames. Beyond its ends it goes round again, or else straight on.
    Stance at(double frame) const;
    /// Metres a second, of a point that the body carries at `offsetLocal`.
    float speedAt(int frame, const Vec3& offsetLocal = Vec3::Zero()) const;
    /// Radians a second, to the left.
    float turnRateAt(int frame) const;
};

/// A Gaussian blur of `count` values, with a deviation of `sigma` places. `valueAt` also answers beyond the ends.
template <class Value, class ValueAt>
std::vector<Value> blurred(int count, float sigma, ValueAt valueAt) {
    std::vector<float> weights;
    float sum = 1;
    for (int i = 1; static_cast<float>(i) <= 3 * sigma; ++i) {
        weights.push_back(std::exp(-0.5F * static_cast<float>(i * i) / (sigma * sigma)));
        sum += 2 * weights.back();
    }
    std::vector<Value> result;
    result.reserve(count);
    for (int at = 0; at < count; ++at) {
        const Value own = valueAt(at);
        Value change = own * 0; // Differences keep their precision far from the origin.
        for (int i = 1; i <= std::ssize(weights); ++i)
            change += ((valueAt(at - i) - own) + (valueAt(at + i) - own)) * weights[i - 1];
        result.push_back(own + change / sum);
    }
    return result;
}

/// The place, with a fraction, of a value among two or more ascending ones. Beyond them, the outer steps go on.
double placeAmong(const std::vector<double>& values, double value);

/// The frame that stands for one beyond the ends: round the loop, or else the nearest.
inline int frameWithin(int frame, int count, bool loops) {
    return loops ? (frame % count + count) % count : std::clamp(frame, 0, count - 1);
}

} // namespace understudy
