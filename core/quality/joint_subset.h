#pragma once

#include "core/anim/pose.h"

namespace understudy {

/// Some joints and their ancestors, for a measure that reads a few joints in every frame.
class JointSubset {
public:
    /// It refers to the skeleton. noJoint is skipped.
    JointSubset(const Skeleton& skeleton, std::span<const JointIndex> wanted) : skeleton_(skeleton) {
        std::vector<bool> needed(skeleton.size());
        for (JointIndex joint : wanted)
            for (; joint != noJoint && !needed[joint]; joint = skeleton.parent(joint))
                needed[joint] = true;
        for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
            if (needed[joint])
                joints_.push_back(joint);
    }

    /// As the function of that name, for these joints alone.
    [[gnu::flatten]] void toWorld(LocalPoseView local, WorldPose& world) const {
        world.joints.resize(skeleton_.size());
        for (const JointIndex joint : joints_) {
            const JointIndex parent = skeleton_.parent(joint);
            world[joint] = parent == noJoint ? local[joint] : world[parent] * local[joint];
        }
    }

private:
    const Skeleton& skeleton_;
    std::vector<JointIndex> joints_;
};

} // namespace understudy
