#include "core/contact/plants.h"

#include "core/anim/frame_runs.h"
#include "core/anim/wide_pose.h"
#include "core/base/parallel.h"
#include "core/math/statistics.h"

#include <cmath>

namespace understudy {
namespace {

// Lengths are in legs, of which an adult's is about 0.84 m, and speeds in legs a second.
constexpr float restSpeed = 0.16F; ///< A clean plant is this slow at least once,
constexpr float liftSpeed = 0.26F; ///< and ends at this speed.
constexpr float palmLiftSpeed = 0.36F;
constexpr float plantHeight = 0.12F; ///< Above the pivot's height when standing.
constexpr float palmHeight = 0.11F;
constexpr float slideShare = 0.4F;  ///< A foot that slides at under this share of the body's speed is still a stance,
constexpr float steadySlide = 0.3F; ///< if it keeps under this share for half the time.
constexpr float jitterTravel = 0.025F; ///< A foot that ends a short break this near its start has only jittered.
constexpr float bearingDrop = 0.45F;   ///< A raised foot bears weight only this far below the hips.
constexpr float inPlaceExtent = 0.6F;  ///< Hips that keep within this go nowhere.
constexpr float bracedTravel = 0.04F;  ///< A palm on a rail or a wall keeps within this,
constexpr float bracedSway = 0.15F;    ///< while its shoulder moves this far,
constexpr float ownLeg = 0.25F;        ///< and it is no nearer than this to a joint of a leg.
constexpr float shortestCut = 0.3F;    ///< Hips that leap this far,
constexpr float cutSuddenness = 3;     ///< and this many times as far as in the frames beside, were cut.
constexpr float slowestTreadmill = 0.25F;

// Seconds.
constexpr double speedReach = 0.035; ///< Speeds are taken over this long, each way.
constexpr double travelReach = 0.15;
constexpr double shortestPlant = 0.05;
constexpr double shortestRaisedPlant = 0.12;
constexpr double shortestBrace = 0.3;
constexpr double longestJitter = 0.2;

using Path = std::vector<Vec3>;

Vec3 alongFloor(const Vec3& v) {
    return {v.x(), 0, v.z()};
}

class PlantFinder {
public:
    PlantFinder(const Character& character, const Rig& rig, const Clip& clip)
        : skeleton_(character.skeleton), clip_(clip), rig_(rig), frameTime_(clip.frameTime()),
          frames_(clip.frameCount()), floor_(character.floor) {
        for (int limb = 0; limb < rig.limbCount(); ++limb)
            if (rig.limbs[limb].isLeg) {
                legs_.push_back(limb);
                leg_ = std::max(leg_, rig.limbs[limb].length);
            }
        const JointIndex hip = rig.limbs[legs_.back()].joints[0];
        const Vec3 middle = character.reference.world.position(hip).cwiseProduct(Vec3(0, 1, 1));
        std::vector<LimbChain> limbsAndHips = rig.limbs;
        limbsAndHips.push_back({.joints = {character.skeleton.parent(hip)}, .pivots = {middle, middle}});
        paths_ = pivotPaths(character, limbsAndHips, clip);
        hips_ = std::move(paths_.back()[0]);
        paths_.pop_back();
        for (const std::array<Path, 2>& pivots : paths_)
            pivotPaths_.push_back(pivots[0]);
        joinAcrossCuts();
        treadmill_ = treadmillVelocity();
    }

    Plants find() && {
        Plants plants{{paths_.size(), std::vector<PlantedPivots>(frames_)}, std::move(pivotPaths_), treadmill_ * leg_};
        const std::size_t limbsPerRun = frames_ < 256 ? paths_.size() : 1; // A short clip is not worth a thread.
        parallelFor(paths_.size(), limbsPerRun, [&](std::size_t begin, std::size_t end) {
            for (int limb = static_cast<int>(begin); limb < static_cast<int>(end); ++limb)
                for (const int pivot : {0, 1})
                    for (const FrameRange run : rig_.limbs[limb].isLeg ? stances(limb, pivot) : palmRests(limb))
                        for (int f = run.begin; f < run.end; ++f)
                            plants.limbs[limb][f][pivot] = true;
        });
        return plants;
    }

private:
    int framesIn(double seconds) const {
        return static_cast<int>(std::clamp(std::round(seconds / frameTime_), 1.0, 1e6));
    }

    /// Takes out each leap of the whole body to another place, beside which a swinging foot would seem still.
    void joinAcrossCuts() {
        const Path hips = hips_;
        const auto step = [&](int f) {
            return f < 1 || f >= frames_ ? Vec3::Zero() : alongFloor(hips[f] - hips[f - 1]);
        };
        Vec3 leaps = Vec3::Zero();
        for (int f = 1; f < frames_; ++f) {
            if (step(f).norm() > shortestCut * leg_ &&
                step(f).norm() > cutSuddenness * std::max(step(f - 1).norm(), step(f + 1).norm()))
                leaps += step(f) - (step(f - 1) + step(f + 1)) / 2;
            hips_[f] -= leaps;
            for (std::array<Path, 2>& pivots : paths_)
                for (Path& path : pivots)
                    path[f] -= leaps;
        }
    }

