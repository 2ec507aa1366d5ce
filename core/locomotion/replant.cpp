#include "core/locomotion/replant.h"

#include "core/math/hermite.h"
#include "core/math/rotation.h"

namespace understudy {
namespace {

constexpr float plantedHeight = 0.05F;  ///< Hip heights above the lowest that the paw usually gets.
constexpr float slidingHeight = 0.015F; ///< The same, for a paw that surely shows the speed of a treadmill.
constexpr float plantedSpeed = 0.4F;    ///< Of the body's. A swinging paw goes at over twice that.
constexpr float stillSpeed = 0.15F;     ///< Hip heights a second: planted however slow the body is.
constexpr float farthestHold = 0.6F;    ///< Hip heights from where the take has it, beyond which a paw slides.
constexpr double longestEase = 0.7;     ///< Seconds in the air over which a correction is given back.

float quantile(std::vector<float> values, float share) {
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<float>(values.size() - 1));
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

Vec3 pivotLocal(const LeggedRig& rig, const WalkingLeg& leg, Bearing bearing) {
    return rig.standingWorld[leg.paw()].inverse() * (bearing == Bearing::Heel ? leg.heel : leg.ball);
}

std::vector<Transform> jointTrack(const LeggedRig& rig, JointIndex joint, const Clip& clip) {
    std::vector<Transform> track(clip.frameCount());
    for (int frame = 0; frame < clip.frameCount(); ++frame)
        track[frame] = worldTransform(rig.skeleton(), clip.frame(frame), joint);
    return track;
}

/// The heel or the ball of one paw, in each frame.
struct PivotTrack {
    std::vector<float> heights; ///< Above its usual lowest, in hip heights.
    std::vector<Vec2> velocities;

    PivotTrack(const std::vector<Transform>& paws, const Vec3& pointLocal, double frameTime, float size) {
        const int last = static_cast<int>(paws.size()) - 1;
        for (int frame = 0; frame <= last; ++frame) {
            const int before = std::max(frame - 1, 0);
            const int after = std::min(frame + 1, last);
            heights.push_back((paws[frame] * pointLocal).y() / size);
            velocities.emplace_back(planOf(paws[after] * pointLocal - paws[before] * pointLocal) /
                                    ((after - before) * frameTime));
        }
        const float lowest = quantile(heights, 0.1F);
        for (float& height : heights)
            height -= lowest;
    }
};

/// The paws' median velocity while they are down, reversed.
Vec2 beltOf(const std::vector<PivotTrack>& pivots) {
    std::array<std::vector<float>, 2> slides;
    for (const PivotTrack& pivot : pivots)
        for (std::size_t frame = 0; frame < pivot.heights.size(); ++frame)
            for (int axis = 0; axis < 2 && pivot.heights[frame] < slidingHeight; ++axis)
                slides[axis].push_back(-pivot.velocities[frame][axis]);
    return {quantile(slides[0], 0.5F), quantile(slides[1], 0.5F)};
}

/// A paw's change from the take: X and Z are its shift in metres, and Y is its turn in radians.
using Correction = Vec3;

Transform corrected(const Transform& paw, const Correction& correction) {
    return {rotationAbout(Vec3::UnitY(), correction.y()) * paw.rotation,
            paw.translation + atHeight(planOf(correction), 0)};
}

/// One leg's corrections. A loop is gone round three times, so that the middle lap has a past and a future.
class PawHold {
public:
    PawHold(const LeggedRig& rig, const WalkingLeg& leg, const Clip& clip, const std::vector<Bearing>& bearings,
            const std::vector<float>& turns)
        : rig_(rig), leg_(leg), paws_(jointTrack(rig, leg.paw(), clip)), bearings_(bearings), turns_(turns),
          frames_(clip.frameCount()), corrections_(clip.loops ? 3 * frames_ : frames_, Correction::Zero()) {
        const auto count = static_cast<int>(corrections_.size());
        std::vector<FrameRange> plants;
        for (int i = 0; i < count; ++i)
            if (bearings[i % frames_] != Bearing::Nothing) {
                if (plants.empty() || plants.back().end != i)
                    plants.push_back({i, i});
                ++plants.back().end;
            }
        for (const FrameRange& plant : plants)
            hold(plant);
        const int longest = std::max(static_cast<int>(longestEase / clip.frameTime()), 1);
        for (std::size_t i = 0; i < plants.size(); ++i) {
            const int before = i > 0 ? plants[i].begin - plants[i - 1].end + 1 : longest;
            const int after = i + 1 < plants.size() ? plants[i + 1].begin - plants[i].end + 1 : longest;
            ease(plants[i], -1, std::min(before, longest));
            ease(plants[i], 1, std::min(after, longest));
        }
    }

