#pragma once

#include "core/locomotion/gait.h"
#include "core/locomotion/ground_track.h"

namespace understudy {

/// A paw at one moment.
struct PawPose {
    Transform motion;  ///< From the standing pose to the world.
    float toeBend = 0; ///< Radians by which its toes are bent up.
};

/// The steps of one leg along a track. Each footfall is where the standing pose would have the paw as the body passes
/// over it, so no frame depends on another. The arguments outlive this.
class Footfalls {
public:
    Footfalls(const WalkingBody& body, int leg, const Gait& gait, const Track& track, const Cadence& cadence,
              const GroundTrack& ground);

    PawPose at(double cycle) const;

private:
    struct Footfall {
        Quat rotation;    ///< Of the flat paw, from the standing pose.
        Vec3 sole;        ///< In the world.
        double frame = 0; ///< When the body is over it.
        // Of the step that leaves it.
        float stepSize = 0; ///< 1 for a full step, and 0 for none.
        float lift = 0;     ///< Metres.
    };

    Footfall settled(const Stance& stance, const Vec3& homeLocal, double frame) const;
    void planStep(Footfall& from, const Footfall& to) const;
    Footfall carried(const Footfall& from, const Footfall& to, float share) const;
    Transform rolled(const Footfall& flat, float pitch) const;
    PawPose swinging(const Footfall& from, const Footfall& to, float share) const;

    const WalkingBody& body_;
    const WalkingLeg& leg_;
    const Gait& gait_;
    const GroundTrack& ground_;
    double firstLanding_; ///< The cycle of the first footfall.
    std::vector<Footfall> footfalls_;
};

} // namespace understudy