    Vec3 velocity(const Path& path, int f, int reach) const {
        const int before = std::max(f - reach, 0);
        const int after = std::min(f + reach, frames_ - 1);
        return (path[after] - path[before]) / static_cast<float>(std::max(after - before, 1) * frameTime_ * leg_);
    }

    float height(int limb, int pivot, int f) const {
        return (paths_[limb][pivot][f].y() - floor_ - rig_.limbs[limb].pivots[pivot].y()) / leg_;
    }

    /// In a clip that goes nowhere, the lowest foot moves with the ground, and nearly always the same way.
    Vec3 treadmillVelocity() const {
        Eigen::AlignedBox3f extent;
        for (const Vec3& place : hips_)
            extent.extend(alongFloor(place));
        if (frames_ < 3 || extent.sizes().norm() > inPlaceExtent * leg_)
            return Vec3::Zero();
        std::vector<float> xs;
        std::vector<float> zs;
        for (int f = 0; f < frames_; ++f) {
            const auto lowest = [&](int limb) { return std::min(height(limb, 0, f), height(limb, 1, f)); };
            const int limb = std::ranges::min(legs_, {}, lowest);
            const Vec3 moving =
                velocity(paths_[limb][height(limb, 1, f) <= height(limb, 0, f) ? 1 : 0], f, framesIn(speedReach));
            if (lowest(limb) < plantHeight) {
                xs.push_back(moving.x());
                zs.push_back(moving.z());
            }
        }
        if (xs.empty())
            return Vec3::Zero();
        const Vec3 treadmill(quantile(xs, 0.5F), 0, quantile(zs, 0.5F));
        std::size_t agreeing = 0;
        for (std::size_t i = 0; i < xs.size(); ++i)
            agreeing += static_cast<std::size_t>((Vec3(xs[i], 0, zs[i]) - treadmill).norm() < 0.6F * treadmill.norm());
        return treadmill.norm() > slowestTreadmill && 5 * agreeing >= 3 * xs.size() ? treadmill : Vec3::Zero();
    }

    std::vector<FrameRange> palmRests(int limb) const {
        const Path& path = paths_[limb][0];
        const int reach = framesIn(speedReach);
        const auto low = [&](int f) { return path[f].y() - floor_ < palmHeight * leg_; };
        const auto slow = [&](int f) { return (velocity(path, f, reach) - treadmill_).norm() < palmLiftSpeed; };
        std::vector<FrameRange> runs =
            withoutJitter(runsWhere(frames_, [&](int f) { return low(f) && slow(f); }), path);
        std::erase_if(runs, [&](FrameRange run) { return run.size() < std::min(framesIn(shortestPlant), frames_); });
        const auto still = [&](int f) { return !low(f) && (velocity(path, f, reach) - treadmill_).norm() < restSpeed; };
        for (const FrameRange run : withoutJitter(runsWhere(frames_, still), path))
            if (isBraced(limb, run))
                runs.push_back(run);
        return runs;
    }

    /// Nobody keeps a free hand still in the air while the body moves under it, so such a hand is on a rail or a wall.
    bool isBraced(int limb, FrameRange run) const {
        if (run.size() < framesIn(shortestBrace) || !treadmill_.isZero())
            return false;
        Eigen::AlignedBox3f palm;
        for (int f = run.begin; f < run.end; ++f)
            palm.extend(paths_[limb][0][f]);
        if (palm.sizes().norm() > bracedTravel * leg_)
            return false;
        const auto at = [&](JointIndex joint, int f) {
            return worldTransform(skeleton_, clip_.frame(f), joint).translation;
        };
        Eigen::AlignedBox3f shoulder;
        for (int f = run.begin; f < run.end; f += framesIn(speedReach))
            shoulder.extend(at(rig_.limbs[limb].joints[0], f));
        const int middle = (run.begin + run.end) / 2;
        const auto onLeg = [&](int leg) {
            return std::ranges::any_of(rig_.limbs[leg].joints, [&](JointIndex joint) {
                return (at(joint, middle) - at(rig_.limbs[limb].end(), middle)).norm() < ownLeg * leg_;
            });
        };
        return shoulder.sizes().norm() > bracedSway * leg_ && std::ranges::none_of(legs_, onLeg);
    }

    std::vector<FrameRange> withoutJitter(const std::vector<FrameRange>& runs, const Path& path) const {
        std::vector<FrameRange> joined;
        for (const FrameRange run : runs) {
            const int last = joined.empty() ? 0 : joined.back().end - 1;
            const Vec3 carried = treadmill_ * static_cast<float>((run.begin - last) * frameTime_);
            if (!joined.empty() && run.begin - last <= framesIn(longestJitter) &&
                ((path[run.begin] - path[last]) / leg_ - carried).norm() < jitterTravel)
                joined.back().end = run.end;
            else
                joined.push_back(run);
        }
        return joined;
    }

