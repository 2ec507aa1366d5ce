#pragma once

#include "core/contact/plants.h"
#include "core/math/rotation.h"
#include "core/solve/solved_frames.h"
#include "core/solve/tuning.h"

namespace understudy {

/// One hand or foot at one sample, in the copied pose.
struct EndState {
    std::array<Vec3, 2> pivots;
    PlantedPivots planted{};
    float height = 0;                 ///< Of its lowest skin above the floor.
    float performerHeight = 0;        ///< The same of the performer's, on a body 175 cm tall.
    float kneeling = 0;               ///< 1 when the performer's knee is on the floor, and bears the weight.
    float heading = 0;                ///< Radians about the vertical.
    Vec3 underside = -Vec3::UnitY();  ///< Out of the sole or the palm.
    Vec3 levelling = Vec3::Zero();    ///< The rotation that lays it flat on the ground.
    Vec3 displacement = Vec3::Zero(); ///< How far the rest of the body asks it to stand from its goal.
};

/// Where a plant wants that hand or foot.
struct EndGoal {
    Vec3 shift = Vec3::Zero();    ///< From the copied pose.
    float support = 0;            ///< 1 while it is planted, easing to 0 around that.
    float toeShare = 0;           ///< 0 when it turns about its first pivot, and 1 about its second.
    Vec3 rotation = Vec3::Zero(); ///< From the copied pose, as a rotation vector.
    float raised = 0; ///< 1 on a step or a rail, where its pivot keeps its height; on the ground its lowest skin does.
};

struct PlantRun {
    FrameRange samples;
    float weight = 1;
};

struct PlantSettings {
    Vec3 groundVelocity = Vec3::Zero();
    float scale = 1;
    float alongFloor = 1; ///< Strengths, 0 to 1.
    float vertical = 1;
    float orientation = 1;
    bool paw = false; ///< It does not scrape the floor between plants.
    float swivel = 0; ///< While it is planted, it keeps its heading against a turn of up to this many radians.
};

/// The rotation vector that lays a sole or a palm along `down`, if it nearly is.
template <class Vector>
Vector levelling(const Vector& underside, const Vector& down) {
    const Vector level = rotationVector(rotationBetween(underside, down));
    return level * smoothStep(tuning::surelyTilted, tuning::surelyFlat, level.norm());
}

/// How far levelling and then `rotation`, about the middle of the pivots, move the second, and the first the other way.
Vec3 swingOf(const EndState& state, const Vec3& rotation);

struct PivotStep {
    Vec3 slide;
    float toeShare; ///< As in EndGoal.
};

/// How far the planted pivot has slid in the seconds between two states. With both planted, a foot rolls about the
/// stiller. `swung` is how far the goal's own rotation has moved the second pivot meanwhile.
PivotStep pivotStep(const EndState& before, const EndState& now, const Vec3& swung, float seconds,
                    const PlantSettings& settings);

/// The goal of one hand or foot at each sample. The runs are in order, and each is within one shot.
std::vector<EndGoal> planPlants(const SolvedFrames& solved, std::span<const EndState> states,
                                std::span<const PlantRun> runs, const PlantSettings& settings);

} // namespace understudy
