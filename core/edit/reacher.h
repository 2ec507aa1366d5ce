#pragma once

#include "core/ik/chain.h"
#include "core/rig/character.h"

namespace understudy::edits {

/// The whole limb that ends at this joint, if there is one.
std::optional<Limb> limbEndingAt(const Character& character, JointIndex joint);

/// Brings one joint of a character to goals in the world. The character must outlive it.
class Reacher {
public:
    /// A hand or foot by closed-form IK; any other joint as below.
    Reacher(const Character& character, JointIndex joint);
    /// By turning `depth` ancestors. The hips are moved instead, and the feet stay where they were.
    Reacher(const Character& character, JointIndex joint, int depth, const ChainSettings& settings);

    /// Only closed-form IK heeds the goal's rotation. Returns the miss in metres.
    float reach(LocalPoseRef pose, const Transform& goalWorld) const;

private:
    void reachWithLimb(LocalPoseRef pose, Limb limb, const Transform& goalWorld) const;
    void moveOverFeet(LocalPoseRef pose, const Vec3& goalWorld) const;

    const Character& character_;
    JointIndex joint_;
    std::optional<Limb> limb_;
    std::vector<ChainLink> links_;
    ChainSettings settings_;
};

} // namespace understudy::edits
