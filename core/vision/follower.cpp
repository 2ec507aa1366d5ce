#include "core/vision/follower.h"

namespace understudy::vision {

float Follower::prominence() const {
    const auto count = static_cast<float>(marker_.sightings.size());
    const float doubt = std::max(2 * marker_.roughness / roughestClearCard, 1.0F);
    return everSeen() ? (travel_ + 0.001F * sizeSum_) * std::sqrt(sizeSum_ * count) / (doubt * doubt) : 0;
}

Vec2 Follower::expectedShift(int frame) const {
    constexpr int mostFramesAhead = 3;
    return velocity_ * static_cast<float>(std::min(framesSinceSeen(frame), mostFramesAhead));
}

void Follower::record(Sighting sighting, const Quad& outline) {
    constexpr float stepShare = 0.1F;
    const float size = sizeOf(outline);
    const bool unbroken = everSeen() && framesSinceSeen(sighting.frame) == 1;
    velocity_ = unbroken ? Vec2(centreOf(outline) - centreOf(outline_)) : Vec2::Zero();
    const float step = (centreOf(outline) - centreOf(milestone_)).norm() + std::abs(size - sizeOf(milestone_));
    if (!unbroken || step > stepShare * size) {
        travel_ += unbroken ? std::min(step, size / 2) : 0;
        milestone_ = outline;
    }
    outline_ = outline;
    sizeSum_ += size;
    marker_.sightings.push_back(std::move(sighting));
}

} // namespace understudy::vision
