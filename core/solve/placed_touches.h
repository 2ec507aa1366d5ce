#pragma once

#include "core/solve/goals.h"
#include "core/solve/posed_body.h"

namespace understudy {

/// Brings the hands near their placed touches in a frame of the copied pose. A place may be anywhere on the body, and
/// the solve's own corrections are bounded.
void reachForPlacedTouches(const Actor& actor, int frame, LocalPoseRef local);

/// The touches that the user has given a place on the character's skin. It refers to its arguments.
class PlacedTouches {
public:
    PlacedTouches(const Actor& actor, const SolvedFrames& solved);

    /// Notes the goals of some solved frames. `body` is the character in its copied pose.
    void observe(const Bundle& samples, const PosedBody& body);
    /// 0 to 1: how far a hand is drawn to such a place.
    float share(Side side, int sample) const;
    void addGoals(int sample, std::vector<Goal>& goals) const;

private:
    struct Touch {
        Side side = Side::Left;
        JointIndex onto = noJoint;
        SkinPlace place;
        std::vector<float> shares; ///< For each solved frame, as are the goals. Other touches give way by this much.
        std::vector<Goal> goals;
    };

    const Actor& actor_;
    std::vector<Touch> touches_;
};

} // namespace understudy
