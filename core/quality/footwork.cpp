#include "core/quality/footwork.h"

#include "core/math/statistics.h"
#include "core/quality/joint_subset.h"
#include "core/quality/sampling.h"

namespace understudy {
namespace {

constexpr double speedSeconds = 1.0 / 30; ///< Speeds are taken over this long each way, which a marker's noise is not.
// On a body 175 cm tall.
constexpr float sittingHips = 0.3F;       ///< Metres above the floor.
constexpr float swayWidth = 0.4F;         ///< Metres within which the hips stay in a clip that is played in place.
constexpr float slowestTreadmill = 0.15F; ///< Metres a second. Feet that move less than this merely stand.

} // namespace

Footwork::Footwork(const Skin& skin, const Clip& clip, const Progress& progress)
    : soles_(clip.frameCount()), hips_(clip.frameCount()), floor_(skin.floor()), lowHips_(sittingHips * skin.scale()),
      frameTime_(clip.frameTime()), lag_(framesIn(speedSeconds, clip)) {
    std::vector<JointIndex> joints = skin.soleJoints();
    joints.push_back(skin.roles()[Role::LeftUpperLeg]);
    const JointSubset legs(skin.skeleton(), joints);
    const auto run = [&](std::size_t begin, std::size_t end) {
        WidePose world;
        forEachBundle(begin, end, 1, [&](const Bundle& frames) {
            legs.toWorld(clip, frames, world);
            const WideVec3& hips = world.position(skin.roles()[Role::LeftUpperLeg]);
            frames.forEach([&](int lane, int frame) { hips_[frame] = hips.lane(lane); });
            for (const Side side : allOf<Side>()) {
                const std::array<WideVec3, 3> sole = skin.sole(side, world);
                frames.forEach([&](int lane, int frame) {
                    soles_[frame][side] = {sole[0].lane(lane), sole[1].lane(lane), sole[2].lane(lane)};
                });
            }
        });
    };
    parallelFor(soles_.size(), cheapFramesPerRun, run, progress);
    ground_ = treadmillVelocity(skin.scale());
}

/// The median velocity of the lower foot, if the body stays where it is.
Vec3 Footwork::treadmillVelocity(float scale) const {
    TriangleTree::Box visited;
    for (const Vec3& hips : hips_)
        visited.extend(across(hips, Vec3::UnitY()));
    if (hips_.empty() || visited.diagonal().norm() > swayWidth * scale)
        return Vec3::Zero();
    std::vector<std::pair<float, Vec3>> steps;
    for (int frame = 0; frame < std::ssize(soles_); ++frame) {
        const Side side = height(frame, Side::Left) < height(frame, Side::Right) ? Side::Left : Side::Right;
        steps.emplace_back(height(frame, side), velocity(frame, side, lowestPoint(frame, side)));
    }
    // A run is in the air for up to two thirds of the time.
    std::ranges::sort(steps, {}, [](const auto& step) { return step.first; });
    steps.resize(steps.size() / 3 + 1);
    const Vec3 median = across(medianVectorOver(steps, [](const auto& step) { return step.second; }), Vec3::UnitY());
    return median.norm() > slowestTreadmill * scale ? median : Vec3::Zero();
}

std::size_t Footwork::lowestPoint(int frame, Side side) const {
    const std::array<Vec3, 3>& sole = soles_[frame][side];
    return std::ranges::min_element(sole, {}, [](const Vec3& point) { return point.y(); }) - sole.begin();
}

Vec3 Footwork::velocity(int frame, Side side, std::size_t point) const {
    const int from = std::max(frame - lag_, 0);
    const int to = std::min(frame + lag_, static_cast<int>(soles_.size()) - 1);
    return (soles_[to][side][point] - soles_[from][side][point]) /
           static_cast<float>(std::max(to - from, 1) * frameTime_);
}

float Footwork::height(int frame, Side side) const {
    return soles_[frame][side][lowestPoint(frame, side)].y() - floor_;
}

float Footwork::climb(int frame, Side side) const {
    return std::abs(velocity(frame, side, lowestPoint(frame, side)).y());
}

float Footwork::slide(int frame, Side side) const {
    const auto speed = [&](std::size_t point) {
        return across(velocity(frame, side, point) - ground_, Vec3::UnitY()).norm();
    };
    return std::min({speed(0), speed(1), speed(2)});
}

} // namespace understudy
