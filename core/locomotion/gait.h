#pragma once

#include "core/locomotion/ground_track.h"

namespace understudy {

inline constexpr float gravity = 9.81F;

/// How a paw rolls over the ground and is carried through the air. Pitches are radians, heel up.
struct StepStyle {
    float homeAt = 0.5F; ///< The share of its time on the ground after which the body's standing pose is over it.
    float landingPitch = 0;
    float leavingPitch = 0;
    float curl = 0; ///< More pitch in the middle of the swing.
    float lift = 0; ///< Hip heights.
};

/// The order and the size of a body's steps at one speed.
struct Gait {
    float speed = 1;  ///< Metres a second.
    float stride = 1; ///< Metres in one cycle.
    float duty = 0;   ///< The share of a cycle for which each paw is on the ground.
    bool runs = false;
    std::vector<float> landings; ///< For each leg, when in the cycle it lands.
    StepStyle step;
};

/// Metres a second at which a body of this size and posture walks at ease.
float easySpeed(const WalkingBody& body);

Gait gaitOf(const WalkingBody& body, float speed);

/// The count of gait cycles along a track. Steps come faster as the fastest paw has farther to go, so a tight turn
/// takes more of them, as does a slope. A loop has a whole number.
class Cadence {
public:
    Cadence(const WalkingBody& body, const Gait& gait, const Track& track, const GroundTrack& ground, float firstCycle);

    double cycleAt(int frame) const { return cycles_[frame]; }
    /// Its inverse, also beyond the track's ends.
    double frameAt(double cycle) const;

private:
    std::vector<double> cycles_; ///< For each frame, and for the one after the last.
    bool loops_;
};

/// Cycles a second, as a share of those at full speed, of a body at `share` of that speed. Slower steps are also
/// shorter.
float cadenceShare(float share);

} // namespace understudy
