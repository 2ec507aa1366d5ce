#include "core/retarget/robot/hinge_fit.h"

#include "core/math/rotation.h"
#include "core/retarget/robot/hinge_fitter.h"
#include "core/robot/hinge_angles.h"
#include "core/solve/robot_tuning.h"

namespace understudy {
namespace {

/// For each sample, the radians a second at which the performer's fastest bone turns around then.
std::vector<float> fastestBones(const Character& performer, const Clip& motion, const Rig& rig,
                                const SolvedFrames& solved) {
    constexpr double around = 0.07;
    std::vector<float> speeds(solved.count());
    WorldPose before;
    WorldPose now;
    for (int sample = 0; sample < solved.count(); ++sample) {
        std::swap(before, now);
        toWorld(performer.skeleton, motion.frame(solved.frame(sample)), now);
        for (std::size_t limb = 0; limb < rig.limbs.size() && sample > 0; ++limb)
            for (const JointIndex joint : rig.limbs[limb].joints)
                speeds[sample] = std::max(speeds[sample], angleBetween(before.rotation(joint), now.rotation(joint)) /
                                                              static_cast<float>(solved.secondsBefore(sample)));
    }
    return solved.widened(speeds, around);
}

// A fit is kept as tracks that can be interpolated: the root's rotation, its position, and then each hinge's angle.
constexpr std::size_t rootTracks = 2;

void poseOfValues(const Robot& robot, std::span<const Dofs> values, LocalPoseRef local) {
    local[0] = {Quat(values[0]).normalized(), values[1].head<3>()};
    for (std::size_t t = rootTracks; const Hinge& hinge : robot.hinges)
        local[hinge.joint] = transformAt(robot, hinge, hinge.clamped(values[t++][0]));
}

Clip clipOfTracks(const Character& robot, const Corrections& tracks, const SolvedFrames& solved, const Clip& motion) {
    Clip clip(restPose(robot.skeleton), motion.frameCount(), motion.frameTime());
    std::vector<Dofs> values(tracks.size());
    for (int frame = 0; frame < clip.frameCount(); ++frame) {
        solved.interpolate(tracks, solved.place(frame), values);
        poseOfValues(*robot.robot, values, clip.frame(frame));
    }
    return clip;
}

/// Legs that cannot fold as the performer's do would go far through the floor. The body stays that much higher, and
/// gets there in good time, where the solve would lift it at the last moment.
void liftOverFloor(const Character& robot, float scale, const SolvedFrames& solved, Corrections& tracks) {
    std::vector<float> lifts(solved.count());
    LocalPose local = restPose(robot.skeleton);
    WorldPose world;
    std::vector<Dofs> values(tracks.size());
    for (int sample = 0; sample < solved.count(); ++sample) {
        for (std::size_t t = 0; t < tracks.size(); ++t)
            values[t] = tracks[t][sample];
        poseOfValues(*robot.robot, values, local);
        toWorld(robot.skeleton, local, world);
        const float level = robot.floor - tuning::robot::deepSinking * scale;
        for (const PlacedConvex& shape : placeShapes(*robot.robot, world))
            if (shape.centre.y() - shape.shape->radius < level)
                lifts[sample] = std::max(lifts[sample], level - shape.lowest());
    }
    lifts = solved.smoothed(solved.widened(lifts, tuning::robot::liftTime), tuning::robot::liftTime);
    for (int sample = 0; sample < solved.count(); ++sample)
        tracks[1][sample].y() += lifts[sample];
}

/// The fit over time.
class TrackFit {
public:
    TrackFit(const Character& robot, const GoalReader& reader, const SolvedFrames& solved, std::vector<float> fastest,
             float clearance)
        : tracks(rootTracks + robot.robot->hinges.size(), std::vector<Dofs>(solved.count(), Dofs::Zero())),
          hinges_(robot.robot->hinges), reader_(reader), solved_(solved), fastest_(std::move(fastest)),
          fitter_(robot, reader, clearance), fresh_(robot, reader, clearance),
          misses_(reader.rig().limbs.size(), std::vector<Vec3>(solved.count())), mostTurns_(hinges_.size()) {}

    /// Samples come in order.
    void add(int sample, const WorldPose& performer) {
        reader_.read(performer, goals_);
        reader_.curlFingers(performer, fitter_.angles);
        if (sample == 0)
            fitter_.startAfresh(fitter_, goals_);
        for (std::size_t h = 0; h < hinges_.size(); ++h)
            mostTurns_[h] = sample == 0 ? pi : mostTurn(h, sample);
        fitter_.follow(goals_, tuning::robot::fitSteps * (sample == 0 ? 4 : 1), mostTurns_);
        if (sample >= nextRetry_)
            retry(sample);
        const Dofs rotation = fitter_.root().rotation.coeffs();
        tracks[0][sample] = rotation * std::copysign(1.0F, rotation.dot(tracks[0][std::max(sample - 1, 0)]));
        tracks[1][sample].head<3>() = fitter_.root().translation;
        for (std::size_t h = 0; h < hinges_.size(); ++h)
            tracks[rootTracks + h][sample][0] = fitter_.angles[h];
        for (int limb = 0; limb < std::ssize(misses_); ++limb)
            misses_[limb][sample] = fitter_.missOf(goals_, limb);
    }

