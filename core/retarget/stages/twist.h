#pragma once

#include "core/anim/wide_pose.h"
#include "core/rig/character.h"

namespace understudy {

/// Spreads the twist of each limb segment over the twist joints along it, so that the skin does not wring at the
/// wrist or the shoulder.
class TwistStage {
public:
    explicit TwistStage(const Character& target);

    /// Sets the limb's twist joints from scratch. Every joint with a role keeps its world transform.
    void apply(Limb limb, const LanePoses& local) const;

    /// True for a joint that apply() sets.
    bool drives(JointIndex joint) const;
    /// True when the forearm or shin has twist joints.
    bool spreadsLower(Limb limb) const { return !segments_[limb][1].joints.empty(); }

private:
    struct TwistJoint {
        JointIndex joint = noJoint;
        Quat referenceLocal = Quat::Identity();
        Vec3 axisLocal = Vec3::UnitX(); ///< Toward the segment's end, which a turn about it leaves in place.
        float share = 0;                ///< Of the segment's twist, beyond what its parent has.
    };

    struct Segment {
        bool isUpper = false;
        JointIndex root = noJoint;
        JointIndex end = noJoint;
        Vec3 axisLocal = Vec3::UnitX();    ///< In the root's space.
        Quat rootLocal = Quat::Identity(); ///< In the T-pose.
        Transform endFromRoot;             ///< Likewise.
        std::vector<JointIndex> between;   ///< The joints on the way from the root to the end.
        std::vector<TwistJoint> joints;    ///< Those, and the ones that branch off along the bone.
    };

    static Segment findSegment(const Character& target, Role root, Role end, bool isUpper);
    static void spread(const Segment& segment, const LanePoses& local);

    EnumArray<Limb, std::array<Segment, 2>> segments_;
};

} // namespace understudy