    Transform at(int frame) const {
        return corrected(paws_[frame], corrections_[std::ssize(corrections_) > frames_ ? frames_ + frame : frame]);
    }

private:
    /// Undoes each frame's turn and slide, and then centres the result, which keeps the corrections least.
    void hold(FrameRange plant) {
        Correction mean = Correction::Zero();
        for (int i = plant.begin + 1; i < plant.end; ++i)
            corrections_[i].y() =
                corrections_[i - 1].y() - std::remainder(turns_[i % frames_] - turns_[(i - 1) % frames_], 2 * pi);
        const float middleTurn = corrections_[(plant.begin + plant.end) / 2].y();
        for (int i = plant.begin; i < plant.end; ++i) {
            corrections_[i].y() -= middleTurn;
            if (i == plant.begin)
                continue;
            const Vec3 pivot = pivotLocal(rig_, leg_, bearings_[i % frames_]);
            const auto place = [&](int at) -> Vec3 { return corrected(paws_[at % frames_], corrections_[at]) * pivot; };
            corrections_[i] += atHeight(planOf(place(i - 1) - place(i)), 0);
            mean += atHeight(planOf(corrections_[i]), 0) / plant.size();
        }
        const float limit = farthestHold * rig_.size;
        for (int i = plant.begin; i < plant.end; ++i) {
            const Vec2 shift = planOf(corrections_[i] - mean);
            corrections_[i] = atHeight(shift * (limit / std::max(shift.norm(), limit)), corrections_[i].y());
        }
    }

    /// Fades a plant's correction out over the frames before it (-1) or after it (1), starting at its own rate.
    void ease(FrameRange plant, int direction, int frames) {
        const int edge = direction > 0 ? plant.end - 1 : plant.begin;
        const Correction value = corrections_[edge];
        const Correction rate = (value - corrections_[plant.size() > 1 ? edge - direction : edge]) * frames;
        for (int step = 1; step < frames; ++step)
            if (const int i = edge + direction * step; i >= 0 && i < std::ssize(corrections_))
                corrections_[i] += hermite<Correction>(value, rate, Correction::Zero(), Correction::Zero(),
                                                       static_cast<float>(step) / static_cast<float>(frames));
    }

    const LeggedRig& rig_;
    const WalkingLeg& leg_;
    std::vector<Transform> paws_;
    const std::vector<Bearing>& bearings_;
    const std::vector<float>& turns_;
    int frames_;
    std::vector<Correction> corrections_;
};

} // namespace

Footing findFooting(const LeggedRig& rig, const Clip& clip, float bodySpeed) {
    assert(clip.frameCount() >= 2);
    std::vector<PivotTrack> pivots;
    for (const WalkingLeg& leg : rig.legs) {
        const std::vector<Transform> paws = jointTrack(rig, leg.paw(), clip);
        for (const Bearing bearing : {Bearing::Heel, Bearing::Ball})
            pivots.emplace_back(paws, pivotLocal(rig, leg, bearing), clip.frameTime(), rig.size);
    }
    Footing footing;
    if (const Vec2 belt = beltOf(pivots); belt.norm() > std::max(bodySpeed, stillSpeed * rig.size))
        footing.belt = belt;
    const float slow = std::max(plantedSpeed * (bodySpeed + footing.belt.norm()), stillSpeed * rig.size);
    for (std::size_t leg = 0; leg < rig.legs.size(); ++leg) {
        std::vector<Bearing>& bearings = footing.bearings.emplace_back();
        for (int frame = 0; frame < clip.frameCount(); ++frame) {
            const auto speedOf = [&](const PivotTrack& pivot) {
                // In a cycle keyed in place, a paw that goes back faster than the others bears weight all the same.
                const Vec2 velocity = pivot.velocities[frame] + footing.belt;
                const Vec2 ahead = footing.belt.normalized();
                const Vec2 slip = velocity - ahead * std::min(velocity.dot(ahead), 0.0F);
                return pivot.heights[frame] < plantedHeight ? std::min(velocity.norm(), slip.norm() + slow / 2) : slow;
            };
            const float heel = speedOf(pivots[2 * leg]);
            const float ball = speedOf(pivots[2 * leg + 1]);
            bearings.push_back(std::min(heel, ball) >= slow ? Bearing::Nothing
                               : heel < ball                ? Bearing::Heel
                                                            : Bearing::Ball);
        }
    }
    return footing;
}

void replant(const LeggedRig& rig, const std::vector<std::vector<Bearing>>& bearings, const std::vector<float>& turns,
             Clip& clip) {
    PawGoals goals(rig.legs.size());
    for (std::size_t i = 0; i < rig.legs.size(); ++i) {
        const WalkingLeg& leg = rig.legs[i];
        const PawHold hold(rig, leg, clip, bearings[i], turns);
        for (int frame = 0; frame < clip.frameCount(); ++frame) {
            const auto place = [&](JointIndex joint) {
                return worldTransform(rig.skeleton(), clip.frame(frame), joint).translation;
            };
            // A leg may be as straight as the take has it.
            const float reach = std::max(leg.reach, (place(leg.paw()) - place(leg.hip())).norm());
            goals[i].push_back({hold.at(frame), reach});
        }
    }
    placePaws(rig, goals, clip);
}

} // namespace understudy
