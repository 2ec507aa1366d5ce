#pragma once

#include "core/anim/wide_pose.h"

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
    void toWorld(const Clip& clip, const Bundle& frames, WidePose& world) const {
        world.joints.resize(skeleton_.size());
        vectorised([&] {
            for (const JointIndex joint : joints_) {
                const JointIndex parent = skeleton_.parent(joint);
                const WideTransform local = localTransform(clip, frames, joint);
                world[joint] = parent == noJoint ? local : world[parent] * local;
            }
        });
    }

private:
    const Skeleton& skeleton_;
    std::vector<JointIndex> joints_;
};

} // namespace understudy
