#include "core/locomotion/track.h"

#include "core/math/rotation.h"

#include <cassert>

namespace understudy {

Transform Stance::transform() const {
    return {rotationAbout(Vec3::UnitY(), heading), atHeight(place, 0)};
}

float headingAlong(const Vec2& direction, float near) {
    return direction.isZero(0) ? near : near + std::remainder(std::atan2(direction.x(), direction.y()) - near, 2 * pi);
}

double placeAmong(const std::vector<double>& values, double value) {
    const auto after = std::upper_bound(values.begin() + 1, values.end() - 1, value);
    return static_cast<double>(after - 1 - values.begin()) + (value - after[-1]) / std::max(*after - after[-1], 1e-12);
}

Stance Track::at(double frame) const {
    assert(stances.size() >= 2);
    const int count = frameCount();
    const double laps = loops ? std::floor(frame / count) : 0;
    frame -= laps * count;
    const int before = static_cast<int>(std::clamp(std::floor(frame), 0.0, count - (loops ? 1.0 : 2.0)));
    const float lapTurn = loops ? 2 * pi * std::round((stances.back().heading - stances[0].heading) / (2 * pi)) : 0;
    const Stance& from = stances[before];
    const Stance to = before + 1 < count ? stances[before + 1] : Stance{stances[0].place, stances[0].heading + lapTurn};
    const auto share = static_cast<float>(frame - before);
    return {from.place + (to.place - from.place) * share,
            from.heading + (to.heading - from.heading) * std::clamp(share, 0.0F, 1.0F) +
                static_cast<float>(laps) * lapTurn};
}

float Track::speedAt(int frame, const Vec3& offsetLocal) const {
    const Vec3 move = at(frame + 1).transform() * offsetLocal - at(frame - 1).transform() * offsetLocal;
    return move.norm() / static_cast<float>(2 * frameTime);
}

float Track::turnRateAt(int frame) const {
    return (at(frame + 1).heading - at(frame - 1).heading) / static_cast<float>(2 * frameTime);
}

} // namespace understudy