    /// A foot held still in the air is no plant: then another stands lower all the while.
    bool bearsWeight(int limb, int pivot, FrameRange run) const {
        const int middle = (run.begin + run.end) / 2;
        const int reach = framesIn(speedReach);
        if (run.size() < framesIn(shortestRaisedPlant) ||
            hips_[middle].y() - paths_[limb][pivot][middle].y() < bearingDrop * leg_)
            return false;
        const auto standsLower = [&](int other, int f) {
            const auto still = [&](int p) { return velocity(paths_[other][p], f, reach).norm() < 2 * liftSpeed; };
            return std::min(height(other, 0, f), height(other, 1, f)) < height(limb, pivot, f) - plantHeight / 2 &&
                   (still(0) || still(1));
        };
        for (int f = run.begin; f < run.end; ++f)
            if (std::ranges::none_of(legs_, [&](int other) { return other != limb && standsLower(other, f); }))
                return true;
        return false;
    }

    /// Runs of slow frames are found generously, so that a sliding stance is whole. Each is then cut back to where
    /// the foot is about as slow as in most of it, so that a clean stance keeps its sharp ends.
    std::vector<FrameRange> stances(int limb, int pivot) const {
        const Path& path = paths_[limb][pivot];
        const int reach = framesIn(speedReach);
        const int bodyReach = framesIn(travelReach);
        std::vector<float> speeds(frames_);
        for (int f = 0; f < frames_; ++f)
            speeds[f] = (velocity(path, f, reach) - treadmill_).norm();
        const auto bodySpeed = [&](int f) { return alongFloor(velocity(hips_, f, bodyReach) - treadmill_).norm(); };
        const auto low = [&](int f) { return height(limb, pivot, f) < plantHeight; };
        const auto slow = [&](int f) { return speeds[f] < liftSpeed + slideShare * bodySpeed(f); };

        std::vector<FrameRange> found;
        for (FrameRange run : withoutJitter(runsWhere(frames_, slow), path)) {
            const std::vector<float> within(speeds.begin() + run.begin, speeds.begin() + run.end);
            const float usual = quantile(within, 0.5F);
            const int middle = (run.begin + run.end) / 2;
            if (std::ranges::min(within) > restSpeed && usual > steadySlide * bodySpeed(middle))
                continue;
            const float sharp = std::max(liftSpeed, 1.5F * usual);
            while (speeds[run.begin] > sharp)
                ++run.begin;
            while (speeds[run.end - 1] > sharp)
                --run.end;
            if (low(middle) ? run.size() >= std::min(framesIn(shortestPlant), frames_) : bearsWeight(limb, pivot, run))
                found.push_back(run);
        }
        return found;
    }

    const Skeleton& skeleton_;
    const Clip& clip_;
    const Rig& rig_;
    double frameTime_;
    int frames_;
    float floor_;
    float leg_ = 1e-6F;
    std::vector<int> legs_;
    std::vector<std::array<Path, 2>> paths_;
    std::vector<Path> pivotPaths_; ///< Of each first pivot, with its cuts.
    Path hips_;
    Vec3 treadmill_ = Vec3::Zero();
};

} // namespace

std::vector<std::array<Path, 2>> pivotPaths(const Character& character, std::span<const LimbChain> limbs,
                                            const Clip& clip) {
    std::vector<std::array<Path, 2>> paths;
    std::vector<std::array<Vec3, 2>> pivotsLocal;
    for (const LimbChain& limb : limbs) {
        const Transform toEnd = character.reference.world[limb.end()].inverse();
        pivotsLocal.push_back({toEnd * limb.pivots[0], toEnd * limb.pivots[1]});
        paths.push_back({Path(clip.frameCount()), Path(clip.frameCount())});
    }
    parallelFor(clip.frameCount(), 2048, [&](std::size_t begin, std::size_t end) {
        thread_local WidePose world;
        forEachBundle(begin, end, 1, [&](const Bundle& frames) {
            toWorld(character.skeleton, clip, frames, world);
            vectorised([&] {
                for (std::size_t limb = 0; limb < limbs.size(); ++limb)
                    for (const int pivot : {0, 1}) {
                        const WideVec3 place = world[limbs[limb].end()] * pivotsLocal[limb][pivot];
                        frames.forEach([&](int lane, int frame) { paths[limb][pivot][frame] = place.lane(lane); });
                    }
            });
        });
    });
    return paths;
}

Plants detectPlants(const Character& character, const Rig& rig, const Clip& clip) {
    return PlantFinder(character, rig, clip).find();
}

} // namespace understudy
