#pragma once

#include "core/base/progress.h"
#include "core/quality/skin.h"

namespace understudy {

/// How the soles of a skin move through a clip.
class Footwork {
public:
    Footwork(const Skin& skin, const Clip& clip, const Progress& progress = {});

    /// Metres of the sole's lowest point above the floor.
    float height(int frame, Side side) const;
    /// Metres a second, up or down, of that point.
    float climb(int frame, Side side) const;
    /// Metres a second over the ground, of the stillest point of the sole: a foot may roll and pivot.
    float slide(int frame, Side side) const;
    /// False where the body lies or sits, so that its feet may drag.
    bool upright(int frame) const { return hips_[frame].y() - floor_ > lowHips_; }

private:
    Vec3 velocity(int frame, Side side, std::size_t point) const;
    std::size_t lowestPoint(int frame, Side side) const;
    Vec3 treadmillVelocity(float scale) const;

    std::vector<EnumArray<Side, std::array<Vec3, 3>>> soles_;
    std::vector<Vec3> hips_;
    float floor_;
    float lowHips_;
    double frameTime_;
    int lag_;
    Vec3 ground_ = Vec3::Zero(); ///< The ground's own velocity, under a clip that walks or runs in place.
};

} // namespace understudy
