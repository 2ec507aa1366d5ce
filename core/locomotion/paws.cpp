#include "core/locomotion/paws.h"

#include "core/base/parallel.h"
#include "core/ik/two_bone.h"
#include "core/locomotion/track.h"
#include "core/rig/posing.h"

#include <cassert>

namespace understudy {
namespace {

/// The body takes about three times this to sink, for hips a metre high. Time goes with the root of size.
constexpr float sinkSeconds = 0.045F;
constexpr float deepestSink = 0.35F; ///< Hip heights. A goal that needs more is missed.
/// The share of a leg's shortening that its lower joints take. The rest is the first joint's.
constexpr float lowerFoldShare = 0.7F;
/// Goals are kept within reach, so the leg need only ease over the very last of it.
constexpr TwoBoneLimits legLimits{.softness = 0.004F};

/// A leg's joints in the world, as they are turned.
class BendingLeg {
public:
    BendingLeg(const WalkingLeg& leg, const WorldPose& standing, const WorldPose& world)
        : leg_(leg), standing_(standing) {
        for (const JointIndex joint : leg.joints)
            joints_.push_back(world[joint]);
    }

    /// From the paw up, each pair of bones takes its share of the stretch or the fold, and the first makes it exact.
    void reachFor(const Vec3& goal) {
        const float wanted = (goal - at(0)).norm();
        const float stretch = std::min((wanted - chord(0)) / std::max(length(0) - chord(0), 1e-6F), 1.0F);
        const float fold = 1 - lowerFoldShare * (1 - wanted / std::max(chord(0), 1e-6F));
        std::vector<float> chords;
        for (std::size_t i = 0; i < joints_.size(); ++i)
            chords.push_back(stretch > 0 ? std::lerp(chord(i), length(i), stretch) : chord(i) * fold);
        for (int i = static_cast<int>(joints_.size()) - 3; i > 0; --i)
            bend(i, at(i) + directionOr(paw() - at(i), -Vec3::UnitY()) * chords[i]);
        bend(0, goal);
        bend(0, goal); // A joint that was overstretched has only now come through straight.
    }

    /// Writes the leg into the pose, with its paw turned as given.
    void write(const Skeleton& skeleton, const Quat& pawWorld, LocalPoseRef pose) {
        joints_.back().rotation = pawWorld;
        for (std::size_t i = 0; i < joints_.size(); ++i)
            setWorldRotation(skeleton, pose, leg_.joints[i], joints_[i].rotation);
    }

private:
    const Vec3& at(std::size_t i) const { return joints_[i].translation; }
    const Vec3& paw() const { return joints_.back().translation; }
    float chord(std::size_t from) const { return (paw() - at(from)).norm(); }
    float length(std::size_t from) const {
        return from + 1 == joints_.size() ? 0 : (at(from + 1) - at(from)).norm() + length(from + 1);
    }

    void turnFrom(std::size_t first, const Quat& turn) {
        const Vec3 pivot = at(first);
        for (Transform& joint : std::span(joints_).subspan(first))
            joint = {turn * joint.rotation, pivot + turn * (joint.translation - pivot)};
    }

    void bend(std::size_t i, const Vec3& goal) {
        const Vec3 hinge = joints_[i].rotation * (standing_.rotation(leg_.joints[i]).conjugate() * leg_.hinges[i + 1]);
        const TwoBoneTurns turns = solveTwoBone({at(i), at(i + 1), paw()}, hinge, goal, legLimits);
        turnFrom(i, turns.upper);
        turnFrom(i + 1, turns.lower * turns.upper.conjugate());
    }

    const WalkingLeg& leg_;
    const WorldPose& standing_;
    std::vector<Transform> joints_;
};

float sinkNeeded(const WalkingBody& body, const PawGoals& goals, const Clip& clip, int frame) {
    float sink = 0;
    for (std::size_t leg = 0; leg < body.legs.size(); ++leg) {
        const PawGoal& goal = goals[leg][frame];
        const Vec3 up = worldTransform(body.skeleton(), clip.frame(frame), body.legs[leg].hip()).translation -
                        goal.world.translation;
        sink = std::max(sink, up.y() - std::sqrt(std::max(goal.reach * goal.reach - planOf(up).squaredNorm(), 0.0F)));
    }
    return std::min(sink, deepestSink * body.size);
}

/// A smooth curve that is nowhere less than what is needed: the greatest need within the blur's reach, blurred.
std::vector<float> sinkOf(const WalkingBody& body, const PawGoals& goals, const Clip& clip) {
    const int frames = clip.frameCount();
    const float sigma = std::min(static_cast<float>(sinkSeconds * std::sqrt(body.size) / clip.frameTime()), 100.0F);
    const auto reach = static_cast<int>(3 * sigma);
    std::vector<float> widened(frames);
    for (int frame = 0; frame < frames; ++frame) {
        const float needed = sinkNeeded(body, goals, clip, frame);
        for (int near = frame - reach; near <= frame + reach; ++near) {
            float& sink = widened[frameWithin(near, frames, clip.loops)];
            sink = std::max(sink, needed);
        }
    }
    return blurred<float>(frames, sigma, [&](int frame) { return widened[frameWithin(frame, frames, clip.loops)]; });
}

} // namespace

void placePaws(const WalkingBody& body, const PawGoals& goals, Clip& clip) {
    assert(goals.size() == body.legs.size());
    const std::vector<float> sinks = sinkOf(body, goals, clip);
    parallelFor(clip.frameCount(), 256, [&](std::size_t begin, std::size_t end) {
        WorldPose world;
        for (std::size_t frame = begin; frame < end; ++frame) {
            const LocalPoseRef pose = clip.frame(frame);
            const Vec3 down(0, -sinks[frame], 0);
            toWorld(body.skeleton(), pose, world);
            body.move(pose, world, {Quat::Identity(), down});
            for (Transform& joint : world.joints)
                joint.translation += down;
            for (std::size_t i = 0; i < body.legs.size(); ++i) {
                BendingLeg leg(body.legs[i], body.standing(), world);
                leg.reachFor(goals[i][frame].world.translation);
                leg.write(body.skeleton(), goals[i][frame].world.rotation, pose);
            }
        }
    });
}

} // namespace understudy
