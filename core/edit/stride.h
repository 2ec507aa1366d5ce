#pragma once

#include "core/edit/body_placement.h"
#include "core/edit/time_map.h"
#include "core/locomotion/path.h"
#include "core/locomotion/replant.h"

namespace understudy::edits {

/// A take with its own travel and turns taken out, ready to be carried along any track. Any thread may use it.
class Stride {
public:
    /// The take has two frames or more, and outlives this.
    explicit Stride(const Take& take);

    const BodyPlacement& placement() const { return placement_; }
    bool loops() const { return loops_; }
    /// Metres a second over the ground, or as its feet show it in a take that stays in place. Zero for no travel.
    float speed() const { return speed_; }
    /// Metres that the whole take, or one cycle, covers.
    double distance() const { return distances_.back(); }
    float turnRadius() const;

    /// A track, and the take's frame at each of its own. Those of a loop count on from cycle to cycle.
    struct Schedule {
        Track track;
        std::vector<double> frames;
    };
    /// For a loop: its steps keep pace with the track, from `phase` of the way through a cycle.
    Schedule repeatedAlong(Track track, float phase) const;
    /// The take once, at `pace` times its speed, until it or the path ends.
    Schedule onceAlong(const Path& path, double pace) const;

    /// The frames of the take, which has `takeFrames`, that a schedule plays.
    TimeMap timeOf(const Schedule& schedule, int takeFrames) const;
    Clip carried(const Schedule& schedule) const;

private:
    int lastFrame() const { return inPlace_.frameCount() - 1; }

    BodyPlacement placement_;
    std::optional<WalkingBody> body_;
    bool loops_;
    Clip inPlace_; ///< At the origin, heading along +Z. A loop is closed.
    Track own_;    ///< What was taken out.
    std::vector<double> distances_;
    std::vector<std::vector<PlantedPivots>> plants_; ///< For each leg and frame. Empty when it does not travel.
    float speed_ = 0;
};

} // namespace understudy::edits