    /// Following sees no future, so it meets each limit and each change of way abruptly. Here those are spread out.
    void smooth() {
        std::vector<std::vector<float>> rough;
        rough.reserve(misses_.size());
        for (const std::vector<Vec3>& misses : misses_)
            rough.push_back(jerksOf(misses));
        for (std::size_t h = 0; h < hinges_.size(); ++h)
            if (fitter_.limbOf(h) != noLimb)
                slowDown(h, rough[fitter_.limbOf(h)]);
        for (std::vector<float>& shares : rough)
            shares = solved_.eased(shares, tuning::robot::roughReach);
        for (std::size_t t = 0; t < tracks.size(); ++t) {
            tracks[t] = solved_.smoothed(tracks[t], tuning::robot::fitSpread);
            const int limb = t < rootTracks ? noLimb : fitter_.limbOf(t - rootTracks);
            if (limb == noLimb)
                continue;
            const std::vector<Dofs> wide = solved_.smoothed(tracks[t], tuning::robot::roughSpread);
            for (int sample = 0; sample < solved_.count(); ++sample)
                tracks[t][sample] += (wide[sample] - tracks[t][sample]) * rough[limb][sample];
        }
    }

    Corrections tracks;

private:
    float mostTurn(std::size_t hinge, int sample) const {
        return std::min(hinges_[hinge].speed * tuning::robot::speedShare,
                        tuning::robot::fastestShare * fastest_[sample] + tuning::robot::fastestExtra) *
               static_cast<float>(solved_.secondsBefore(sample));
    }

    /// A shoulder can reach most poses in two ways, and the one that it came by may end at a limit.
    void retry(int sample) {
        for (int limb = 0; limb < std::ssize(misses_); ++limb) {
            const float error = fitter_.errorOf(goals_, limb);
            if (error < tuning::robot::doubtfulMiss)
                continue;
            if (std::exchange(nextRetry_, sample + 1 + solved_.within(tuning::robot::retryTime)) <= sample)
                fresh_.startAfresh(fitter_, goals_);
            if (fresh_.errorOf(goals_, limb) < error / 2)
                fitter_.adopt(fresh_, limb);
        }
    }

    /// 0 to 1 at each sample.
    std::vector<float> jerksOf(const std::vector<Vec3>& misses) const {
        const auto perSquareSecond = static_cast<float>(1 / (solved_.sampleTime() * solved_.sampleTime()));
        std::vector<float> jerks(misses.size());
        for (std::size_t s = 1; s + 1 < misses.size(); ++s)
            jerks[s] = smoothStep(tuning::robot::slightJerk, tuning::robot::plainJerk,
                                  (misses[s - 1] - 2 * misses[s] + misses[s + 1]).norm() * perSquareSecond);
        return jerks;
    }

    /// Spreads a change of way over the time that it needs, and marks that time as rough.
    void slowDown(std::size_t hinge, std::vector<float>& rough) {
        constexpr float noticed = 0.02F; // Radians.
        std::vector<Dofs>& track = tracks[rootTracks + hinge];
        std::vector<float> angles(track.size());
        std::ranges::transform(track, angles.begin(), [](const Dofs& value) { return value[0]; });
        limitSteps(angles, [&](int sample) { return mostTurn(hinge, sample); });
        for (std::size_t sample = 0; sample < track.size(); ++sample)
            if (std::abs(std::exchange(track[sample][0], angles[sample]) - angles[sample]) > noticed)
                rough[sample] = 1;
    }

    const std::vector<Hinge>& hinges_;
    const GoalReader& reader_;
    const SolvedFrames& solved_;
    std::vector<float> fastest_;
    HingeFitter fitter_;
    HingeFitter fresh_;
    HingeGoals goals_;
    std::vector<std::vector<Vec3>> misses_; ///< For each limb, and each sample.
    std::vector<float> mostTurns_;
    int nextRetry_ = 0;
};

} // namespace

Clip fitHinges(const Character& performer, const Clip& motion, const Character& robot, const GoalReader& reader,
               const SolvedFrames& solved, const FitStages& stages, const Progress& progress) {
    TrackFit fit(robot, reader, solved, fastestBones(performer, motion, reader.performersRig(), solved),
                 stages[Stage::PushOut].effect());
    WorldPose world;
    for (int sample = 0; sample < solved.count(); ++sample) {
        toWorld(performer.skeleton, motion.frame(solved.frame(sample)), world);
        fit.add(sample, world);
        progress.report(static_cast<float>(sample) / static_cast<float>(solved.count()));
    }
    fit.smooth();
    if (reader.travels() && stages[Stage::Floor].effect() > 0)
        liftOverFloor(robot, reader.rig().scale, solved, fit.tracks);
    return clipOfTracks(robot, fit.tracks, solved, motion);
}

} // namespace understudy
