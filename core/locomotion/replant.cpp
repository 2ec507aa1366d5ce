#include "core/locomotion/replant.h"

#include "core/anim/frame_runs.h"
#include "core/math/hermite.h"
#include "core/math/rotation.h"
#include "core/rig/pose_samples.h"

namespace understudy {
namespace {

/// Hip heights above its usual lowest, within which a paw shows the ground's speed.
constexpr float downHeight = 0.015F;
constexpr float stillSpeed = 0.15F; ///< Hip heights a second.
/// Seconds beyond a plant for which a paw that has not yet risen is held too. Speeds blur the ends of a plant.
constexpr double plantMargin = 0.05;
constexpr float farthestHold = 0.6F; ///< Hip heights from where the take has it, beyond which a paw slides.
constexpr double longestEase = 0.7;  ///< Seconds in the air over which a correction is given back.

/// For each frame, how far each heel or ball that is down has slid since the frame before.
std::vector<std::vector<Vec2>> slidesOf(const WalkingBody& body, const Rig& legs, const Clip& clip) {
    std::vector<std::vector<Vec2>> slides(clip.frameCount());
    for (const auto& pivots : pivotPaths(*body.character, legs.limbs, clip))
        for (const std::vector<Vec3>& path : pivots) {
            const float down = quantile(path, 0.1F, [](const Vec3& at) { return at.y(); }) + downHeight * body.size;
            for (std::size_t frame = 1; frame < path.size(); ++frame)
                if (path[frame - 1].y() + path[frame].y() < 2 * down)
                    slides[frame].push_back(planOf(path[frame] - path[frame - 1]));
        }
    return slides;
}

Vec2 medianOf(const std::vector<std::vector<Vec2>>& slides) {
    std::vector<Vec2> all;
    for (const std::vector<Vec2>& frame : slides)
        all.insert(all.end(), frame.begin(), frame.end());
    return planOf(medianVectorOver(all, [](const Vec2& slide) { return atHeight(slide, 0); }));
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
    PawHold(const WalkingBody& body, const WalkingLeg& leg, const Clip& clip, const std::vector<PlantedPivots>& planted,
            const std::vector<float>& turns)
        : body_(body), leg_(leg), planted_(planted), turns_(turns), frames_(clip.frameCount()),
          corrections_(clip.loops ? 3 * frames_ : frames_, Correction::Zero()) {
        for (int frame = 0; frame < frames_; ++frame)
            paws_.push_back(worldTransform(body.skeleton(), clip.frame(frame), leg.end()));
        const int count = static_cast<int>(corrections_.size());
        const int margin = static_cast<int>(std::ceil(plantMargin / clip.frameTime()));
        const std::vector<FrameRange> plants = runsWhere(count, [&](int i) {
            for (int near = std::max(i - margin, 0); near <= std::min(i + margin, count - 1); ++near)
                for (const int pivot : {0, 1})
                    if (planted[near % frames_][pivot] &&
                        height(i, pivot) < height(near, pivot) + downHeight * body.size)
                        return true;
            return false;
        });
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
    Vec3 pivotLocal(int pivot) const {
        return body_.standing()[leg_.end()].inverse() * (pivot == 0 ? leg_.heel : leg_.ball);
    }
    float height(int i, int pivot) const { return (paws_[i % frames_] * pivotLocal(pivot)).y(); }

    /// Cancels the paw's turn and slide in each frame, and then subtracts the mean, to keep the corrections small.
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
            const auto [heel, ball] = planted_[i % frames_];
            const Vec3 pivot =
                pivotLocal(ball || (!heel && height(i, 1) - leg_.ball.y() < height(i, 0) - leg_.heel.y()) ? 1 : 0);
            const auto place = [&](int at) -> Vec3 { return corrected(paws_[at % frames_], corrections_[at]) * pivot; };
            corrections_[i] += atHeight(planOf(place(i - 1) - place(i)), 0);
            mean += atHeight(planOf(corrections_[i]), 0) / plant.size();
        }
        const float limit = farthestHold * body_.size;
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

    const WalkingBody& body_;
    const WalkingLeg& leg_;
    std::vector<Transform> paws_;
    const std::vector<PlantedPivots>& planted_;
    const std::vector<float>& turns_;
    int frames_;
    std::vector<Correction> corrections_;
};

} // namespace

Footing findFooting(const WalkingBody& body, Clip clip, float bodySpeed) {
    Rig legs = body.rig;
    legs.limbs.clear();
    for (const WalkingLeg& leg : body.legs)
        legs.limbs.emplace_back(leg).pivots = {leg.heel, leg.ball};
    const std::vector<std::vector<Vec2>> slides = slidesOf(body, legs, clip);
    const Vec2 usual = medianOf(slides);
    Footing footing;
    if (usual.norm() / clip.frameTime() > std::max(bodySpeed, stillSpeed * body.size)) {
        // The paws of a cycle keyed in place go back unevenly. It is carried forward by as much, so that they stand.
        footing.treadmill = -usual / clip.frameTime();
        Vec2 travel = Vec2::Zero();
        for (int frame = 1; frame < clip.frameCount(); ++frame) {
            const auto oddness = [&](const Vec2& slide) { return (slide - usual).norm(); };
            const Vec2 slide = slides[frame].empty() ? usual : std::ranges::min(slides[frame], {}, oddness);
            travel -= slide.dot(usual) > 0 ? slide : usual;
            body.move(clip.frame(frame), toWorld(body.skeleton(), clip.frame(frame)), Stance{travel}.transform());
        }
    }
    footing.plants = detectPlants(*body.character, legs, clip).limbs;
    return footing;
}

void replant(const WalkingBody& body, const std::vector<std::vector<PlantedPivots>>& plants,
             const std::vector<float>& turns, Clip& clip) {
    PawGoals goals(body.legs.size());
    for (std::size_t i = 0; i < body.legs.size(); ++i) {
        const WalkingLeg& leg = body.legs[i];
        const PawHold hold(body, leg, clip, plants[i], turns);
        for (int frame = 0; frame < clip.frameCount(); ++frame) {
            const auto place = [&](JointIndex joint) {
                return worldTransform(body.skeleton(), clip.frame(frame), joint).translation;
            };
            // A leg may be as straight as the take has it.
            const float reach = std::max(leg.reach, (place(leg.end()) - place(leg.hip())).norm());
            goals[i].push_back({hold.at(frame), reach});
        }
    }
    placePaws(body, goals, clip);
}

} // namespace understudy
